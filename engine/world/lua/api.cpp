#include "engine/world/lua/api.h"

#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "engine/loader/map_file.h"
#include "engine/world/lua/memory.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::lua {
namespace {

Context*& attached(lua_State* lua) { return *static_cast<Context**>(lua_getextraspace(lua)); }

std::int32_t read_coordinate(lua_State* lua, int index, const char* axis) {
  constexpr double kFarthest = 100'000;
  const double cells = read_number(lua, index, axis, -kFarthest, kFarthest);
  return static_cast<std::int32_t>(std::lround(cells * kCellSize)) + kCellSize / 2;
}

Vec3 read_coordinates(lua_State* lua, int first) {
  return {read_coordinate(lua, first, "x"), read_coordinate(lua, first + 1, "y"),
          lua_type(lua, first + 2) == LUA_TNUMBER ? read_coordinate(lua, first + 2, "z")
                                                  : kCellSize / 2};
}

AgentId owner_of_memory(lua_State* lua) { return object_at(lua, 1, kAgentClass).value_or(0); }

}  // namespace

Notes& Context::notes_of(AgentId owner) const {
  return owner == 0 ? referee->notes() : referee->actor(owner).notes;
}

void attach(lua_State* lua, Context& context) { attached(lua) = &context; }

Context& context_of(lua_State* lua) { return *attached(lua); }

Referee& referee_of(lua_State* lua) {
  Referee* referee = context_of(lua).referee;
  if (referee == nullptr) {
    throw ScriptError("there is no game yet while a script loads; do this in 'start'");
  }
  return *referee;
}

void require_changes_allowed(lua_State* lua) {
  if (const char* hook = context_of(lua).read_only_hook) {
    throw ScriptError(
        fmt::format("'{}' may not change the world; do this in 'act' or 'step'", hook));
  }
}

Referee& referee_to_change(lua_State* lua) {
  require_changes_allowed(lua);
  charge_for_event(lua);
  return referee_of(lua);
}

void charge_for_event(lua_State* lua) {
  constexpr std::size_t kSteps = 100;
  charge(lua, kSteps + referee_of(lua).state().actors.size());
}

int push_result(lua_State* lua, const Value& value) {
  push_value(lua, value);
  return 1;
}

void push_agent(lua_State* lua, const Actor* actor) {
  actor != nullptr ? push_object(lua, kAgentClass, actor->body.id) : lua_pushnil(lua);
}

void push_item(lua_State* lua, ItemId item) {
  const WorldState& state = referee_of(lua).state();
  const bool exists = item >= 1 && item <= std::ssize(state.items) &&
                      state.item(item).holder != ItemState::kRemoved;
  exists ? push_object(lua, kItemClass, item) : lua_pushnil(lua);
}

void push_cell(lua_State* lua, Cell cell) {
  push_attributes(
      lua, {{"x", std::int64_t{cell.x}}, {"y", std::int64_t{cell.y}}, {"z", std::int64_t{cell.z}}});
}

void push_position(lua_State* lua, Vec3 location) {
  const auto cells = [](std::int32_t units) { return (units - kCellSize / 2.0) / kCellSize; };
  push_attributes(lua,
                  {{"x", cells(location.x)}, {"y", cells(location.y)}, {"z", cells(location.z)}});
}

void push_text_or_nil(lua_State* lua, std::string_view text) {
  text.empty() ? lua_pushnil(lua) : push(lua, text);
}

Actor& read_agent(lua_State* lua, int index) {
  Referee& referee = referee_of(lua);
  if (const auto seat = object_at(lua, index, kAgentClass)) return referee.actor(*seat);
  Actor* named = referee.find(text_at(lua, index).substr(0, limits::kNameBytes + 1));
  if (named == nullptr) refuse(lua, index, "the agent", "one who is in the world");
  return *named;
}

