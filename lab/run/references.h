#pragma once

#include <string>
#include <vector>

#include "engine/loader/world_spec.h"

namespace hamlet::lab {

/// The files of a world's reference bots: those of `[tournament] references`, or else the
/// AgentSpeak minds of its teams. They join the source's files. Faults go to the reader.
std::vector<std::string> read_references(const Section& root, const WorldSpec& world,
                                         WorldSource& source);

}  // namespace hamlet::lab
