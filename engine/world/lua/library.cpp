#include "engine/world/lua/library.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "engine/world/lua/binding.h"
#include "engine/world/lua/budget.h"
#include "engine/world/lua/prelude.h"

// But for the bindings, the functions here raise Lua errors, so they hold no C++ objects.

namespace hamlet::lua {
namespace {

/// Puts `wrapper` in place of a function of the table on top, which becomes its upvalue.
void wrap(lua_State* lua, const char* name, lua_CFunction wrapper) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, wrapper, 1);
  lua_setfield(lua, -2, name);
}

int call_wrapped(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

/// The hook that counts instructions does not run inside a library function.
template <double (*kSteps)(lua_State*)>
int charged(lua_State* lua) {
  Budget::of(lua).spend_or_raise(kSteps(lua));
  return call_wrapped(lua);
}

double length_at(lua_State* lua, int index) {
  constexpr double kDigits = 32;
  return lua_type(lua, index) == LUA_TNUMBER ? kDigits
                                             : static_cast<double>(lua_rawlen(lua, index));
}

double number_or(lua_State* lua, int index, double fallback) {
  return lua_isnoneornil(lua, index) ? fallback : lua_tonumber(lua, index);
}

/// At worst, a pattern tries every way to share the text out among its repeats.
double steps_to_match(lua_State* lua) {
  const double text = length_at(lua, 1) + 1;
  const std::string_view pattern = text_at(lua, 2);
  double ways = 1;
  double repeats = 0;
  const auto repeat = [&] {
    ++repeats;
    ways *= (text + repeats - 1) / repeats;
  };
  if (!pattern.starts_with('^')) repeat();
  bool in_set = false;
  for (std::size_t i = 0; i < pattern.size() && ways < 1e18; ++i) {
    const char c = pattern[i];
    if (c == '%' && ++i < pattern.size()) {
      const bool scans = pattern[i] == 'b' || (pattern[i] >= '1' && pattern[i] <= '9');
      if (scans && !in_set) ways *= text;
      if (pattern[i] == 'b' && !in_set) i += 2;
    } else if (c == '[' || c == ']') {
      in_set = c == '[';
    } else if (!in_set && c == '?') {
      ways *= 2;
    } else if (!in_set && (c == '*' || c == '+' || c == '-')) {
      repeat();
    }
  }
  constexpr double kComparisonsAStep = 32;
  return ways * (length_at(lua, 2) + 1) / kComparisonsAStep;
}

double steps_to_find(lua_State* lua) {
  if (lua_toboolean(lua, 4) == 0) return steps_to_match(lua);
  return length_at(lua, 1) * (1 + length_at(lua, 2) / 64) / 8;
}

double steps_to_substitute(lua_State* lua) {
  return steps_to_match(lua) + (length_at(lua, 1) + 1) * (1 + length_at(lua, 3) / 32);
}

/// To gmatch, `^` is no anchor.
double steps_to_match_all(lua_State* lua) {
  return steps_to_match(lua) * (text_at(lua, 2).starts_with('^') ? length_at(lua, 1) + 1 : 1);
}

double steps_to_repeat(lua_State* lua) {
  const double times = std::max(0.0, lua_tonumber(lua, 2));
  const auto piece = static_cast<double>(text_at(lua, 1).size() + text_at(lua, 3).size());
  if (times * piece > 2 * Budget::kTextBytes) {
    luaL_error(lua, "the script is over its budget of memory: the limit for a text is 1 MiB");
  }
  return times / 4;
}

/// For a loop over the table at 1, from and to the arguments at those places.
template <int kFrom, int kTo>
double steps_to_walk(lua_State* lua) {
  const double length = length_at(lua, 1);
  return std::max(0.0, number_or(lua, kTo, length) - number_or(lua, kFrom, 1)) * 2;
}

template <int kArgumentsWithPosition>
double steps_to_shift(lua_State* lua) {
  if (lua_gettop(lua) < kArgumentsWithPosition) return 0;
  return std::max(0.0, length_at(lua, 1) - number_or(lua, 2, length_at(lua, 1)));
}

/// An address differs from run to run.
void push_without_address(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TUSERDATA) {
    const bool is_nan = type == LUA_TNUMBER && std::isnan(lua_tonumber(lua, index));
    is_nan ? void(lua_pushstring(lua, "nan")) : lua_pushvalue(lua, index);
  } else if (luaL_callmeta(lua, index, "__tostring") != 0) {
    if (lua_type(lua, -1) != LUA_TSTRING) luaL_error(lua, "'__tostring' must return a string");
  } else if (type != LUA_TUSERDATA || luaL_getmetafield(lua, index, "__name") == LUA_TNIL) {
    lua_pushstring(lua, lua_typename(lua, type));
  }
}

