#include "engine/world/lua/stack.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "engine/world/lua/budget.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::lua {
namespace {

bool is_list_of_integers(lua_State* lua, int index, const std::vector<Key>& keys) {
  const auto count = std::ssize(keys);
  if (count == 0 || keys.front() != Key(1) || keys.back() != Key(count)) return false;
  const bool starts_whole = lua_rawgeti(lua, index, 1) == LUA_TNUMBER && lua_isinteger(lua, -1);
  lua_pop(lua, 1);
  return starts_whole;
}

}  // namespace

void charge(lua_State* lua, std::size_t steps) {
  Budget& budget = Budget::of(lua);
  budget.spend(static_cast<double>(steps));
  if (budget.exhausted() != nullptr) throw ScriptError(budget.exhausted());
}

void push(lua_State* lua, std::string_view text) { lua_pushlstring(lua, text.data(), text.size()); }

void push_value(lua_State* lua, const Value& value) {
  std::visit(Overloaded{[&](bool flag) { lua_pushboolean(lua, static_cast<int>(flag)); },
                        [&](std::int64_t whole) { lua_pushinteger(lua, whole); },
                        [&](double number) { lua_pushnumber(lua, number); },
                        [&](const std::string& text) { push(lua, text); },
                        [&](const Field& numbers) {
                          lua_createtable(lua, static_cast<int>(numbers.size()), 0);
                          lua_Integer count = 0;
                          for (const std::int32_t number : numbers) {
                            lua_pushinteger(lua, number);
                            lua_rawseti(lua, -2, ++count);
                          }
                        }},
             value);
}

void push_attributes(lua_State* lua, const Attributes& attributes) {
  lua_createtable(lua, 0, static_cast<int>(attributes.size()));
  for (const auto& [name, value] : attributes) {
    push_value(lua, value);
    set_field(lua, name);
  }
}

int push_field(lua_State* lua, int index, std::string_view key) {
  const int table = lua_absindex(lua, index);
  push(lua, key);
  return lua_rawget(lua, table);
}

void set_field(lua_State* lua, std::string_view key) {
  push(lua, key);
  lua_insert(lua, -2);
  lua_rawset(lua, -3);
}

std::string_view text_at(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING) return {};
  std::size_t size = 0;
  const char* bytes = lua_tolstring(lua, index, &size);
  return {bytes, size};
}

std::string describe(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
      return "nil";
    case LUA_TBOOLEAN:
      return lua_toboolean(lua, index) != 0 ? "true" : "false";
    case LUA_TNUMBER:
      return lua_isinteger(lua, index) != 0 ? std::to_string(lua_tointeger(lua, index))
                                            : fmt::format("{}", lua_tonumber(lua, index));
    case LUA_TSTRING:
      return quote(text_at(lua, index));
    default:
      break;
  }
  if (lua_type(lua, index) != LUA_TUSERDATA ||
      luaL_getmetafield(lua, index, "__name") == LUA_TNIL) {
    return std::string("a ") + luaL_typename(lua, index);
  }
  std::string name(text_at(lua, -1));
  lua_pop(lua, 1);
  return name;
}

void refuse(lua_State* lua, int index, std::string_view what, std::string_view wanted) {
  throw ScriptError(fmt::format("{} must be {}, not {}", what, wanted, describe(lua, index)));
}

std::int64_t read_integer(lua_State* lua, int index, std::string_view what, std::int64_t least,
                          std::int64_t most) {
  int is_whole = 0;
  const std::int64_t value = lua_tointegerx(lua, index, &is_whole);
  if (is_whole == 0 || value < least || value > most) {
    refuse(lua, index, what, fmt::format("a whole number from {} to {}", least, most));
  }
  return value;
}

double read_number(lua_State* lua, int index, std::string_view what, double least, double most) {
  const double value = lua_tonumber(lua, index);
  if (lua_type(lua, index) != LUA_TNUMBER || std::isnan(value) || value < least || value > most) {
    refuse(lua, index, what, fmt::format("a number from {} to {}", least, most));
  }
  return value;
}

