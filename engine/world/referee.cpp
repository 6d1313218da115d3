#include "engine/world/referee.h"

#include <algorithm>
#include <stdexcept>

#include "engine/world/items.h"
#include "engine/world/movement.h"

namespace hamlet {

std::vector<Actor*> Referee::actors() {
  std::vector<Actor*> present;
  for (Actor& actor : state_.actors) {
    if (actor.present()) present.push_back(&actor);
  }
  std::ranges::sort(present, {}, [&](const Actor* actor) {
    return std::pair(state_.lot(actor->body.id), actor->body.id);
  });
  return present;
}

Actor* Referee::find(std::string_view name) {
  const Actor* actor = state_.find(name);
  return actor == nullptr ? nullptr : &state_.actor(actor->body.id);
}

Random Referee::random(std::string_view purpose) const {
  return Random(mix(mix(state_.seed, purpose), static_cast<std::uint64_t>(state_.tick)));
}

Event& Referee::add_event(std::string_view kind, EventReach reach) {
  context_.reaches[context_.results.events.size()] = reach;
  return context_.results.events.emplace_back(Event{.kind = std::string(kind)});
}

Event& Referee::tell(std::string_view kind, const Actor& actor) {
  Event& event = add_event(kind, {EventReach::Kind::kActor});
  event.actor = actor.body.name;
  return event;
}

Event& Referee::happen_at(std::string_view kind, Vec3 spot) {
  Event& event = add_event(kind, {EventReach::Kind::kWatchers, spot});
  event.attributes.push_back({"at", Field{spot.x, spot.y, spot.z}});
  return event;
}

Event& Referee::announce(std::string_view kind) {
  return add_event(kind, {EventReach::Kind::kEveryone});
}

Event& Referee::log(std::string_view kind) { return add_event(kind, {EventReach::Kind::kActor}); }

void Referee::set_condition(Actor& actor, Condition condition) {
  if (actor.condition == condition) return;
  actor.condition = condition;
  movement_.halt(actor);
  if (condition == Condition::kDead) items_.release(actor);
  const Attribute shown{std::string(kConditionAttribute), std::string(name_of(condition))};
  show(actor, {shown});
}

void Referee::teleport(Actor& actor, Vec3 location) {
  movement_.halt(actor);
  actor.body.location = location;
}

void Referee::show(Actor& actor, const Attributes& changes) {
  Attributes shown = laid_over(actor.body.shown, changes);
  if (shown == actor.body.shown) return;
  actor.body.shown = std::move(shown);
  happen(event_kind::kShow, actor).attributes = changes;
}

void Referee::add_score(Actor& actor, std::int64_t points, std::string_view cause) {
  actor.score += points;
  Event& event = tell(event_kind::kScored, actor);
  event.detail = cause;
  event.attributes.push_back({"points", points});
  if (const Team* team = spec().find_team(actor.team)) add_team_score(*team, points);
}

void Referee::add_team_score(const Team& team, std::int64_t points) {
  figure(team.figure(), team_score(team) + points);
}

std::int64_t Referee::team_score(const Team& team) const {
  const auto* points = find_attribute<std::int64_t>(state_.display.figures, team.figure());
  return points != nullptr ? *points : 0;
}

bool Referee::set_cell(Cell cell, char kind) {
  const auto index = static_cast<std::uint32_t>(map().index_of(cell));
  if (map().cells[index] == kind) return true;
  const auto is_there = [&](const Actor& actor) {
    return actor.present() && cell_of(actor.body.location) == cell;
  };
  if (kind == kWall && std::ranges::any_of(state_.actors, is_there)) return false;
  context_.live_map.set(index, kind);
  state_.cells[index] = kind;
  context_.results.cells.push_back({index, kind});
  return true;
}

ItemId Referee::add_item(std::string kind, Vec3 location) {
  const auto id = static_cast<ItemId>(state_.items.size() + 1);
  state_.items.push_back({{id, std::move(kind), location}, ItemState::kRemoved});
  place_item(id, location);
  return id;
}

ItemState& Referee::take_item(ItemId item) {
  ItemState& thing = state_.item(item);
  if (thing.holder > 0) {
    Actor& holder = state_.actor(thing.holder);
    std::erase(holder.carried, item);
    thing.item.location = holder.body.location;
  }
  return thing;
}

void Referee::place_item(ItemId item, Vec3 location) {
  ItemState& thing = take_item(item);
  thing.holder = 0;
  thing.item.location = location;
  add_event(event_kind::kAppear, {EventReach::Kind::kWatchers, location}).item = thing.item;
}

void Referee::hand_item(ItemId item, Actor& actor) {
  ItemState& thing = take_item(item);
  thing.holder = actor.body.id;
  thing.item.location = actor.body.location;
  actor.carried.push_back(item);
  happen(event_kind::kPickUp, actor).item = thing.item;
}

void Referee::remove_item(ItemId item) {
  ItemState& thing = take_item(item);
  if (thing.holder == ItemState::kRemoved) return;
  thing.holder = ItemState::kRemoved;
  add_event(event_kind::kVanish, {EventReach::Kind::kWatchers, thing.item.location}).item =
      thing.item;
}

bool Referee::in_reach(const Actor& actor, Vec3 location) const {
  return items_.in_reach(actor, location);
}

Field& Referee::field(const std::string& name) {
  if (state_.display.is_full_for(name)) throw std::logic_error("too many fields for " + name);
  return state_.display.fields.try_emplace(name, map().cells.size()).first->second;
}

const Field& Referee::field(const std::string& name) const {
  static const Field kNone;
  const auto found = state_.display.fields.find(name);
  return found == state_.display.fields.end() ? kNone : found->second;
}

void Referee::mark(Mark mark) {
  if (mark.kind.empty()) {
    state_.display.marks.erase(mark.name);
  } else {
    Mark& shown = state_.display.marks[mark.name];
    shown = std::move(mark);
  }
}

void Referee::figure(std::string_view name, const Value& value) {
  set_attribute(state_.display.figures, name, value);
}

void Referee::end(std::string_view reason) {
  if (!state_.display.ending.empty()) return;
  state_.display.ending = reason;
  announce(event_kind::kEnding).detail = reason;
}

void Referee::fail(std::string error) {
  if (state_.error.empty()) state_.error = std::move(error);
  end("the world's rules have an error");
}

}  // namespace hamlet
