#include "engine/world/lua/settings.h"

#include <fmt/core.h>

#include "engine/world/lua/stack.h"
#include "hamlet/proto/commands.h"
#include "hamlet/proto/text.h"

namespace hamlet::lua {
namespace {

void push_setting(lua_State* lua, const Setting& setting) {
  lua_checkstack(lua, LUA_MINSTACK);
  const auto push_any = [&]<class Held>(const Held& held) {
    if constexpr (std::is_convertible_v<Held, Value>) {
      push_value(lua, held);
    } else {
      lua_newtable(lua);
      lua_Integer count = 0;
      for (const Setting& child : setting.children) {
        push_setting(lua, child);
        setting.is_table() ? set_field(lua, child.key) : lua_rawseti(lua, -2, ++count);
      }
    }
  };
  std::visit(push_any, setting.value);
}

double bound_of(lua_State* lua, int declaration, const char* key, double fallback) {
  if (!lua_istable(lua, declaration)) return fallback;
  const bool is_given = push_field(lua, declaration, key) != LUA_TNIL;
  const double bound = is_given ? read_number(lua, -1, key, -1e15, 1e15) : fallback;
  lua_pop(lua, 1);
  return bound;
}

/// Replaces the declaration on top, a default or a table with one, with the setting's value.
void resolve(lua_State* lua, const std::string& name, const Section& section,
             const WorldSpec& world) {
  const int declaration = lua_gettop(lua);
  const bool is_table = lua_istable(lua, declaration);
  const bool is_place = is_table && push_field(lua, declaration, "place") != LUA_TNIL;
  if (!is_table || push_field(lua, declaration, "default") == LUA_TNIL) {
    lua_pushvalue(lua, declaration);
  }
  const double least = bound_of(lua, declaration, "min", -1e15);
  const double most = bound_of(lua, declaration, "max", 1e15);
  if (is_place) {
    const std::string place = section.has(name) || lua_istable(lua, -1)
                                  ? section.text(name)
                                  : read_text(lua, -1, "a place's default");
    const Place* found = world.find_place(place);
    if (found == nullptr && !place.empty()) {
      section.fault(name, fmt::format("the world has no place {}{}", quote(place),
                                      did_you_mean(place, world.place_names())));
    }
    push(lua, found != nullptr ? found->name : place);
  } else if (!section.has(name)) {
    // The default is on top already.
  } else if (lua_isboolean(lua, -1)) {
    push_value(lua, section.flag(name));
  } else if (lua_isinteger(lua, -1) != 0) {
    push_value(lua, section.integer(name, static_cast<std::int64_t>(least),
                                    static_cast<std::int64_t>(most)));
  } else if (lua_type(lua, -1) == LUA_TNUMBER) {
    push_value(lua, section.number(name, least, most));
  } else if (lua_type(lua, -1) == LUA_TSTRING) {
    push(lua, section.text(name));
  } else {
    const Setting& given = *section.raw(name);
    if (!given.is_table() && !given.is_list()) section.fault(name, "expected a list or a table");
    push_setting(lua, given);
  }
  lua_replace(lua, declaration);
  lua_settop(lua, declaration);
}

}  // namespace

void push_settings(lua_State* lua, int declared, const Section& section, const WorldSpec& world) {
  section.raw("script");
  lua_newtable(lua);
  if (lua_isnil(lua, declared)) {
    for (const std::string& key : section.keys()) {
      if (equals_any_case(key, "script")) continue;
      push_setting(lua, *section.raw(key));
      set_field(lua, lower(key));
    }
    return;
  }
  if (!lua_istable(lua, declared)) refuse(lua, declared, "'settings'", "a table");
  for (const Key& key : sorted_keys(lua, declared, "'settings'")) {
    push_key(lua, key);
    const std::string name = read_name(lua, -1, "a setting's key");
    lua_rawget(lua, declared);
    resolve(lua, name, section, world);
    set_field(lua, name);
  }
}

}  // namespace hamlet::lua
