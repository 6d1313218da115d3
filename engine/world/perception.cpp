#include "engine/world/perception.h"

#include <cstdlib>
#include <utility>

#include "base/prefetch.h"
#include "engine/world/known_map.h"

namespace hamlet {
namespace {

bool is_private(const Event& event) {
  return event.kind == event_kind::kArrived || event.kind == event_kind::kBump ||
         event.kind == event_kind::kFailed;
}

/// Assigns over the elements that are there, whose strings and lists keep their memory.
template <class Element, class Keys, class Lookup>
void refill(std::vector<Element>& list, const Keys& keys, Lookup lookup) {
  list.resize(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) list[i] = lookup(keys[i]);
}

}  // namespace

Perception::Perception(StepContext& context)
    : context_(context),
      state_(context.state),
      places_(context.spec.places),
      in_sight_(context.spec.senses.sight),
      in_earshot_(context.spec.senses.hearing_range),
      items_(context.spec.senses.sight),
      inboxes_(state_.actors.size()) {}

void Perception::index_positions() {
  if (std::exchange(is_indexed_, true)) return;
  const Senses& senses = context_.spec.senses;
  const bool has_own_earshot =
      senses.hearing == Hearing::kRange && senses.hearing_range != senses.sight;
  for (Neighbourhood* index : {&in_sight_, &in_earshot_, &items_}) index->clear();
  for (const Actor& actor : state_.actors) {
    if (!actor.present()) continue;
    in_sight_.add(actor.body.id, actor.body.location);
    if (has_own_earshot) in_earshot_.add(actor.body.id, actor.body.location);
  }
  for (const ItemState& thing : state_.items) {
    if (thing.holder == 0) items_.add(thing.item.id, thing.item.location);
  }
  for (Neighbourhood* index : {&in_sight_, &in_earshot_, &items_}) index->arrange();
}

std::string_view Perception::place_at(Vec3 location) const {
  for (const std::size_t index : places_.candidates(location)) {
    const Place& place = context_.spec.places[index];
    if (place.contains(location)) return place.name;
  }
  return {};
}

void Perception::find_onlookers(Vec3 spot, AgentId except) {
  index_positions();
  in_sight_.find(spot, found_);
  std::erase_if(found_, [&](AgentId id) {
    return id == except || !context_.sight.sees(state_.actor(id).body, spot);
  });
}

void Perception::find_everyone() {
  found_.clear();
  for (const Actor& actor : state_.actors) {
    if (actor.present()) found_.push_back(actor.body.id);
  }
}

void Perception::find_listeners(const Actor& speaker) {
  const Senses& senses = context_.spec.senses;
  const Vec3 mouth = speaker.body.location;
  switch (senses.hearing) {
    case Hearing::kSight:
      find_onlookers(mouth, speaker.body.id);
      return;
    case Hearing::kRange:
      index_positions();
      (senses.hearing_range == senses.sight ? in_sight_ : in_earshot_).find(mouth, found_);
      if (senses.muffling == 0) break;
      std::erase_if(found_, [&](AgentId id) {
        const Vec3 ear = state_.actor(id).body.location;
        const std::int64_t layers = std::abs(cell_of(ear).z - cell_of(mouth).z);
        return distance(ear, mouth) + layers * senses.muffling > senses.hearing_range;
      });
      break;
    case Hearing::kGlobal:
      find_everyone();
      break;
  }
  std::erase(found_, speaker.body.id);
}

void Perception::spread_event(std::size_t index) {
  const Event& event = context_.results.events[index];
  const Actor* actor = state_.find(event.actor);
  EventReach reach{EventReach::Kind::kEveryone};
  if (const auto given = context_.reaches.find(index); given != context_.reaches.end()) {
    reach = given->second;
  } else if (actor != nullptr) {
    reach = {is_private(event) ? EventReach::Kind::kActor : EventReach::Kind::kWatchers,
             actor->body.location};
  }
  found_.clear();
  if (reach.kind == EventReach::Kind::kEveryone) find_everyone();
  if (reach.kind == EventReach::Kind::kWatchers) find_onlookers(reach.spot, 0);
  const Actor* target = reach.kind == EventReach::Kind::kActor || event.target.empty()
                            ? nullptr
                            : state_.find(event.target);
  for (const Actor* party : {actor, target}) {
    if (party != nullptr && std::ranges::count(found_, party->body.id) == 0) {
      found_.push_back(party->body.id);
    }
  }
  for (const AgentId witness : found_) inbox(witness).events.push_back(index);
}

void Perception::spread() {
  is_indexed_ = false;
  inboxes_.resize(state_.actors.size());
  for (Inbox& box : inboxes_) {
    box.speech.clear();
    box.events.clear();
  }
  Results& results = context_.results;
  for (std::size_t i = 0; i < results.speech.size(); ++i) {
    find_listeners(*state_.find(results.speech[i].speech.from));
    results.speech[i].heard_by = found_;
    for (const AgentId listener : found_) inbox(listener).speech.push_back(i);
  }
  for (std::size_t i = 0; i < results.events.size(); ++i) spread_event(i);
}

bool Perception::has_news(AgentId agent) const {
  const Inbox& box = inboxes_[static_cast<std::size_t>(agent - 1)];
  return !box.speech.empty() || !box.events.empty() || context_.learned.contains(agent);
}

void Perception::take_news(AgentId agent, Batch& batch) {
  const Results& results = context_.results;
  batch.tick = state_.tick;
  batch.self = state_.actor(agent).body;
  batch.percepts.clear();
  refill(batch.speech, inbox(agent).speech,
         [&](std::size_t i) -> const Speech& { return results.speech[i].speech; });
  refill(batch.events, inbox(agent).events,
         [&](std::size_t i) -> const Event& { return results.events[i]; });
  if (const auto news = context_.learned.find(agent); news != context_.learned.end()) {
    for (const CellChange& change : news->second) {
      batch.events.push_back(cell_event(context_.map(), change));
    }
  }
}

void Perception::look(AgentId agent, Batch& batch) {
  index_positions();
  const Actor& actor = state_.actor(agent);
  const Body& self = actor.body;
  const auto item = [&](ItemId id) -> const Item& { return state_.item(id).item; };

  if (const std::string_view place = place_at(self.location); place != batch.place) {
    batch.place = place;
  }
  batch.moving = actor.motion.mode != Motion::Mode::kStill;
  if (actor.travel == Travel::kFlying) batch.percepts.push_back({"flies", true});
  refill(batch.carried, actor.carried, item);
  for (Item& carried : batch.carried) carried.location = self.location;

  in_sight_.find(self.location, found_);
  for (const AgentId id : found_) prefetch(&state_.actor(id).body, sizeof(Body));
  // Those who left in this tick may be indexed, so that their leaving could be seen.
  std::erase_if(found_, [&](AgentId id) {
    const Actor& other = state_.actor(id);
    return id == agent || !other.present() || !context_.sight.sees(self, other.body.location);
  });
  refill(batch.agents, found_, [&](AgentId id) -> const Body& { return state_.actor(id).body; });

  items_.find(self.location, found_);
  std::erase_if(found_, [&](ItemId id) { return !context_.sight.sees(self, item(id).location); });
  refill(batch.items, found_, item);
}

}  // namespace hamlet
