#pragma once

#include <map>
#include <set>
#include <string>

#include "engine/world/lua/binding.h"
#include "engine/world/referee.h"

// The objects that a script's hooks get. hamlet.lua describes each member.

namespace hamlet::lua {

extern const Class kWorldClass;
extern const Class kAgentClass;
extern const Class kItemClass;
extern const Class kPerceptsClass;

/// What `perceive` has asked for one agent's batch.
struct BatchEdits {
  Attributes percepts;
  std::set<std::string> hidden_agents;
  std::set<ItemId> hidden_items;
  std::set<std::string> muted_agents;
};

/// What the bindings of one script share.
struct Context {
  std::string name;                      ///< The rule module's, in lower case.
  Referee* referee = nullptr;            ///< Null while the script loads.
  const char* read_only_hook = nullptr;  ///< The running hook, if it may not change the world.
  int settings = LUA_NOREF;              ///< In the registry.
  /// In the registry, the memory tables that were used in this tick: 0 is the world's, and the
  /// others are by seat.
  std::map<AgentId, int> memories;
  std::map<std::string, Random> generators;  ///< This tick's, by purpose.
  std::vector<BatchEdits> edits;             ///< By seat.

  std::string memory_prefix() const { return name + '.'; }
  Notes& notes_of(AgentId owner) const;
};

/// Makes it the one that context_of gives.
void attach(lua_State* lua, Context& context);
Context& context_of(lua_State* lua);
Referee& referee_of(lua_State* lua);
/// Throws ScriptError in a read-only hook.
void require_changes_allowed(lua_State* lua);
/// For a change that comes with an event: as require_changes_allowed and charge_for_event.
Referee& referee_to_change(lua_State* lua);
/// For an event that the script causes, and that many may be sent.
void charge_for_event(lua_State* lua);

/// Pushes a binding's one result.
int push_result(lua_State* lua, const Value& value);
/// Nil for a null one.
void push_agent(lua_State* lua, const Actor* actor);
/// Nil if there is no such item, or no longer.
void push_item(lua_State* lua, ItemId item);
/// As {x, y, z}, in cells.
void push_cell(lua_State* lua, Cell cell);
void push_position(lua_State* lua, Vec3 location);
/// Nil for empty text.
void push_text_or_nil(lua_State* lua, std::string_view text);

/// Pushes a list of what `push_one` pushes for each element.
template <class Range, class PushOne>
int push_list(lua_State* lua, const Range& elements, PushOne push_one) {
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const auto& element : elements) {
    charge(lua, 2);
    push_one(element);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

/// An agent, or its name.
Actor& read_agent(lua_State* lua, int index);
/// An item, or its id.
ItemId read_item(lua_State* lua, int index);
const Place& read_place(lua_State* lua, int index);
const Team& read_team(lua_State* lua, int index);
/// An agent, an item, a place's name, a table of x, y and z, or those as two or three arguments.
/// It may lie outside the map.
Vec3 read_location(lua_State* lua, int index);
/// The same, in an open cell.
Vec3 read_open_location(lua_State* lua, int index);
/// A table of attributes, within the protocol's limits.
Attributes read_attribute_table(lua_State* lua, int index);
/// Points to add, which must keep the total within limits.
std::int64_t read_points(lua_State* lua, int index, std::int64_t total);

// Bindings that several classes have, or the library.
int get_memory(lua_State* lua);
int set_memory(lua_State* lua);
/// As math.random, on the arguments from `first`.
int draw_random(lua_State* lua, const std::string& purpose, int first);
int random_number(lua_State* lua);
int print_line(lua_State* lua);

/// The details of a command, for `forbids`.
void push_command(lua_State* lua, const Command& command);

}  // namespace hamlet::lua
