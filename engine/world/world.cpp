#include "engine/world/world.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "engine/world/interventions.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

/// Made of the tick, the seat and a count, so that an id tells nothing of speech that was not
/// heard. It stays below 2^53, for languages whose numbers are doubles.
MessageId first_message_id(Tick tick, AgentId speaker) {
  constexpr std::int64_t kSeats = 1 << 17;
  static_assert(kSeats > WorldSpec::kMostSeats);
  return (tick * kSeats + speaker) * static_cast<std::int64_t>(limits::kSpeeches);
}

template <class... Kinds>
bool is_one_of(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

bool names_condition(const Attribute& shown) { return shown.name == kConditionAttribute; }

Pose pose_of(const Actor& actor) { return {actor.body.id, actor.body.location, actor.body.yaw}; }

}  // namespace

WorldState initial_state(const WorldSpec& spec, std::uint64_t seed) {
  WorldState state{.seed = seed};
  for (const Item& item : spec.items) state.items.push_back({item});
  return state;
}

std::uint64_t luck_of(std::uint64_t seed, std::string_view name) {
  return mix(mix(seed, "luck"), lower(name));
}

World::World(const WorldSpec& spec, std::uint64_t seed) : World(spec, initial_state(spec, seed)) {}

World::World(const WorldSpec& spec, WorldState state)
    : World(spec, std::move(state), rule_modules_of(spec)) {}

World::World(const WorldSpec& spec, WorldState state, RuleModules modules)
    : context_(spec, std::move(state)),
      movement_(context_),
      items_(context_),
      perception_(context_),
      modules_(std::move(modules)),
      referee_(context_, movement_, items_),
      displayed_(context_.state.display) {
  if (!spec.regions(Travel::kWalking).mainland()) {
    throw InputError(fmt::format("every cell of {} is a wall, so nobody can enter", spec.name));
  }
}

Actor& World::present(AgentId agent) {
  if (!state().is_present(agent))
    throw std::invalid_argument(fmt::format("seat {} is empty", agent));
  return context_.state.actor(agent);
}

Vec3 World::starting_point(const Entrance& entrance, std::uint64_t luck) const {
  const Grid& map = *context_.spec.map;
  const Regions& regions = context_.spec.regions(entrance.travel);
  const Place whole_map{.to = map.size + Cell{-1, -1, -1}, .spot = *regions.mainland()};
  Random choice(mix(luck, "start"));
  const Place& area = entrance.starts.empty() ? whole_map : choice.pick(entrance.starts);
  const Cell spot = entrance.travel == Travel::kWalking ? landing(map, area.spot) : area.spot;
  Random random(luck);
  constexpr int kTries = 1000;
  for (int i = 0; i < kTries; ++i) {
    const Cell cell{random.between(area.from.x, area.to.x), random.between(area.from.y, area.to.y),
                    random.between(area.from.z, area.to.z)};
    // Not in some sealed pocket of the area.
    if (regions.connected(cell, spot) && context_.map().is_open(cell)) return centre_of(cell);
  }
  return clear_of_walls(centre_of(area.spot));
}

/// The next open cell in the map's order, if the rules have put a wall there.
Vec3 World::clear_of_walls(Vec3 location) const {
  const std::string& cells = map().cells;
  const std::size_t wanted = map().index_of(cell_of(location));
  std::size_t open = cells.find_first_not_of(kWall, wanted);
  if (open == std::string::npos) open = cells.find_last_not_of(kWall);
  return open == wanted || open == std::string::npos ? location : centre_of(map().cell_at(open));
}

/// The smallest of those that take guests, by lot among equals.
std::string_view World::team_for_guest(std::uint64_t luck) const {
  std::string_view smallest;
  std::pair<std::ptrdiff_t, std::uint64_t> least;
  for (const Team& team : context_.spec.teams) {
    if (!team.guests) continue;
    const std::pair rank(std::ranges::count(state().actors, team.name, &Actor::team),
                         mix(luck, team.name));
    if (!smallest.empty() && least < rank) continue;
    smallest = team.name;
    least = rank;
  }
  return smallest;
}

const Entrance& World::entrance_of(std::string_view name, std::string_view team) const {
  if (const CastMember* member = context_.spec.find_member(name)) return member->entrance;
  const Team* joined = context_.spec.find_team(team);
  return joined != nullptr && joined->guests ? *joined->guests : context_.spec.guests;
}

