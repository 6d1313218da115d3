#pragma once

#include <lua.hpp>

namespace hamlet::lua {

/// Pushes a table of the globals that a script gets: those of Lua's that touch nothing outside,
/// changed so that they give the same results everywhere, and charge for their loops. `print` and
/// `math.random` are the given functions.
void push_library(lua_State* lua, lua_CFunction print, lua_CFunction random);

}  // namespace hamlet::lua