std::string read_text(lua_State* lua, int index, std::string_view what) {
  if (lua_type(lua, index) == LUA_TNUMBER) return describe(lua, index);
  const std::string_view text = text_at(lua, index);
  if (lua_type(lua, index) != LUA_TSTRING) refuse(lua, index, what, "text");
  if (text.size() > limits::kTextBytes || !is_valid_utf8(text)) {
    refuse(lua, index, what, fmt::format("UTF-8 of at most {} bytes", limits::kTextBytes));
  }
  charge(lua, text.size());
  return std::string(text);
}

std::string read_name(lua_State* lua, int index, std::string_view what) {
  std::string name(text_at(lua, index).substr(0, limits::kNameBytes + 1));
  if (check_name(name)) {
    refuse(
        lua, index, what,
        fmt::format("a name of at most {} letters, digits, '_', '-' or '.'", limits::kNameBytes));
  }
  return name;
}

Value read_plain(lua_State* lua, int index, std::string_view what) {
  if (lua_isboolean(lua, index)) return lua_toboolean(lua, index) != 0;
  if (lua_isinteger(lua, index) != 0) return std::int64_t{lua_tointeger(lua, index)};
  if (lua_type(lua, index) == LUA_TSTRING) return read_text(lua, index, what);
  if (lua_type(lua, index) != LUA_TNUMBER || !std::isfinite(lua_tonumber(lua, index))) {
    refuse(lua, index, what, "true, false, a finite number or text");
  }
  return lua_tonumber(lua, index);
}

void read_attributes(lua_State* lua, int index, const std::string& name, Attributes& attributes) {
  constexpr std::size_t kStepsAValue = 20;
  charge(lua, kStepsAValue + name.size());
  // The limit on a name also ends a table that holds itself.
  const bool is_table = lua_istable(lua, index);
  if (!is_table || !name.empty()) {
    if (const auto error = check(Attributes{{name, true}})) throw ScriptError(error->text);
  }
  if (!is_table) return attributes.push_back({name, read_plain(lua, index, name)});
  lua_checkstack(lua, LUA_MINSTACK);
  const int table = lua_absindex(lua, index);
  const std::vector<Key> keys = sorted_keys(lua, table, name.empty() ? "the attributes" : name);
  const bool is_field = !name.empty() && is_list_of_integers(lua, table, keys);
  Field numbers;
  for (const Key& key : keys) {
    push_key(lua, key);
    lua_rawget(lua, table);
    if (is_field) {
      using Limits = std::numeric_limits<std::int32_t>;
      numbers.push_back(static_cast<std::int32_t>(
          read_integer(lua, -1, "each in a list of numbers", Limits::min(), Limits::max())));
    } else {
      read_attributes(lua, -1, (name.empty() ? "" : name + '.') + to_string(key), attributes);
    }
    lua_pop(lua, 1);
  }
  if (is_field) attributes.push_back({name, std::move(numbers)});
}

std::vector<Key> sorted_keys(lua_State* lua, int index, std::string_view what) {
  const int table = lua_absindex(lua, index);
  std::vector<Key> keys;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    if (lua_isinteger(lua, -2) != 0) {
      keys.emplace_back(std::int64_t{lua_tointeger(lua, -2)});
    } else if (lua_type(lua, -2) == LUA_TSTRING) {
      keys.emplace_back(text_at(lua, -2));
    } else {
      throw ScriptError(fmt::format(
          "the keys in {} must be text or whole numbers; for an agent or item, use its name or id",
          what));
    }
  }
  constexpr std::size_t kStepsAKey = 8;
  charge(lua, kStepsAKey * keys.size());
  std::ranges::sort(keys);
  return keys;
}

void push_key(lua_State* lua, const Key& key) {
  std::visit(Overloaded{[&](std::int64_t whole) { lua_pushinteger(lua, whole); },
                        [&](std::string_view text) { push(lua, text); }},
             key);
}

std::string to_string(const Key& key) {
  const auto* text = std::get_if<std::string_view>(&key);
  return text != nullptr ? std::string(*text) : std::to_string(std::get<std::int64_t>(key));
}

}  // namespace hamlet::lua
