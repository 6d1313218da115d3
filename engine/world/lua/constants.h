#pragma once

#include <string>
#include <vector>

#include "engine/world/lua/interpreter.h"

namespace hamlet::lua {

/// All that a script made while it loaded: its locals, globals and their tables. A restored world
/// loads the script afresh, so none of it may change.
class Constants {
 public:
  explicit Constants(Interpreter& interpreter);

  /// Notes the value at `index` and all that it leads to. Messages call it `name`.
  void add(int index, std::string name);
  /// Throws ScriptError, which says where to keep state, if any of it has changed.
  void check() const;

 private:
  /// A table or a function. It and a copy of what it held are in the list at `list_`.
  struct Holder {
    std::string name;
    int line = 0;  ///< Of a function that uses it.
    int size = 0;
  };

  void note_top(std::string name, int line);
  void copy_table(std::size_t holder);
  void copy_upvalues(std::size_t holder);
  bool table_differs(const Holder& holder, std::string& name) const;
  bool upvalues_differ(std::string& name) const;

  Interpreter& interpreter_;
  lua_State* lua_;
  int seen_;  ///< On the stack, as is list_.
  int list_;
  std::vector<Holder> holders_;
};

}  // namespace hamlet::lua
