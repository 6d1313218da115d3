#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <lua.hpp>

#include "hamlet/proto/attributes.h"

// Values on Lua's stack. Nothing here raises a Lua error or runs a script's code.

namespace hamlet::lua {

/// Something that a script did wrong.
struct ScriptError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws ScriptError if the budget is exhausted.
void charge(lua_State* lua, std::size_t steps);

void push(lua_State* lua, std::string_view text);
void push_value(lua_State* lua, const Value& value);
/// As a table whose keys are the dotted names.
void push_attributes(lua_State* lua, const Attributes& attributes);
/// Pushes what the table at `index` holds under that key, and returns its type.
int push_field(lua_State* lua, int index, std::string_view key);
/// Pops a value into the table below it.
void set_field(lua_State* lua, std::string_view key);

/// A string's bytes, or nothing for any other value. They last as long as that value does.
std::string_view text_at(lua_State* lua, int index);
/// For messages: a plain value as it would be typed, and the type of any other.
std::string describe(lua_State* lua, int index);

// Each throws ScriptError, which calls the value `what`.
[[noreturn]] void refuse(lua_State* lua, int index, std::string_view what, std::string_view wanted);
std::int64_t read_integer(lua_State* lua, int index, std::string_view what, std::int64_t least,
                          std::int64_t most);
double read_number(lua_State* lua, int index, std::string_view what, double least, double most);
/// Text that the protocol can carry. A number is taken as its digits.
std::string read_text(lua_State* lua, int index, std::string_view what);
std::string read_name(lua_State* lua, int index, std::string_view what);
/// A boolean, a finite number, or text.
Value read_plain(lua_State* lua, int index, std::string_view what);
/// Adds a value under that name. A list of whole numbers is a Field, and any other table gives its
/// leaves under dotted names.
void read_attributes(lua_State* lua, int index, const std::string& name, Attributes& attributes);

using Key = std::variant<std::int64_t, std::string_view>;
/// Numbers, then texts, each in order. Throws ScriptError if the table has any other key.
std::vector<Key> sorted_keys(lua_State* lua, int index, std::string_view what);
void push_key(lua_State* lua, const Key& key);
std::string to_string(const Key& key);

}  // namespace hamlet::lua
