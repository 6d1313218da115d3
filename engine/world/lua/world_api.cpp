// The members of `world`.

#include <array>

#include <fmt/core.h>

#include "engine/loader/map_file.h"
#include "engine/world/lua/api.h"
#include "hamlet/proto/text.h"

namespace hamlet::lua {
namespace {

template <std::int32_t Cell::* kAxis>
int get_size(lua_State* lua) {
  return push_result(lua, std::int64_t{referee_of(lua).map().size.*kAxis});
}

int get_settings(lua_State* lua) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context_of(lua).settings);
  return 1;
}

int get_teams(lua_State* lua) {
  return push_list(lua, referee_of(lua).spec().teams,
                   [&](const Team& team) { push(lua, team.name); });
}

const Place* read_place_if_given(lua_State* lua, int index) {
  return lua_isnoneornil(lua, index) ? nullptr : &read_place(lua, index);
}

int list_agents(lua_State* lua) {
  Referee& referee = referee_of(lua);
  const Place* place = read_place_if_given(lua, 2);
  charge(lua, referee.state().actors.size() * 4);
  std::vector<Actor*> actors = referee.actors();
  std::erase_if(actors, [&](const Actor* actor) {
    return place != nullptr && !place->contains(actor->body.location);
  });
  return push_list(lua, actors, [&](const Actor* actor) { push_agent(lua, actor); });
}

int find_agent(lua_State* lua) {
  push_agent(
      lua, lua_isnoneornil(lua, 2) ? nullptr : referee_of(lua).find(read_text(lua, 2, "the name")));
  return 1;
}

int list_items(lua_State* lua) {
  const std::vector<ItemState>& items = referee_of(lua).state().items;
  const std::string kind = lua_isnoneornil(lua, 2) ? "" : read_name(lua, 2, "the kind");
  const Place* place = read_place_if_given(lua, 3);
  charge(lua, items.size() / 8);
  std::vector<ItemId> lying;
  for (const auto& [item, holder] : items) {
    if (holder == 0 && (kind.empty() || equals_any_case(item.kind, kind)) &&
        (place == nullptr || place->contains(item.location))) {
      lying.push_back(item.id);
    }
  }
  return push_list(lua, lying, [&](ItemId item) { push_item(lua, item); });
}

int find_item(lua_State* lua) {
  push_item(lua, lua_isnoneornil(lua, 2)
                     ? 0
                     : static_cast<ItemId>(read_integer(lua, 2, "the id", 0, INT32_MAX)));
  return 1;
}

int add_item(lua_State* lua) {
  Referee& referee = referee_to_change(lua);
  if (referee.state().items.size() >= WorldState::kMostItemsEver) {
    throw ScriptError(fmt::format("the limit is {} items in all; move old ones, and use them again",
                                  WorldState::kMostItemsEver));
  }
  std::string kind = read_name(lua, 2, "the kind");
  push_item(lua, referee.add_item(std::move(kind), read_open_location(lua, 3)));
  return 1;
}

void push_place(lua_State* lua, const Place& place) {
  push_cell(lua, place.spot);
  push(lua, place.name);
  set_field(lua, "name");
  push_cell(lua, place.from);
  set_field(lua, "from");
  push_cell(lua, place.to);
  set_field(lua, "to");
}

int list_places(lua_State* lua) {
  return push_list(lua, referee_of(lua).spec().places,
                   [&](const Place& place) { push_place(lua, place); });
}

int find_place(lua_State* lua) {
  const WorldSpec& spec = referee_of(lua).spec();
  charge(lua, spec.places.size() / 4);
  const Place* place = spec.find_place(read_text(lua, 2, "the name"));
  place != nullptr ? push_place(lua, *place) : lua_pushnil(lua);
  return 1;
}

int place_at(lua_State* lua) {
  const WorldSpec& spec = referee_of(lua).spec();
  charge(lua, spec.places.size() / 4);
  const Place* place = spec.place_at(read_location(lua, 2));
  push_text_or_nil(lua, place != nullptr ? place->name : "");
  return 1;
}

int measure_distance(lua_State* lua) {
  if (lua_type(lua, 2) == LUA_TNUMBER) refuse(lua, 2, "the first location", "one value, as {x, y}");
  const std::int32_t units = distance(read_location(lua, 2), read_location(lua, 3));
  return push_result(lua, static_cast<double>(units) / kCellSize);
}

int get_cell(lua_State* lua) {
  return push_result(
      lua, std::string(1, kind_at(referee_of(lua).map(), cell_of(read_location(lua, 2)))));
}

/// For a location that the last argument follows. That goes to index 1, in place of the world.
Cell read_cell_before_last(lua_State* lua, int index) {
  if (lua_gettop(lua) <= index) throw ScriptError("too few arguments");
  lua_replace(lua, 1);
  const Cell cell = cell_of(read_location(lua, index));
  if (referee_of(lua).map().contains(cell)) return cell;
  throw ScriptError(hamlet::to_string(cell) + " is outside the map");
}

