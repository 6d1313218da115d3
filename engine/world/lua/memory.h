#pragma once

#include <string>

#include <lua.hpp>

#include "engine/world/state.h"

// A script's `memory` tables, as notes whose names start with `prefix`. The tables are built anew
// in each tick, so that a world that was restored cannot differ from one that played on.

namespace hamlet::lua {

inline constexpr std::size_t kMostMemoryBytes = std::size_t{4} << 20U;

void push_memory(lua_State* lua, const Notes& notes, const std::string& prefix);
/// Replaces those notes with the table on top of the stack. Throws ScriptError, which calls the
/// table `name`, if it is not plain data.
void store_memory(lua_State* lua, Notes& notes, const std::string& prefix, const std::string& name);
std::size_t memory_bytes(const Notes& notes, const std::string& prefix);

}  // namespace hamlet::lua
