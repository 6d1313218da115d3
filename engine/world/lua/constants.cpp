#include "engine/world/lua/constants.h"

#include <fmt/core.h>

#include "engine/world/lua/stack.h"
#include "hamlet/proto/text.h"

namespace hamlet::lua {
namespace {

lua_Integer place_in_list(std::size_t holder) { return 2 * static_cast<lua_Integer>(holder) + 1; }

/// As rawequal, but 1 is not 1.0, and NaN is NaN.
bool top_two_are_same(lua_State* lua) {
  if (lua_type(lua, -1) != LUA_TNUMBER) return lua_rawequal(lua, -1, -2) != 0;
  if (lua_isinteger(lua, -1) != lua_isinteger(lua, -2)) return false;
  return lua_rawequal(lua, -1, -2) != 0 ||
         (lua_rawequal(lua, -1, -1) == 0 && lua_rawequal(lua, -2, -2) == 0);
}

/// What the table called `name` holds under the key at `index`.
std::string name_inside(lua_State* lua, const std::string& name, int index) {
  constexpr std::size_t kMostBytes = 60;
  if (name.size() > kMostBytes) return name;
  if (lua_type(lua, index) != LUA_TSTRING) return name + '[' + describe(lua, index) + ']';
  return (name.empty() ? "" : name + '.') + std::string(text_at(lua, index).substr(0, kMostBytes));
}

void push_metatable_or_nil(lua_State* lua, int index) {
  if (lua_getmetatable(lua, index) == 0) lua_pushnil(lua);
}

}  // namespace

Constants::Constants(Interpreter& interpreter)
    : interpreter_(interpreter),
      lua_(interpreter.lua()),
      seen_(lua_gettop(lua_) + 1),
      list_(seen_ + 1) {
  lua_newtable(lua_);
  lua_newtable(lua_);
  // The library cannot be reached to be changed.
  lua_pushglobaltable(lua_);
  lua_pushboolean(lua_, 1);
  lua_rawset(lua_, seen_);
}

/// Pops it.
void Constants::note_top(std::string name, int line) {
  bool is_new = lua_istable(lua_, -1) || lua_isfunction(lua_, -1);
  if (is_new) {
    lua_pushvalue(lua_, -1);
    is_new = lua_rawget(lua_, seen_) == LUA_TNIL;
    lua_pop(lua_, 1);
  }
  if (!is_new) return lua_pop(lua_, 1);
  if (lua_isfunction(lua_, -1) && first_line_of_function(lua_) > 0) {
    line = first_line_of_function(lua_);
  }
  lua_pushvalue(lua_, -1);
  lua_rawseti(lua_, list_, place_in_list(holders_.size()));
  lua_pushboolean(lua_, 1);
  lua_rawset(lua_, seen_);
  holders_.push_back({std::move(name), line});
}

// In these four, the holder and its copy are on top of the stack.

void Constants::copy_table(std::size_t holder) {
  const auto [name, line, size] = holders_[holder];
  const int copy = lua_gettop(lua_);
  for (lua_pushnil(lua_); lua_next(lua_, copy - 1) != 0; lua_pop(lua_, 1)) {
    ++holders_[holder].size;
    lua_pushvalue(lua_, -2);
    lua_pushvalue(lua_, -2);
    lua_rawset(lua_, copy);
    for (const int part : {-2, -1}) {
      if (!lua_istable(lua_, part) && !lua_isfunction(lua_, part)) continue;
      lua_pushvalue(lua_, part);
      note_top(name_inside(lua_, name, -3), line);
    }
  }
  push_metatable_or_nil(lua_, copy - 1);
  lua_pushvalue(lua_, -1);
  lua_setmetatable(lua_, copy);
  note_top(name, line);
}

void Constants::copy_upvalues(std::size_t holder) {
  const int line = holders_[holder].line;
  for (int upvalue = 1; const char* name = lua_getupvalue(lua_, -2, upvalue); ++upvalue) {
    lua_pushvalue(lua_, -1);
    lua_rawseti(lua_, -3, upvalue);
    note_top(name, line);
  }
}

bool Constants::table_differs(const Holder& holder, std::string& name) const {
  const int copy = lua_gettop(lua_);
  int size = 0;
  for (lua_pushnil(lua_); lua_next(lua_, copy - 1) != 0; lua_pop(lua_, 2)) {
    ++size;
    lua_pushvalue(lua_, -2);
    lua_rawget(lua_, copy);
    if (top_two_are_same(lua_)) continue;
    name = name_inside(lua_, holder.name, -3);
    return true;
  }
  push_metatable_or_nil(lua_, copy - 1);
  push_metatable_or_nil(lua_, copy);
  if (size == holder.size && top_two_are_same(lua_)) return false;
  name = holder.name;
  return true;
}

bool Constants::upvalues_differ(std::string& name) const {
  for (int upvalue = 1; const char* local = lua_getupvalue(lua_, -2, upvalue); ++upvalue) {
    lua_rawgeti(lua_, -2, upvalue);
    if (!top_two_are_same(lua_)) {
      name = local;
      return true;
    }
    lua_pop(lua_, 2);
  }
  return false;
}

void Constants::add(int index, std::string name) {
  std::size_t holder = holders_.size();
  lua_pushvalue(lua_, index);
  note_top(std::move(name), 0);
  for (; holder < holders_.size(); ++holder) {
    const int type = lua_rawgeti(lua_, list_, place_in_list(holder));
    lua_newtable(lua_);
    type == LUA_TTABLE ? copy_table(holder) : copy_upvalues(holder);
    lua_rawseti(lua_, list_, place_in_list(holder) + 1);
    lua_pop(lua_, 1);
  }
}

void Constants::check() const {
  const int top = lua_gettop(lua_);
  std::string name;
  for (std::size_t index = 0; index < holders_.size(); ++index) {
    const Holder& holder = holders_[index];
    const int type = lua_rawgeti(lua_, list_, place_in_list(index));
    lua_rawgeti(lua_, list_, place_in_list(index) + 1);
    const bool differs = type == LUA_TTABLE ? table_differs(holder, name) : upvalues_differ(name);
    lua_settop(lua_, top);
    if (!differs) continue;
    throw ScriptError(fmt::format(
        "{}: '{}' changed while the game ran, so saving and forking would lose it; keep "
        "what changes in world.memory or agent.memory",
        interpreter_.place_of(holder.line), printable(name)));
  }
}

}  // namespace hamlet::lua
