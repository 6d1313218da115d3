#include "engine/world/lua/binding.h"

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet::lua {
namespace {

struct Object {
  const Class* type;
  std::int32_t id;
};

const Object* raw_object(lua_State* lua, int index) {
  const bool is_object =
      lua_type(lua, index) == LUA_TUSERDATA && lua_rawlen(lua, index) == sizeof(Object);
  return is_object ? static_cast<const Object*>(lua_touserdata(lua, index)) : nullptr;
}

void push_pointer(lua_State* lua, const void* pointer) {
  lua_pushlightuserdata(lua, const_cast<void*>(pointer));  // NOLINT(*-const-cast): only read.
}

[[noreturn]] void refuse_member(lua_State* lua) {
  const Class& type = *raw_object(lua, 1)->type;
  std::vector<std::string> names;
  bool has_memory = false;
  for (const Member& member : type.members) {
    if (names.emplace_back(member.name) == "memory") has_memory = true;
  }
  const std::string hint = did_you_mean(text_at(lua, 2).substr(0, 64), names);
  throw ScriptError(fmt::format("{} has no {}{}{}", type.description, describe(lua, 2),
                                has_memory ? " (data of your own goes in its 'memory')" : "",
                                hint));
}

/// Upvalue 1 maps each name to a method, or to the Member of a property.
int get_member(lua_State* lua) {
  lua_pushvalue(lua, 2);
  const int found = lua_rawget(lua, lua_upvalueindex(1));
  if (found == LUA_TFUNCTION) return 1;
  if (found == LUA_TNIL) refuse_member(lua);
  return static_cast<const Member*>(lua_touserdata(lua, -1))->get(lua);
}

int set_member(lua_State* lua) {
  const Class& type = *raw_object(lua, 1)->type;
  if (type.set_any != nullptr) return type.set_any(lua);
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) refuse_member(lua);
  const auto* member = static_cast<const Member*>(lua_touserdata(lua, -1));
  if (member == nullptr || member->set == nullptr) {
    throw ScriptError(fmt::format("{} of {} cannot be set", describe(lua, 2), type.description));
  }
  return member->set(lua);
}

int call_method(lua_State* lua) {
  const auto& type = *static_cast<const Class*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const auto& member = *static_cast<const Member*>(lua_touserdata(lua, lua_upvalueindex(2)));
  if (!object_at(lua, 1, type)) {
    throw ScriptError(fmt::format("call '{0}' on {1} with a colon, as in x:{0}(...)", member.name,
                                  type.description));
  }
  try {
    return member.call(lua);
  } catch (const ScriptError& error) {
    throw ScriptError(fmt::format("{}: {}", member.name, error.what()));
  }
}

void push_metatable(lua_State* lua, const Class& type) {
  lua_newtable(lua);
  push(lua, type.description);
  set_field(lua, "__name");
  lua_pushboolean(lua, 0);
  set_field(lua, "__metatable");
  lua_newtable(lua);
  for (const Member& member : type.members) {
    if (member.call != nullptr) push_pointer(lua, &type);
    push_pointer(lua, &member);
    if (member.call != nullptr) lua_pushcclosure(lua, bound<call_method>, 2);
    set_field(lua, member.name);
  }
  lua_pushvalue(lua, -1);
  lua_pushcclosure(lua, bound<get_member>, 1);
  lua_setfield(lua, -3, "__index");
  lua_pushcclosure(lua, bound<set_member>, 1);
  set_field(lua, "__newindex");
}

}  // namespace

int run_binding(lua_State* lua, Binding binding) {
  Budget& budget = Budget::of(lua);
  budget.set_script_running(false);
  int results = -1;
  try {
    results = binding(lua);
  } catch (const std::exception& error) {
    lua_settop(lua, 0);
    push(lua, error.what());
  }
  budget.set_script_running(true);
  return results < 0 ? lua_error(lua) : results;
}

void push_object(lua_State* lua, const Class& type, std::int32_t id) {
  // The metatable also holds the class's objects, by id.
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &type) == LUA_TNIL) {
    lua_pop(lua, 1);
    push_metatable(lua, type);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &type);
  }
  if (lua_rawgeti(lua, -1, id) == LUA_TNIL) {
    lua_pop(lua, 1);
    *static_cast<Object*>(lua_newuserdatauv(lua, sizeof(Object), 0)) = {&type, id};
    lua_pushvalue(lua, -2);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, id);
  }
  lua_remove(lua, -2);
}

std::optional<std::int32_t> object_at(lua_State* lua, int index, const Class& type) {
  const Object* object = raw_object(lua, index);
  return object != nullptr && object->type == &type ? std::optional(object->id) : std::nullopt;
}

std::optional<std::int32_t> object_at(lua_State* lua, int index) {
  const Object* object = raw_object(lua, index);
  return object != nullptr ? std::optional(object->id) : std::nullopt;
}

}  // namespace hamlet::lua
