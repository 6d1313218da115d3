#pragma once

#include <string>
#include <vector>

#include "hamlet/server/web/archive.h"

namespace hamlet::web {

/// For each seat from `first` to `last`, its side of a chapter as lines of the native text
/// dialect, in JSON.
std::vector<std::string> transcripts(Archive& archive, const Chapter& chapter, AgentId first,
                                     AgentId last);

}  // namespace hamlet::web
