// The members of agents, of items, and of the percepts that `perceive` gets.

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "engine/world/angles.h"
#include "engine/world/lua/api.h"
#include "engine/world/strides.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::lua {
namespace {

Actor& this_agent(lua_State* lua) { return read_agent(lua, 1); }
const ItemState& this_item(lua_State* lua) {
  return referee_of(lua).state().item(read_item(lua, 1));
}

template <std::int32_t Cell::* kAxis>
int get_coordinate(lua_State* lua) {
  lua_pushinteger(lua, cell_of(read_location(lua, 1)).*kAxis);
  return 1;
}

int get_position(lua_State* lua) {
  push_position(lua, read_location(lua, 1));
  return 1;
}

int is_in_place(lua_State* lua) {
  return push_result(lua, read_place(lua, 2).contains(read_location(lua, 1)));
}

int get_condition(lua_State* lua) {
  const std::string_view name = name_of(this_agent(lua).condition);
  return push_result(lua, std::string(name.empty() ? "free" : name));
}

int set_condition(lua_State* lua) {
  const std::string_view name = text_at(lua, 3);
  for (const Condition condition : {Condition::kFree, Condition::kHeld, Condition::kDead}) {
    if (name != (condition == Condition::kFree ? "free" : name_of(condition))) continue;
    referee_to_change(lua).set_condition(this_agent(lua), condition);
    return 0;
  }
  refuse(lua, 3, "a condition", "'free', 'held' or 'dead'");
}

int set_team(lua_State* lua) {
  const Team* team = lua_isnil(lua, 3) ? nullptr : &read_team(lua, 3);
  Referee& referee = referee_to_change(lua);
  Actor& actor = this_agent(lua);
  actor.team = team != nullptr ? team->name : "";
  referee.show(actor, {{std::string(kTeamAttribute), actor.team},
                       {"colour", team != nullptr ? team->colour : ""}});
  return 0;
}

int set_speed(lua_State* lua) {
  constexpr double kMostSpeed = 8800;
  require_changes_allowed(lua);
  const double speed = read_number(lua, 3, "a speed", kTicksPerSecond, kMostSpeed);
  this_agent(lua).speed = static_cast<std::int32_t>(std::lround(speed));
  return 0;
}

int set_facing(lua_State* lua) {
  require_changes_allowed(lua);
  const double degrees = read_number(lua, 3, "'facing'", -1e6, 1e6);
  this_agent(lua).body.yaw =
      normal_yaw(static_cast<std::int32_t>(std::lround(degrees / 360 * kFullTurn)));
  return 0;
}

void teleport_to(Referee& referee, Actor& actor, Vec3 location) {
  referee.teleport(actor,
                   actor.travel == Travel::kWalking ? on_foot(referee.map(), location) : location);
}

int set_flies(lua_State* lua) {
  Referee& referee = referee_to_change(lua);
  Actor& actor = this_agent(lua);
  const Travel travel = lua_toboolean(lua, 3) != 0 ? Travel::kFlying : Travel::kWalking;
  if (std::exchange(actor.travel, travel) != travel)
    teleport_to(referee, actor, actor.body.location);
  return 0;
}

int teleport(lua_State* lua) {
  teleport_to(referee_to_change(lua), this_agent(lua), read_open_location(lua, 2));
  return 0;
}

int show(lua_State* lua) {
  Actor& actor = this_agent(lua);
  const Attributes changes = read_attribute_table(lua, 2);
  for (const Attribute& change : changes) {
    const bool is_team = change.name == kTeamAttribute && !referee_of(lua).spec().teams.empty();
    if (is_team || change.name == kConditionAttribute) {
      throw ScriptError(fmt::format("set agent.{} instead", change.name));
    }
  }
  // An agent can fill its own share, and must not be able to make the rules fail by that.
  const Attributes shown = laid_over(actor.body.shown, changes);
  if (shown.size() > 2 * limits::kAttributes || weight(shown) > 2 * limits::kAttributeBytes) {
    throw ScriptError(fmt::format("the rules may show {} attributes on a body, of {} bytes in all",
                                  limits::kAttributes, limits::kAttributeBytes));
  }
  referee_to_change(lua).show(actor, changes);
  return 0;
}

int add_score(lua_State* lua) {
  Referee& referee = referee_to_change(lua);
  Actor& actor = this_agent(lua);
  if (const Team* team = referee.spec().find_team(actor.team)) {
    read_points(lua, 2, referee.team_score(*team));
  }
  referee.add_score(
      actor, read_points(lua, 2, actor.score),
      lua_isnoneornil(lua, 3) ? context_of(lua).name : read_text(lua, 3, "the cause"));
  return 0;
}

int carries(lua_State* lua) {
  const WorldState& state = referee_of(lua).state();
  const std::vector<ItemId>& carried = this_agent(lua).carried;
  const std::string kind = read_name(lua, 2, "the kind");
  charge(lua, carried.size());
  const auto found = std::ranges::find_if(
      carried, [&](ItemId item) { return equals_any_case(state.item(item).item.kind, kind); });
  push_item(lua, found != carried.end() ? *found : 0);
  return 1;
}

int sees(lua_State* lua) {
  const Referee& referee = referee_of(lua);
  const Body& body = this_agent(lua).body;
  const Vec3 location = read_location(lua, 2);
  if (!referee.map().contains(cell_of(location))) return push_result(lua, false);
  charge(lua, static_cast<std::size_t>(distance(body.location, location) / kCellSize));
  return push_result(lua, referee.map().is_open(cell_of(location))
                              ? referee.sight().sees(body, location)
                              : referee.sight().sees_cell(body, cell_of(location)));
}

/// A wall is within reach if its middle is near enough, and one of its faces is in sight.
int reaches(lua_State* lua) {
  const Referee& referee = referee_of(lua);
  const Actor& actor = this_agent(lua);
  const Vec3 location = read_location(lua, 2);
  const Cell cell = cell_of(location);
  if (!referee.map().contains(cell) ||
      !within(actor.body.location, location, referee.spec().reach)) {
    return push_result(lua, false);
  }
  charge(lua, static_cast<std::size_t>(distance(actor.body.location, location) / kCellSize));
  return push_result(lua, referee.map().is_open(cell)
                              ? referee.in_reach(actor, location)
                              : referee.sight().sees_cell(actor.body, cell));
}

constexpr std::array kAgentMembers{
    Member{"name", [](lua_State* lua) { return push_result(lua, this_agent(lua).body.name); }},
    Member{"id",
           [](lua_State* lua) { return push_result(lua, std::int64_t{this_agent(lua).body.id}); }},
    Member{"x", get_coordinate<&Cell::x>},
    Member{"y", get_coordinate<&Cell::y>},
    Member{"z", get_coordinate<&Cell::z>},
    Member{"position", get_position},
    Member{"memory", get_memory, set_memory},
    Member{"team",
           [](lua_State* lua) {
             push_text_or_nil(lua, this_agent(lua).team);
             return 1;
           },
           set_team},
    Member{"condition", get_condition, set_condition},
    Member{"score", [](lua_State* lua) { return push_result(lua, this_agent(lua).score); }},
    Member{"speed",
           [](lua_State* lua) { return push_result(lua, std::int64_t{this_agent(lua).speed}); },
           set_speed},
    Member{"facing",
           [](lua_State* lua) {
             return push_result(lua, this_agent(lua).body.yaw * 360.0 / kFullTurn);
           },
           set_facing},
    Member{
        "flies",
        [](lua_State* lua) { return push_result(lua, this_agent(lua).travel == Travel::kFlying); },
        set_flies},
    Member{"moving",
           [](lua_State* lua) {
             return push_result(lua, this_agent(lua).motion.mode != Motion::Mode::kStill);
           }},
    Member{"shown",
           [](lua_State* lua) {
             push_attributes(lua, this_agent(lua).body.shown);
             return 1;
           }},
    Member{"carried",
           [](lua_State* lua) {
             return push_list(lua, this_agent(lua).carried,
                              [&](ItemId item) { push_item(lua, item); });
           }},
    Member{.name = "carries", .call = carries},
    Member{.name = "is_in", .call = is_in_place},
    Member{.name = "sees", .call = sees},
    Member{.name = "reaches", .call = reaches},
    Member{.name = "teleport", .call = teleport},
    Member{.name = "show", .call = show},
    Member{.name = "add_score", .call = add_score},
};

/// Taking an item from its holder costs a look through all that they carry.
Referee& referee_to_take_item(lua_State* lua) {
  Referee& referee = referee_to_change(lua);
  const AgentId holder = this_item(lua).holder;
  if (holder > 0) charge(lua, referee.actor(holder).carried.size() / 8);
  return referee;
}

int get_holder(lua_State* lua) {
  const AgentId holder = this_item(lua).holder;
  push_agent(lua, holder > 0 ? &referee_of(lua).actor(holder) : nullptr);
  return 1;
}

constexpr std::array kItemMembers{
    Member{"id",
           [](lua_State* lua) { return push_result(lua, std::int64_t{this_item(lua).item.id}); }},
    Member{"kind", [](lua_State* lua) { return push_result(lua, this_item(lua).item.kind); }},
    Member{"x", get_coordinate<&Cell::x>},
    Member{"y", get_coordinate<&Cell::y>},
    Member{"z", get_coordinate<&Cell::z>},
    Member{"position", get_position},
    Member{"holder", get_holder},
    Member{.name = "is_in", .call = is_in_place},
    Member{.name = "move_to",
           .call =
               [](lua_State* lua) {
                 referee_to_take_item(lua).place_item(read_item(lua, 1),
                                                      read_open_location(lua, 2));
                 return 0;
               }},
    Member{.name = "give_to",
           .call =
               [](lua_State* lua) {
                 referee_to_take_item(lua).hand_item(read_item(lua, 1), read_agent(lua, 2));
                 return 0;
               }},
    Member{.name = "remove",
           .call =
               [](lua_State* lua) {
                 referee_to_take_item(lua).remove_item(read_item(lua, 1));
                 return 0;
               }},
};

BatchEdits& this_batch(lua_State* lua) {
  const AgentId agent = object_at(lua, 1, kPerceptsClass).value_or(0);
  return context_of(lua).edits.at(static_cast<std::size_t>(agent - 1));
}

int set_percept(lua_State* lua) {
  constexpr std::size_t kMostPercepts = 256;
  if (lua_isnil(lua, 3)) return 0;
  Attributes added;
  read_attributes(lua, 3, read_name(lua, 2, "a percept's name"), added);
  Attributes& percepts = this_batch(lua).percepts;
  for (const auto& [name, value] : added) {
    charge(lua, percepts.size() * 2);
    set_attribute(percepts, name, value);
    if (percepts.size() > kMostPercepts || weight(percepts) > limits::kReportBytes) {
      throw ScriptError(fmt::format("the limit is {} percepts for an agent, of {} bytes in all",
                                    kMostPercepts, limits::kReportBytes));
    }
  }
  return 0;
}

constexpr std::size_t kStepsToHide = 50;

int hide(lua_State* lua) {
  charge(lua, kStepsToHide);
  if (const auto item = object_at(lua, 2, kItemClass)) {
    this_batch(lua).hidden_items.insert(*item);
  } else {
    this_batch(lua).hidden_agents.insert(read_agent(lua, 2).body.name);
  }
  return 0;
}

int mute(lua_State* lua) {
  charge(lua, kStepsToHide);
  this_batch(lua).muted_agents.insert(read_agent(lua, 2).body.name);
  return 0;
}

constexpr std::array kPerceptsMembers{Member{.name = "hide", .call = hide},
                                      Member{.name = "mute", .call = mute}};

}  // namespace

const Class kAgentClass{"an agent", kAgentMembers};
const Class kItemClass{"an item", kItemMembers};
const Class kPerceptsClass{"'percepts', which can only be set,", kPerceptsMembers, set_percept};

}  // namespace hamlet::lua