ItemId read_item(lua_State* lua, int index) {
  if (const auto item = object_at(lua, index, kItemClass)) return *item;
  const lua_Integer id = lua_tointeger(lua, index);
  if (id < 1 || id > std::ssize(referee_of(lua).state().items)) {
    refuse(lua, index, "the item", "an item or its id");
  }
  return static_cast<ItemId>(id);
}

const Place& read_place(lua_State* lua, int index) {
  const WorldSpec& spec = referee_of(lua).spec();
  charge(lua, spec.places.size() / 4);
  if (const Place* place = spec.find_place(text_at(lua, index))) return *place;
  charge(lua, spec.places.size() * limits::kNameBytes);
  throw ScriptError(fmt::format(
      "the world has no place {}{}", describe(lua, index),
      did_you_mean(text_at(lua, index).substr(0, limits::kNameBytes), spec.place_names())));
}

const Team& read_team(lua_State* lua, int index) {
  const WorldSpec& spec = referee_of(lua).spec();
  if (const Team* team = spec.find_team(text_at(lua, index))) return *team;
  refuse(lua, index, "the team", fmt::format("one of [{}]", join(spec.team_names(), ", ")));
}

Vec3 read_location(lua_State* lua, int index) {
  const WorldState& state = referee_of(lua).state();
  if (const auto seat = object_at(lua, index, kAgentClass)) return state.actor(*seat).body.location;
  if (const auto id = object_at(lua, index, kItemClass)) {
    const ItemState& thing = state.item(*id);
    return thing.holder > 0 ? state.actor(thing.holder).body.location : thing.item.location;
  }
  if (lua_type(lua, index) == LUA_TNUMBER) return read_coordinates(lua, index);
  if (lua_type(lua, index) == LUA_TSTRING) return centre_of(read_place(lua, index).spot);
  if (!lua_istable(lua, index)) {
    refuse(lua, index, "the location", "an agent, an item, a place's name or {x, y}");
  }
  const int table = lua_absindex(lua, index);
  lua_Integer position = 0;
  for (const char* axis : {"x", "y", "z"}) {
    if (lua_rawgeti(lua, table, ++position) != LUA_TNIL) continue;
    lua_pop(lua, 1);
    push_field(lua, table, axis);
  }
  const Vec3 location = read_coordinates(lua, lua_gettop(lua) - 2);
  lua_pop(lua, 3);
  return location;
}

Vec3 read_open_location(lua_State* lua, int index) {
  const Vec3 location = read_location(lua, index);
  const Grid& map = referee_of(lua).map();
  const Cell cell = cell_of(location);
  if (map.is_open(cell)) return location;
  throw ScriptError(hamlet::to_string(cell) +
                    (map.contains(cell) ? " is inside a wall" : " is outside the map"));
}

Attributes read_attribute_table(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) refuse(lua, index, "the attributes", "a table");
  Attributes attributes;
  read_attributes(lua, index, "", attributes);
  if (const auto error = check(attributes)) throw ScriptError(error->text);
  return attributes;
}

std::int64_t read_points(lua_State* lua, int index, std::int64_t total) {
  constexpr std::int64_t kMostAtOnce = 1'000'000'000;
  constexpr std::int64_t kMostInAll = 1'000'000 * kMostAtOnce;
  const std::int64_t points = read_integer(lua, index, "the points", -kMostAtOnce, kMostAtOnce);
  if (std::abs(total + points) > kMostInAll) throw ScriptError("the limit for a score is 10^15");
  return points;
}

