#include "hamlet/server/world/perception.h"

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

Perception::Perception(Stage& stage)
    : stage_(stage),
      state_(stage.state),
      in_sight_(stage.spec.senses.sight),
      in_earshot_(stage.spec.senses.hearing_range),
      items_(stage.spec.senses.sight) {
  index_positions();
}

void Perception::index_positions() {
  const bool hearing_by_range = stage_.spec.senses.hearing == Hearing::kRange;
  for (Neighbourhood* index : {&in_sight_, &in_earshot_, &items_}) index->clear();
  for (const Actor& actor : state_.actors) {
    if (!actor.present()) continue;
    in_sight_.add(actor.body.id, actor.body.location);
    if (hearing_by_range) in_earshot_.add(actor.body.id, actor.body.location);
  }
  for (const ItemState& thing : state_.items) {
    if (thing.holder == 0) items_.add(thing.item.id, thing.item.location);
  }
  for (Neighbourhood* index : {&in_sight_, &in_earshot_, &items_}) index->arrange();
  inboxes_.resize(state_.actors.size());
}

void Perception::find_onlookers(const Actor& actor) {
  in_sight_.find(actor.body.location, found_);
  std::erase_if(found_, [&](AgentId id) {
    return id == actor.body.id || !stage_.sight.sees(state_.actor(id).body, actor.body.location);
  });
}

void Perception::find_listeners(const Actor& speaker) {
  switch (stage_.spec.senses.hearing) {
    case Hearing::kSight:
      find_onlookers(speaker);
      return;
    case Hearing::kRange:
      in_earshot_.find(speaker.body.location, found_);
      break;
    case Hearing::kGlobal:
      found_.clear();
      for (const Actor& actor : state_.actors) {
        if (actor.present()) found_.push_back(actor.body.id);
      }
      break;
  }
  std::erase(found_, speaker.body.id);
}

void Perception::spread_event(std::size_t index) {
  const Event& event = stage_.results.events[index];
  const Actor& actor = *state_.find(event.actor);
  inbox(actor.body.id).events.push_back(index);
  if (is_private(event)) return;
  find_onlookers(actor);
  const Actor* target = state_.find(event.target);
  if (target != nullptr && !std::ranges::binary_search(found_, target->body.id)) {
    found_.push_back(target->body.id);
  }
  for (const AgentId witness : found_) inbox(witness).events.push_back(index);
}

void Perception::spread() {
  index_positions();
  for (Inbox& box : inboxes_) {
    box.speech.clear();
    box.events.clear();
  }
  Results& results = stage_.results;
  for (std::size_t i = 0; i < results.speech.size(); ++i) {
    find_listeners(*state_.find(results.speech[i].speech.from));
    results.speech[i].heard_by = found_;
    for (const AgentId listener : found_) inbox(listener).speech.push_back(i);
  }
  for (std::size_t i = 0; i < results.events.size(); ++i) spread_event(i);
}

void Perception::perceive(AgentId agent, Batch& batch) {
  const Actor& actor = state_.actor(agent);
  const Body& self = actor.body;
  const Results& results = stage_.results;
  const auto item = [&](ItemId id) -> const Item& { return state_.item(id).item; };

  batch.tick = state_.tick;
  batch.self = self;
  const Place* place = stage_.spec.place_at(self.location);
  batch.place = place != nullptr ? std::string_view(place->name) : "";
  batch.moving = actor.motion.mode != Motion::Mode::kStill;
  refill(batch.carried, actor.carried, item);
  for (Item& carried : batch.carried) carried.location = self.location;

  in_sight_.find(self.location, found_);
  // Those who left in this tick are still indexed, so that their leaving could be seen.
  std::erase_if(found_, [&](AgentId id) {
    const Actor& other = state_.actor(id);
    return id == agent || !other.present() || !stage_.sight.sees(self, other.body.location);
  });
  refill(batch.agents, found_, [&](AgentId id) -> const Body& { return state_.actor(id).body; });

  items_.find(self.location, found_);
  std::erase_if(found_, [&](ItemId id) { return !stage_.sight.sees(self, item(id).location); });
  refill(batch.items, found_, item);

  refill(batch.speech, inbox(agent).speech,
         [&](std::size_t i) -> const Speech& { return results.speech[i].speech; });
  refill(batch.events, inbox(agent).events,
         [&](std::size_t i) -> const Event& { return results.events[i]; });
}

}  // namespace hamlet