int to_text(lua_State* lua) {
  luaL_checkany(lua, 1);
  push_without_address(lua, 1);
  luaL_tolstring(lua, -1, nullptr);
  return 1;
}

int format_text(lua_State* lua) {
  const std::string_view format = text_at(lua, 1);
  for (std::size_t i = format.find('%'); i < format.size(); i = format.find('%', i + 1)) {
    i = std::min(format.find_first_not_of("-+ #.0123456789", i + 1), format.size());
    if (format.substr(i).starts_with('p')) return luaL_error(lua, "'%%p' differs from run to run");
  }
  for (int argument = 2; argument <= lua_gettop(lua); ++argument) {
    if (lua_type(lua, argument) == LUA_TNUMBER) continue;
    push_without_address(lua, argument);
    lua_replace(lua, argument);
  }
  Budget::of(lua).spend_or_raise(20.0 * lua_gettop(lua));
  return call_wrapped(lua);
}

/// The last bits of these functions depend on the processor and the C library.
int rounded(lua_State* lua) {
  call_wrapped(lua);
  constexpr int kBits = 40;
  int exponent = 0;
  const double fraction = std::frexp(lua_tonumber(lua, -1), &exponent);
  lua_pushnumber(lua, std::ldexp(std::round(std::ldexp(fraction, kBits)), exponent - kBits));
  return 1;
}

/// The table gets a copy of the metamethods, so that none can be added later. Finalisers and weak
/// tables would show the collector's timing, and a false length would cheat the charges above.
int set_metatable(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_argexpected(lua, lua_istable(lua, 2) || lua_isnil(lua, 2), 2, "nil or table");
  lua_settop(lua, 2);
  if (lua_istable(lua, 2)) {
    for (const char* name : {"__gc", "__mode", "__len", "__pairs"}) {
      if (push_field(lua, 2, name) != LUA_TNIL)
        return luaL_error(lua, "scripts have no '%s'", name);
      lua_pop(lua, 1);
    }
    const int call = push_field(lua, 2, "__call");
    luaL_argcheck(lua, call == LUA_TNIL || call == LUA_TFUNCTION, 2, "'__call' must be a function");
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, 2) != 0; lua_pop(lua, 1)) {
      Budget::of(lua).spend_or_raise(2);
      if (!text_at(lua, -2).starts_with("__")) continue;
      lua_pushvalue(lua, -2);
      lua_pushvalue(lua, -2);
      lua_rawset(lua, -5);
    }
    lua_pushvalue(lua, 2);
    lua_setfield(lua, -2, "__metatable");
  }
  lua_setmetatable(lua, 1);
  lua_settop(lua, 1);
  return 1;
}

/// Booleans, then numbers, then texts, then objects. `position` finds the key again.
struct OrderedKey {
  int type;
  long double number;
  std::string_view text;
  lua_Integer position;

  auto rank() const { return std::tie(type, number, text); }
};

OrderedKey ordered_key(lua_State* lua, int index, lua_Integer position) {
  OrderedKey key{lua_type(lua, index), 0, text_at(lua, index), position};
  if (key.type == LUA_TBOOLEAN) {
    key.number = lua_toboolean(lua, index);
  } else if (lua_isinteger(lua, index) != 0) {
    key.number = static_cast<long double>(lua_tointeger(lua, index));
  } else if (key.type == LUA_TNUMBER) {
    key.number = lua_tonumber(lua, index);
  } else if (const std::optional<std::int32_t> id = object_at(lua, index)) {
    key.number = *id;
    luaL_getmetafield(lua, index, "__name");
    key.text = text_at(lua, -1);
    lua_pop(lua, 1);
  } else if (key.type != LUA_TSTRING) {
    throw ScriptError("tables and functions have no fixed order as keys; use a name or a number");
  }
  charge(lua, 8 + key.text.size() / 64);
  return key;
}