void World::intervene(const Intervention& intervention) {
  const WorldSpec& spec = context_.spec;
  if (const std::string fault = why_impossible(intervention, spec); !fault.empty()) {
    throw std::invalid_argument(fault);
  }
  const std::string* name = agent_of(intervention);
  Actor* const actor = name != nullptr ? referee_.find(*name) : nullptr;
  if (name != nullptr && actor == nullptr) return;  // It has left, or has never come.
  const auto location_of = [&](const Spot& spot) {
    const auto* place = std::get_if<std::string>(&spot);
    return clear_of_walls(centre_of(place != nullptr ? spec.find_place(*place)->spot
                                                     : cell_of(std::get<Vec3>(spot))));
  };
  std::visit(Overloaded{[&](const Cue& cue) {
                          Event& event = referee_.tell(event_kind::kCue, *actor);
                          event.detail = cue.name;
                          event.attributes = cue.attributes;
                        },
                        [&](const Respawn& respawn) {
                          const Entrance& entrance = entrance_of(*name, actor->team);
                          referee_.teleport(*actor, respawn.spot
                                                        ? location_of(*respawn.spot)
                                                        : starting_point(entrance, actor->luck));
                          referee_.happen(event_kind::kRespawn, *actor);
                        },
                        [&](const SpawnItem& spawn) {
                          if (state().items.size() < WorldState::kMostItemsEver)
                            referee_.add_item(spawn.kind, location_of(spawn.spot));
                        },
                        [&](const Announce& word) {
                          referee_.announce(event_kind::kAnnounce).detail = word.text;
                        },
                        [&](const EndScene& end) {
                          referee_.end(end.reason.empty() ? "the scene was ended" : end.reason);
                        }},
             intervention);
}

void World::admit(const Arrival& arrival) {
  WorldState& state = context_.state;
  if (arrival.agent < 1 || arrival.agent > context_.spec.seats || state.is_present(arrival.agent) ||
      !state.by_name.emplace(lower(arrival.name), arrival.agent).second) {
    throw std::invalid_argument(
        fmt::format("{} cannot take seat {}", quote(arrival.name), arrival.agent));
  }
  if (arrival.agent > std::ssize(state.actors)) {
    state.actors.resize(static_cast<std::size_t>(arrival.agent));
  }
  const std::uint64_t luck = luck_of(state.seed, arrival.name);
  const Entrance& entrance = entrance_of(arrival.name, team_for_guest(luck));
  Actor& actor = state.actor(arrival.agent);
  actor = {.body = {.id = arrival.agent,
                    .name = arrival.name,
                    .location = starting_point(entrance, luck),
                    .yaw = entrance.yaw,
                    .shown = laid_over(entrance.shown, arrival.shown)},
           .speed = entrance.speed,
           .luck = luck,
           .travel = entrance.travel,
           .team = entrance.team};
  std::erase_if(actor.body.shown, names_condition);
  for (const auto& module : modules_) module->admit(referee_, actor);
  context_.happen(event_kind::kJoin, actor).attributes = actor.body.shown;
}

void World::say(const Actor& actor, const Say& say) {
  std::vector<Utterance>& speech = context_.results.speech;
  const bool again = !speech.empty() && speech.back().speech.from == actor.body.name;
  const MessageId id =
      again ? speech.back().speech.id + 1 : first_message_id(state().tick, actor.body.id);
  speech.push_back({{id, actor.body.name, say.text}});
}

void World::show(Actor& actor, const Show& show) {
  Attributes shown = laid_over(actor.body.shown, show.attributes);
  if (std::ranges::any_of(show.attributes, names_condition)) {
    context_.fail<Show>(actor, "only the world's rules set a body's condition");
  } else if (const auto error = check(shown)) {
    context_.fail<Show>(actor, error->text);
  } else if (shown != actor.body.shown) {
    actor.body.shown = std::move(shown);
    context_.happen(event_kind::kShow, actor).attributes = show.attributes;
  }
}

void World::act(const Actor& actor, const Act& act) {
  const Actor* target =
      act.target.empty() ? nullptr : context_.seen_or_fail<Act>(actor, act.target);
  if (!act.target.empty() && target == nullptr) return;
  pending_acts_.push_back({actor.body.id, target != nullptr ? target->body.id : 0, &act});
}

