#include "engine/world/items.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/world/strides.h"

namespace hamlet {

bool Items::in_reach(const Actor& actor, Vec3 location) const {
  return within(actor.body.location, location, context_.spec.reach) &&
         context_.sight.is_clear(actor.body.location, location);
}

template <class Kind>
bool Items::carries_or_fail(const Actor& actor, ItemId item) {
  if (std::ranges::find(actor.carried, item) != actor.carried.end()) return true;
  context_.fail<Kind>(actor, fmt::format("you do not carry item {}", item));
  return false;
}

Event& Items::take_from(Actor& actor, ItemId item, std::string_view kind) {
  std::erase(actor.carried, item);
  state_.item(item).item.location = kind == event_kind::kDrop
                                        ? at_rest(context_.map(), actor.body.location)
                                        : actor.body.location;
  Event& event = context_.happen(kind, actor);
  event.item = state_.item(item).item;
  return event;
}

void Items::hand_to(AgentId agent, ItemId item) {
  state_.item(item).holder = agent;
  if (agent != 0) state_.actor(agent).carried.push_back(item);
}

void Items::obey(Actor& actor, const PickUp& pick) {
  const bool exists = pick.item >= 1 && pick.item <= std::ssize(state_.items);
  if (exists && state_.item(pick.item).holder == 0 &&
      in_reach(actor, state_.item(pick.item).item.location)) {
    claims_.push_back({pick.item, actor.body.id});
  } else {
    context_.fail<PickUp>(actor, fmt::format("no item {} lies within reach", pick.item));
  }
}

void Items::obey(Actor& actor, const Drop& drop) {
  if (!carries_or_fail<Drop>(actor, drop.item)) return;
  take_from(actor, drop.item, event_kind::kDrop);
  transfers_.push_back({drop.item, 0});
}

void Items::obey(Actor& actor, const Give& give) {
  if (!carries_or_fail<Give>(actor, give.item)) return;
  const Actor* receiver = context_.seen_or_fail<Give>(actor, give.to);
  if (receiver == nullptr) return;
  if (!in_reach(actor, receiver->body.location)) {
    context_.fail<Give>(actor, fmt::format("{} is out of reach", receiver->body.name));
    return;
  }
  take_from(actor, give.item, event_kind::kGive).target = receiver->body.name;
  transfers_.push_back({give.item, receiver->body.id});
}

void Items::settle() {
  if (claims_.empty() && transfers_.empty()) return;
  std::ranges::stable_sort(claims_, {}, [&](Claim claim) { return state_.lot(claim.agent); });
  for (const Claim claim : claims_) {
    const Actor& actor = state_.actor(claim.agent);
    const AgentId holder = state_.item(claim.item).holder;
    if (holder == 0) {
      hand_to(claim.agent, claim.item);
      context_.happen(event_kind::kPickUp, actor).item = state_.item(claim.item).item;
    } else if (holder != claim.agent) {
      context_.fail<PickUp>(actor, fmt::format("someone else took item {}", claim.item));
    }
  }
  for (const Claim transfer : transfers_) hand_to(transfer.agent, transfer.item);
  claims_.clear();
  transfers_.clear();
}

void Items::release(Actor& actor) {
  while (!actor.carried.empty()) {
    const ItemId item = actor.carried.back();
    take_from(actor, item, event_kind::kDrop);
    hand_to(0, item);
  }
}

}  // namespace hamlet
