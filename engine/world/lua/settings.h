#pragma once

#include <lua.hpp>

#include "engine/loader/world_spec.h"

namespace hamlet::lua {

/// Pushes a script's `world.settings`, from its table under `[rules]`. If the value at `declared`
/// is a table, it gives the settings that there are, and their defaults; otherwise any will do.
/// Faults of the world go to the section's reader, and those of the script throw ScriptError.
void push_settings(lua_State* lua, int declared, const Section& section, const WorldSpec& world);

}  // namespace hamlet::lua
