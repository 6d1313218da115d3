#include "hamlet/server/world/world.h"

#include <stdexcept>

#include <fmt/core.h>

#include "hamlet/proto/limits.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

WorldState initial_state(const WorldSpec& spec, std::uint64_t seed) {
  WorldState state{.seed = seed};
  for (const Item& item : spec.items) state.items.push_back({item});
  return state;
}

/// Made of the tick, the seat and a count, so that an id tells nothing of speech that was not
/// heard. It stays below 2^53, for languages whose numbers are doubles.
MessageId first_message_id(Tick tick, AgentId speaker) {
  constexpr std::int64_t kSeats = 1 << 17;
  static_assert(kSeats > WorldSpec::kMostSeats);
  return (tick * kSeats + speaker) * static_cast<std::int64_t>(limits::kSpeeches);
}

/// Empty text removes a name.
Attributes laid_over(Attributes base, const Attributes& changes) {
  for (const Attribute& change : changes) set_attribute(base, change.name, change.value);
  std::erase_if(base, [](const Attribute& shown) { return shown.value == Value(std::string()); });
  return base;
}

Pose pose_of(const Actor& actor) { return {actor.body.id, actor.body.location, actor.body.yaw}; }

}  // namespace

World::World(const WorldSpec& spec, std::uint64_t seed) : World(spec, initial_state(spec, seed)) {}

World::World(const WorldSpec& spec, WorldState state)
    : stage_{spec, Sight(spec), std::move(state)},
      movement_(stage_),
      items_(stage_),
      perception_(stage_) {}

Actor& World::present(AgentId agent) {
  if (!state().is_present(agent))
    throw std::invalid_argument(fmt::format("seat {} is empty", agent));
  return stage_.state.actor(agent);
}

Vec3 World::starting_point(const Entrance& entrance, std::uint64_t luck) const {
  const Grid& map = *stage_.spec.map;
  const Place area =
      entrance.start.value_or(Place{.to = {map.size.x - 1, map.size.y - 1, map.size.z - 1}});
  Random random(luck);
  constexpr int kTries = 1000;
  for (int i = 0; i < kTries; ++i) {
    const Cell cell{random.between(area.from.x, area.to.x), random.between(area.from.y, area.to.y),
                    random.between(area.from.z, area.to.z)};
    if (map.is_open(cell)) return centre_of(cell);
  }
  return centre_of(entrance.start ? area.spot : map.cell_at(map.cells.find(kFloor)));
}

void World::admit(const Arrival& arrival) {
  WorldState& state = stage_.state;
  if (arrival.agent < 1 || arrival.agent > stage_.spec.seats || state.is_present(arrival.agent) ||
      !state.by_name.emplace(lower(arrival.name), arrival.agent).second) {
    throw std::invalid_argument(
        fmt::format("{} cannot take seat {}", quote(arrival.name), arrival.agent));
  }
  if (arrival.agent > std::ssize(state.actors)) {
    state.actors.resize(static_cast<std::size_t>(arrival.agent));
  }
  const CastMember* member = stage_.spec.find_member(arrival.name);
  const Entrance& entrance = member != nullptr ? member->entrance : stage_.spec.guests;
  const std::uint64_t luck = mix(mix(state.seed, "luck"), lower(arrival.name));
  Actor& actor = state.actor(arrival.agent);
  actor = {.body = {.id = arrival.agent,
                    .name = arrival.name,
                    .location = starting_point(entrance, luck),
                    .yaw = entrance.yaw,
                    .shown = laid_over(entrance.shown, arrival.shown)},
           .speed = entrance.speed,
           .luck = luck};
  stage_.happen(event_kind::kJoin, actor).attributes = actor.body.shown;
}

void World::say(const Actor& actor, const Say& say) {
  std::vector<Utterance>& speech = stage_.results.speech;
  const bool again = !speech.empty() && speech.back().speech.from == actor.body.name;
  const MessageId id =
      again ? speech.back().speech.id + 1 : first_message_id(state().tick, actor.body.id);
  speech.push_back({{id, actor.body.name, say.text}});
}

void World::show(Actor& actor, const Show& show) {
  Attributes shown = laid_over(actor.body.shown, show.attributes);
  if (const auto error = check(shown)) {
    stage_.fail(actor, "show: " + error->text);
  } else if (shown != actor.body.shown) {
    actor.body.shown = std::move(shown);
    stage_.happen(event_kind::kShow, actor).attributes = show.attributes;
  }
}

void World::act(const Actor& actor, const Act& act) {
  const Actor* target =
      act.target.empty() ? nullptr : stage_.seen_or_fail(actor, "act", act.target);
  if (!act.target.empty() && target == nullptr) return;
  Event& event = stage_.happen(event_kind::kAct, actor);
  event.detail = act.name;
  event.attributes = act.attributes;
  if (target != nullptr) event.target = target->body.name;
}

void World::obey(const Order& order) {
  Actor& actor = present(order.agent);
  const auto move_or_handle = [&](const auto& command) {
    if constexpr (requires { items_.obey(actor, command); }) {
      items_.obey(actor, command);
    } else {
      movement_.obey(actor, command);
    }
  };
  std::visit(Overloaded{[&](const Say& command) { say(actor, command); },
                        [&](const Show& command) { show(actor, command); },
                        [&](const Act& command) { act(actor, command); }, move_or_handle},
             order.command);
}

void World::note_poses() {
  poses_before_.resize(state().actors.size());
  for (std::size_t seat = 0; seat < poses_before_.size(); ++seat) {
    const Pose pose = pose_of(state().actors[seat]);
    if (pose != poses_before_[seat]) stage_.results.poses.push_back(pose);
  }
}

const Results& World::step(const Inputs& inputs) {
  WorldState& state = stage_.state;
  Results& results = stage_.results;
  ++state.tick;
  results.speech.clear();
  results.events.clear();
  results.poses.clear();
  poses_before_.clear();
  for (const Actor& actor : state.actors) poses_before_.push_back(pose_of(actor));

  for (const Arrival& arrival : inputs.arrivals) admit(arrival);
  for (const Order& order : inputs.orders) obey(order);
  items_.settle();
  for (const AgentId agent : inputs.departures) {
    Actor& actor = present(agent);
    movement_.release(actor);
    items_.release(actor);
    stage_.happen(event_kind::kLeave, actor);
  }
  movement_.step();
  note_poses();
  perception_.spread();
  for (const AgentId agent : inputs.departures) {
    state.by_name.erase(lower(state.actor(agent).body.name));
    state.actor(agent) = {};
  }
  results.hash = state.hash = extend_hash(state.hash, results);
  return results;
}

}  // namespace hamlet
