#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/loader/world_spec.h"
#include "engine/world/lua/budget.h"

namespace hamlet::lua {

/// One script's Lua, which reaches nothing outside itself.
class Interpreter {
 public:
  /// `print` and `random` are as for push_library.
  Interpreter(const Script& script, lua_CFunction print, lua_CFunction random);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  /// Runs the script's text. It pushes what that returns, and a table of the globals that it made,
  /// which can no longer be set. Throws ScriptError.
  void load(std::string_view text);
  /// As lua_call. The ScriptError gives the file, the line and a traceback.
  void call(int arguments, int results);
  /// As in "door.lua:3", or without a line that is not known.
  std::string place_of(int line) const;

  lua_State* lua() const { return lua_.get(); }
  Budget& budget() { return budget_; }

 private:
  static int note_error(lua_State* lua);
  /// With the script's path, and `line` unless the message has a line of its own.
  std::string located(std::string_view message, int line) const;

  std::string path_;
  std::string error_;
  Budget budget_;
  std::unique_ptr<lua_State, decltype(&lua_close)> lua_;
};

/// The line at which the function on top of the stack begins, or 0 if it is not the script's.
int first_line_of_function(lua_State* lua);

}  // namespace hamlet::lua
