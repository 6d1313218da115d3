#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "engine/world/lua/budget.h"
#include "engine/world/lua/stack.h"

// How C++ functions and objects are offered to a script.

namespace hamlet::lua {

/// Reads its arguments off the stack, and returns how many results it has pushed. It may throw
/// ScriptError, and must neither raise a Lua error nor run a script's code.
using Binding = int (*)(lua_State*);

/// Runs the binding, and turns its exception into a Lua error once its C++ objects are gone.
int run_binding(lua_State* lua, Binding binding);

template <Binding kBinding>
int bound(lua_State* lua) {
  constexpr double kStepsACall = 5;
  Budget::of(lua).spend_or_raise(kStepsACall);
  return run_binding(lua, kBinding);
}

/// The object is argument 1. A value that is set is argument 3.
struct Member {
  const char* name = nullptr;
  Binding get = nullptr;
  Binding set = nullptr;
  Binding call = nullptr;
};

/// A kind of object. Each object is a number, such as a seat, and exists once, so that `==` and
/// table keys work.
struct Class {
  const char* description = nullptr;  ///< As in "an agent".
  std::span<const Member> members;
  Binding set_any = nullptr;  ///< For a key that is no member's.
};

/// The class must outlive the interpreter.
void push_object(lua_State* lua, const Class& type, std::int32_t id);
/// Nothing if the value is not of that class.
std::optional<std::int32_t> object_at(lua_State* lua, int index, const Class& type);
/// For any class.
std::optional<std::int32_t> object_at(lua_State* lua, int index);

}  // namespace hamlet::lua
