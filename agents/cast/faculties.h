#pragma once

#include <functional>
#include <memory>

#include "hamlet/agents/asl/script.h"
#include "hamlet/worlds/loader/world_spec.h"

// A faculty is C++ that an AgentSpeak mind takes on with `faculty = "NAME"`.
namespace hamlet::cast {

/// Throws InputError for a fault in the program. Threads may share it.
using BotMaker = std::function<std::unique_ptr<Bot>()>;
/// Reads one member's own keys.
using Faculty = std::function<BotMaker(const Section& member, asl::Script script)>;

// Each reads the tables that all its members share. Faults go to the section's reader.
Faculty read_attention(const Section& root, const WorldSpec& world);
Faculty read_coping(const Section& root, const WorldSpec& world);
Faculty read_simplex_faculty(const Section& root, const WorldSpec& world);

}  // namespace hamlet::cast