int list_keys_in_order(lua_State* lua) {
  if (!lua_istable(lua, 1)) refuse(lua, 1, "what 'pairs' goes through", "a table");
  std::vector<OrderedKey> keys;
  lua_settop(lua, 1);
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    keys.push_back(ordered_key(lua, -2, std::ssize(keys) + 1));
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, 2, std::ssize(keys));
  }
  std::ranges::sort(keys, {}, &OrderedKey::rank);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  lua_Integer count = 0;
  for (const OrderedKey& key : keys) {
    lua_rawgeti(lua, 2, key.position);
    lua_rawseti(lua, 3, ++count);
  }
  return 1;
}

/// The least key after the given one, which need not be in the table any more.
int next_key(lua_State* lua) {
  if (!lua_istable(lua, 1)) refuse(lua, 1, "what 'next' goes through", "a table");
  lua_settop(lua, 2);
  const auto after = lua_isnil(lua, 2) ? std::nullopt : std::optional(ordered_key(lua, 2, 0));
  std::optional<OrderedKey> least;
  lua_pushnil(lua);
  for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
    const OrderedKey key = ordered_key(lua, -2, 0);
    if ((after && key.rank() <= after->rank()) || (least && least->rank() < key.rank())) continue;
    least = key;
    lua_copy(lua, -2, 3);
  }
  lua_pushvalue(lua, 3);
  lua_rawget(lua, 1);
  return 2;
}

int refuse_change(lua_State* lua) { return luaL_error(lua, "Lua's libraries cannot be changed"); }

/// Replaces the table on top with a view that can only be read.
void seal(lua_State* lua) {
  lua_newuserdatauv(lua, 0, 0);
  lua_newtable(lua);
  lua_rotate(lua, -3, -1);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, refuse_change);
  lua_setfield(lua, -2, "__newindex");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_setmetatable(lua, -2);
}

void remove_all(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
}

void set_function(lua_State* lua, const char* name, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, name);
}

void open_libraries(lua_State* lua, lua_CFunction random) {
  luaL_requiref(lua, "string", luaopen_string, 1);
  remove_all(lua, {"dump", "pack", "packsize", "unpack"});
  wrap(lua, "find", charged<steps_to_find>);
  wrap(lua, "match", charged<steps_to_match>);
  wrap(lua, "gmatch", charged<steps_to_match_all>);
  wrap(lua, "gsub", charged<steps_to_substitute>);
  wrap(lua, "rep", charged<steps_to_repeat>);
  wrap(lua, "format", format_text);
  luaL_requiref(lua, "table", luaopen_table, 1);
  wrap(lua, "concat", charged<steps_to_walk<3, 4>>);
  wrap(lua, "move", charged<steps_to_walk<2, 3>>);
  wrap(lua, "unpack", charged<steps_to_walk<2, 3>>);
  wrap(lua, "insert", charged<steps_to_shift<3>>);
  wrap(lua, "remove", charged<steps_to_shift<2>>);
  luaL_requiref(lua, "math", luaopen_math, 1);
  remove_all(lua, {"cosh", "sinh", "tanh", "pow", "log10"});
  for (const char* name : {"acos", "asin", "atan", "cos", "exp", "log", "sin", "tan"}) {
    wrap(lua, name, rounded);
  }
  set_function(lua, "random", random);
  luaL_requiref(lua, "utf8", luaopen_utf8, 1);
  lua_pop(lua, 4);
}

}  // namespace

void push_library(lua_State* lua, lua_CFunction print, lua_CFunction random) {
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  remove_all(lua, {"collectgarbage", "dofile", "load", "loadfile", "warn"});
  set_function(lua, "next", bound<next_key>);
  set_function(lua, "setmetatable", set_metatable);
  set_function(lua, "tostring", to_text);
  open_libraries(lua, random);

  const std::string_view prelude = prelude_files().front().bytes;
  luaL_loadbufferx(lua, prelude.data(), prelude.size(), kPreludeName, "t");
  lua_pushcfunction(lua, bound<list_keys_in_order>);
  lua_pushcfunction(lua, print);
  lua_call(lua, 2, 0);

  for (const char* name : {"string", "table", "math", "utf8"}) {
    lua_getfield(lua, -1, name);
    seal(lua);
    lua_setfield(lua, -2, name);
  }
}

}  // namespace hamlet::lua