int set_cell(lua_State* lua) {
  constexpr std::size_t kMostChanged = 512 * 512;
  constexpr std::size_t kSteps = 20;
  require_changes_allowed(lua);
  Referee& referee = referee_of(lua);
  charge(lua, kSteps + referee.state().actors.size() / 4);
  const Cell cell = read_cell_before_last(lua, 2);
  const std::string_view kind = text_at(lua, 1);
  if (kind.size() != 1 || !is_cell_kind(kind[0])) {
    refuse(lua, 1, "the cell", "one of a text map's . # ~ H > v < ^");
  }
  const bool is_set = referee.set_cell(cell, kind[0]);
  if (referee.state().cells.size() > kMostChanged) {
    throw ScriptError(fmt::format("the limit is {} cells that have changed", kMostChanged));
  }
  return push_result(lua, is_set);
}

int get_field(lua_State* lua) {
  const Referee& referee = referee_of(lua);
  const Field& field = referee.field(read_name(lua, 2, "the field"));
  const Cell cell = cell_of(read_location(lua, 3));
  const bool is_there = !field.empty() && referee.map().contains(cell);
  return push_result(lua, std::int64_t{is_there ? field[referee.map().index_of(cell)] : 0});
}

int set_field_value(lua_State* lua) {
  constexpr std::size_t kMostValues = std::size_t{4} << 20U;
  require_changes_allowed(lua);
  Referee& referee = referee_of(lua);
  const std::string name = read_name(lua, 2, "the field");
  const Cell cell = read_cell_before_last(lua, 3);
  const auto value = read_integer(lua, 1, "the value", INT32_MIN, INT32_MAX);
  const Display& display = referee.state().display;
  if (display.is_full_for(name) ||
      (!display.fields.contains(name) &&
       (display.fields.size() + 1) * referee.map().cells.size() > kMostValues)) {
    throw ScriptError(fmt::format("the limit is {} fields, of {} cells in all",
                                  Display::kMostFields, kMostValues));
  }
  referee.field(name)[referee.map().index_of(cell)] = static_cast<std::int32_t>(value);
  return 0;
}

int set_mark(lua_State* lua) {
  constexpr std::size_t kMostMarks = 4096;
  Referee& referee = referee_to_change(lua);
  Mark mark{.name = read_name(lua, 2, "the mark's name")};
  if (!lua_isnoneornil(lua, 3)) {
    mark.kind = read_name(lua, 3, "the kind");
    mark.location = read_location(lua, 4);
    if (lua_gettop(lua) > 4 && lua_type(lua, -1) == LUA_TSTRING) {
      mark.label = read_text(lua, -1, "the label");
    }
  }
  referee.mark(std::move(mark));
  if (referee.state().display.marks.size() > kMostMarks) {
    throw ScriptError(fmt::format("the limit is {} marks", kMostMarks));
  }
  return 0;
}

int get_or_set_figure(lua_State* lua) {
  constexpr std::size_t kMostFigures = 256;
  const std::string name = read_name(lua, 2, "the figure's name");
  const Attributes& figures = referee_of(lua).state().display.figures;
  charge(lua, figures.size());
  const auto known = std::ranges::find(figures, name, &Attribute::name);
  if (lua_gettop(lua) == 2) {
    known != figures.end() ? push_value(lua, known->value) : lua_pushnil(lua);
    return 1;
  }
  if (name.starts_with("team.") || name.starts_with("score.")) {
    throw ScriptError(quote(name) + " holds points; use add_score or add_team_score");
  }
  if (known == figures.end() && figures.size() >= kMostFigures) {
    throw ScriptError(fmt::format("the limit is {} figures", kMostFigures));
  }
  require_changes_allowed(lua);
  referee_of(lua).figure(name, read_plain(lua, 3, "the value"));
  return 0;
}

int get_team_score(lua_State* lua) {
  return push_result(lua, referee_of(lua).team_score(read_team(lua, 2)));
}

int add_team_score(lua_State* lua) {
  Referee& referee = referee_to_change(lua);
  const Team& team = read_team(lua, 2);
  referee.add_team_score(team, read_points(lua, 3, referee.team_score(team)));
  return 0;
}

int finish_world(lua_State* lua) {
  const std::string reason = lua_isnoneornil(lua, 2) ? "" : read_text(lua, 2, "the reason");
  referee_to_change(lua).end(reason.empty() ? "the game is over" : reason);
  return 0;
}

int announce(lua_State* lua) {
  std::string text = read_text(lua, 2, "the announcement");
  referee_to_change(lua).announce(event_kind::kAnnounce).detail = std::move(text);
  return 0;
}

/// Readers of recordings take these for what the engine did.
bool is_engines_kind(std::string_view kind) {
  using namespace event_kind;  // NOLINT(google-build-using-namespace)
  constexpr std::array kKinds{kJoin,   kLeave,   kPickUp, kDrop,   kGive,  kShow,
                              kAct,    kArrived, kBump,   kFailed, kCell,  kLanded,
                              kScored, kAppear,  kVanish, kEnding, kPrint, kRespawn};
  return std::ranges::count(kKinds, kind) != 0;
}