void World::settle_acts() {
  if (pending_acts_.empty()) return;
  std::ranges::stable_sort(pending_acts_, {},
                           [&](const PendingAct& pending) { return state().lot(pending.agent); });
  std::vector<Event>& events = context_.results.events;
  for (const PendingAct& pending : pending_acts_) {
    Actor& actor = context_.state.actor(pending.agent);
    Actor* target = pending.target == 0 ? nullptr : &context_.state.actor(pending.target);
    // The act's event comes before those that it causes, and is replaced if the act fails.
    const std::size_t act_event = events.size();
    events.push_back({.kind = std::string(event_kind::kAct),
                      .actor = actor.body.name,
                      .target = target != nullptr ? target->body.name : "",
                      .detail = pending.act->name,
                      .attributes = pending.act->attributes});
    std::string cause = actor.condition == Condition::kDead ? "you are dead" : "";
    for (const auto& module : modules_) {
      if (cause.empty()) cause = module->act(referee_, actor, *pending.act, target);
    }
    if (cause.empty()) continue;
    events[act_event] = {
        .kind = std::string(event_kind::kFailed),
        .actor = actor.body.name,
        .detail = failure_detail(Act::kSpelling.name, pending.act->name + ": " + cause)};
  }
}

bool World::permits(const Actor& actor, const Command& command) {
  std::string cause;
  if (actor.condition == Condition::kDead ||
      (actor.condition == Condition::kHeld &&
       is_one_of<Move, GoTo, Follow, PickUp, Drop, Give>(command))) {
    cause = fmt::format("you are {}", name_of(actor.condition));
  }
  for (const auto& module : modules_) {
    if (cause.empty()) cause = module->forbids(referee_, actor, command);
  }
  if (cause.empty()) return true;
  std::visit([&]<class Kind>(const Kind&) { context_.fail<Kind>(actor, cause); }, command);
  return false;
}

void World::obey(const Order& order) {
  Actor& actor = present(order.agent);
  if (!permits(actor, order.command)) return;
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
    if (pose != poses_before_[seat]) context_.results.poses.push_back(pose);
  }
}

void World::step_modules() {
  WorldState& state = context_.state;
  Results& results = context_.results;
  for (const auto& module : modules_) module->step(referee_);
  for (const auto& module : modules_) module->finish(referee_);
  scores_before_.resize(state.actors.size());
  for (std::size_t seat = 0; seat < scores_before_.size(); ++seat) {
    const Actor& actor = state.actors[seat];
    const Score score{actor.body.id, actor.score};
    if (score != scores_before_[seat]) results.scores.push_back(score);
    if (state.keeps_hash) state.hash = extend_hash(state.hash, actor.notes);
  }
  if (state.keeps_hash) state.hash = extend_hash(state.hash, state.notes);
}

void World::perceive(AgentId agent, Batch& batch, bool only_news) {
  perception_.take_news(agent, batch);
  if (!only_news) perception_.look(agent, batch);
  for (const auto& module : modules_) module->perceive(referee_, state().actor(agent), batch);
}

const Results& World::step(const Inputs& inputs) {
  WorldState& state = context_.state;
  Results& results = context_.results;
  ++state.tick;
  results.speech.clear();
  results.events.clear();
  results.poses.clear();
  results.scores.clear();
  results.cells.clear();
  context_.reaches.clear();
  context_.learned.clear();
  pending_acts_.clear();
  poses_before_.clear();
  scores_before_.clear();
  for (const Actor& actor : state.actors) {
    poses_before_.push_back(pose_of(actor));
    scores_before_.push_back({actor.body.id, actor.score});
  }

  if (state.tick == 1) {
    for (const auto& module : modules_) module->start(referee_);
  }
  for (const Arrival& arrival : inputs.arrivals) admit(arrival);
  for (const Order& order : inputs.orders) obey(order);
  items_.settle();
  settle_acts();
  for (const Intervention& intervention : inputs.interventions) intervene(intervention);
  for (const AgentId agent : inputs.departures) movement_.release(present(agent));
  movement_.step();
  if (!modules_.empty()) step_modules();
  for (const AgentId agent : inputs.departures) {
    items_.release(state.actor(agent));
    context_.happen(event_kind::kLeave, state.actor(agent));
  }
  if (!results.display.empty() || state.display != displayed_) {
    results.display = state.display.changes_since(displayed_);
    displayed_.apply(results.display, context_.spec.map->cells.size());
  }
  note_poses();
  movement_.notice_changes();
  perception_.spread();
  for (const AgentId agent : inputs.departures) {
    state.by_name.erase(lower(state.actor(agent).body.name));
    state.actor(agent) = {};
    movement_.forget(agent);
  }
  if (state.keeps_hash) results.hash = state.hash = extend_hash(state.hash, results);
  if (std::ranges::none_of(modules_, &RuleModule::keeps_score)) {
    // Only now, since the hash of every world with modules covers a newcomer's score.
    for (const Arrival& arrival : inputs.arrivals)
      std::erase(results.scores, Score{arrival.agent, 0});
  }
  return results;
}

}  // namespace hamlet
