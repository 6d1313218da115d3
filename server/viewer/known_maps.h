#pragma once

#include <string>
#include <vector>

#include "server/viewer/archive.h"

namespace hamlet::web {

/// Whether the map had changed by the segment's end.
bool has_changed_cells(const Segment& segment);

/// For each seat from `first` to `last`, what its agent learned of the map in a segment, in JSON.
std::vector<std::string> known_maps(Archive& archive, const Segment& segment, AgentId first,
                                    AgentId last);

}  // namespace hamlet::web