int add_event(lua_State* lua) {
  Referee& referee = referee_to_change(lua);
  Event event{.kind = read_name(lua, 2, "the kind")};
  if (is_engines_kind(event.kind)) throw ScriptError(quote(event.kind) + " is Hamlet's own kind");
  if (lua_isnoneornil(lua, 3)) {
    lua_settop(lua, 2);
    lua_newtable(lua);
  }
  if (!lua_istable(lua, 3)) refuse(lua, 3, "the details", "a table");
  const std::vector<std::string> known{"actor",      "target", "detail", "item",
                                       "attributes", "at",     "private"};
  for (const Key& key : sorted_keys(lua, 3, "the details")) {
    const std::string name = to_string(key).substr(0, 64);
    if (std::ranges::count(known, name) != 0) continue;
    throw ScriptError(fmt::format("an event has no {}{}", quote(name), did_you_mean(name, known)));
  }
  const auto has = [&](const char* key) { return push_field(lua, 3, key) != LUA_TNIL; };
  const Actor* actor = has("actor") ? &read_agent(lua, -1) : nullptr;
  if (actor != nullptr) event.actor = actor->body.name;
  if (has("target")) event.target = read_agent(lua, -1).body.name;
  if (has("detail")) event.detail = read_text(lua, -1, "the detail");
  if (has("item")) event.item = referee.state().item(read_item(lua, -1)).item;
  if (has("attributes")) event.attributes = read_attribute_table(lua, -1);
  if (has("private") && lua_toboolean(lua, -1) != 0) {
    if (actor == nullptr) throw ScriptError("a private event needs an actor");
    referee.tell(event.kind, *actor) = event;
  } else if (has("at")) {
    const Vec3 spot = read_open_location(lua, lua_gettop(lua));
    Event& added = referee.happen_at(event.kind, spot);
    set_attribute(event.attributes, "at", added.attributes.front().value);
    added = event;
  } else {
    (actor != nullptr ? referee.happen(event.kind, *actor) : referee.announce(event.kind)) = event;
  }
  return 0;
}

int list_events(lua_State* lua) {
  Referee& referee = referee_of(lua);
  const std::string kind = lua_isnoneornil(lua, 2) ? "" : read_name(lua, 2, "the kind");
  charge(lua, referee.events().size() / 4);
  std::vector<const Event*> events;
  for (const Event& event : referee.events()) {
    if (kind.empty() || event.kind == kind) events.push_back(&event);
  }
  return push_list(lua, events, [&](const Event* event) {
    push_attributes(lua, {{"kind", event->kind}, {"detail", event->detail}});
    push_agent(lua, referee.find(event->actor));
    set_field(lua, "actor");
    push_agent(lua, referee.find(event->target));
    set_field(lua, "target");
    event->item ? push_object(lua, kItemClass, event->item->id) : lua_pushnil(lua);
    set_field(lua, "item");
    push_attributes(lua, event->attributes);
    set_field(lua, "attributes");
  });
}

int list_speech(lua_State* lua) {
  Referee& referee = referee_of(lua);
  return push_list(lua, referee.speech(), [&](const Utterance& said) {
    push_attributes(lua, {{"text", said.speech.text}});
    push_agent(lua, referee.find(said.speech.from));
    set_field(lua, "speaker");
  });
}

constexpr std::array kWorldMembers{
    Member{"tick", [](lua_State* lua) { return push_result(lua, referee_of(lua).tick()); }},
    Member{"memory", get_memory, set_memory},
    Member{"settings", get_settings},
    Member{"width", get_size<&Cell::x>},
    Member{"height", get_size<&Cell::y>},
    Member{"layers", get_size<&Cell::z>},
    Member{"teams", get_teams},
    Member{"rules_version",
           [](lua_State* lua) {
             const WorldSpec& spec = referee_of(lua).spec();
             return push_result(lua, std::int64_t{spec.rules_version.value_or(kRulesVersion)});
           }},
    Member{.name = "agents", .call = list_agents},
    Member{.name = "agent", .call = find_agent},
    Member{.name = "items", .call = list_items},
    Member{.name = "item", .call = find_item},
    Member{.name = "add_item", .call = add_item},
    Member{.name = "places", .call = list_places},
    Member{.name = "place", .call = find_place},
    Member{.name = "place_at", .call = place_at},
    Member{.name = "distance", .call = measure_distance},
    Member{.name = "cell", .call = get_cell},
    Member{.name = "set_cell", .call = set_cell},
    Member{.name = "field", .call = get_field},
    Member{.name = "set_field", .call = set_field_value},
    Member{.name = "mark", .call = set_mark},
    Member{.name = "figure", .call = get_or_set_figure},
    Member{.name = "team_score", .call = get_team_score},
    Member{.name = "add_team_score", .call = add_team_score},
    Member{.name = "finish", .call = finish_world},
    Member{.name = "announce", .call = announce},
    Member{.name = "event", .call = add_event},
    Member{.name = "events", .call = list_events},
    Member{.name = "speech", .call = list_speech},
    Member{
        .name = "random",
        .call =
            [](lua_State* lua) { return draw_random(lua, read_name(lua, 2, "the purpose"), 3); }},
};

}  // namespace

const Class kWorldClass{"the world", kWorldMembers};

}  // namespace hamlet::lua