int get_memory(lua_State* lua) {
  Context& context = context_of(lua);
  const AgentId owner = owner_of_memory(lua);
  const auto [memory, is_new] = context.memories.try_emplace(owner, LUA_NOREF);
  if (is_new) {
    push_memory(lua, context.notes_of(owner), context.memory_prefix());
    memory->second = luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  lua_rawgeti(lua, LUA_REGISTRYINDEX, memory->second);
  return 1;
}

int set_memory(lua_State* lua) {
  if (!lua_istable(lua, 3)) refuse(lua, 3, "'memory'", "a table");
  int& memory = context_of(lua).memories.try_emplace(owner_of_memory(lua), LUA_NOREF).first->second;
  luaL_unref(lua, LUA_REGISTRYINDEX, memory);
  lua_pushvalue(lua, 3);
  memory = luaL_ref(lua, LUA_REGISTRYINDEX);
  return 0;
}

int draw_random(lua_State* lua, const std::string& purpose, int first) {
  Context& context = context_of(lua);
  auto generator = context.generators.find(purpose);
  if (generator == context.generators.end()) {
    const Random fresh = referee_of(lua).random(context.name + '.' + purpose);
    charge_for_event(lua);
    generator = context.generators.emplace(purpose, fresh).first;
  }
  Random& random = generator->second;
  const int last = lua_gettop(lua);
  if (last < first) {
    lua_pushnumber(lua, random.fraction());
    return 1;
  }
  constexpr std::int64_t kMost = std::int64_t{1} << 53U;
  const std::int64_t low = last == first ? 1 : read_integer(lua, first, "the least", -kMost, kMost);
  const std::int64_t high = read_integer(lua, last, "the greatest", low, kMost);
  const auto count = static_cast<std::uint64_t>(high - low + 1);
  lua_pushinteger(lua, low + static_cast<std::int64_t>(random.below(count)));
  return 1;
}

int random_number(lua_State* lua) { return draw_random(lua, "", 1); }

int print_line(lua_State* lua) {
  Referee& referee = referee_of(lua);
  constexpr std::size_t kMostBytes = limits::kTextBytes / 4;  // A byte may print as four.
  std::string line = printable(text_at(lua, 1).substr(0, kMostBytes));
  charge_for_event(lua);
  charge(lua, line.size());
  referee.log(event_kind::kPrint).detail = std::move(line);
  return 0;
}

void push_command(lua_State* lua, const Command& command) {
  lua_newtable(lua);
  const auto add = [&](const char* key, const auto& push_it) {
    push_it();
    set_field(lua, key);
  };
  const auto add_item = [&](ItemId item) { add("item", [&] { push_item(lua, item); }); };
  const auto add_text = [&](const char* key, std::string_view text) {
    add(key, [&] { push(lua, text); });
  };
  const auto add_location = [&](Vec3 to) { add("location", [&] { push_position(lua, to); }); };
  const auto add_target = [&](const std::string& name) {
    add("target", [&] { push_agent(lua, referee_of(lua).find(name)); });
  };
  const auto add_attributes = [&](const Attributes& attributes) {
    add("attributes", [&] { push_attributes(lua, attributes); });
  };
  const auto add_place = [&](const std::string& name) {
    const Place* place = referee_of(lua).spec().find_place(name);
    add_text("place", place != nullptr ? place->name : name);
    if (place != nullptr) add_location(centre_of(place->spot));
  };
  std::visit(
      Overloaded{[&](const Move& move) { add_location(move.location); },
                 [&](const GoTo& go) { std::visit(Overloaded{add_place, add_location}, go.goal); },
                 [&](const Follow& follow) { add_target(follow.name); },
                 [&](const TurnTo& turn) {
                   std::visit(Overloaded{add_target, add_location, [](std::int32_t) {}},
                              turn.target);
                 },
                 [&](const Say& say) { add_text("text", say.text); },
                 [&](const PickUp& pick) { add_item(pick.item); },
                 [&](const Drop& drop) { add_item(drop.item); },
                 [&](const Give& give) {
                   add_item(give.item);
                   add_target(give.to);
                 },
                 [&](const Show& show) { add_attributes(show.attributes); },
                 [&](const Act& act) {
                   add_text("act", upper(act.name));
                   add_target(act.target);
                   add_attributes(act.attributes);
                 },
                 [](const auto& /*without details*/) {}},
      command);
}

}  // namespace hamlet::lua
