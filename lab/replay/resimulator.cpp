#include "lab/replay/resimulator.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "lab/replay/events.h"

namespace hamlet::lab {
namespace {

const Entrance& entrance_of(const WorldSpec& spec, const std::string& name) {
  const CastMember* member = spec.find_member(name);
  return member != nullptr ? member->entrance : spec.guests;
}

std::vector<std::string> rule_module_names(const WorldSpec& spec) {
  std::vector<std::string> names;
  if (const Setting* rules = spec.rules.find("rules")) {
    for (const Setting& module : rules->children) names.push_back(module.key);
  }
  return names;
}

/// What differs that the state so far was built on, or nothing.
std::string misfit(const WorldSpec& before, const WorldSpec& after, const WorldState& state) {
  if (!std::ranges::equal(before.doors, after.doors, [](const Door& a, const Door& b) {
        return a.name == b.name && a.cells == b.cells;
      })) {
    return "where the doors are";
  }
  if (*before.map != *after.map) return "the map";
  if (before.places != after.places) return "the places";
  if (before.items != after.items) return "the items";
  if (before.cast_names() != after.cast_names()) return "who is in the cast";
  if (before.team_names() != after.team_names()) return "the teams";
  if (rule_module_names(before) != rule_module_names(after)) return "which rule modules run";
  if (std::ssize(state.actors) > after.seats) return "the number of seats to so few";
  for (const Actor& actor : state.actors) {
    if (!actor.present()) continue;
    const Entrance& was = entrance_of(before, actor.body.name);
    const Entrance& is = entrance_of(after, actor.body.name);
    if (was.starts != is.starts || was.yaw != is.yaw || was.shown != is.shown ||
        was.travel != is.travel || was.team != is.team) {
      return fmt::format("how {} entered the world", actor.body.name);
    }
  }
  return {};
}

WorldState carried_over(WorldState state, const WorldSpec& before, const WorldSpec& after,
                        std::uint64_t seed) {
  if (const std::string what = misfit(before, after, state); !what.empty()) {
    throw InputError(
        fmt::format("after tick {} it is too late to change {}; fork at tick 0", state.tick, what));
  }
  state.seed = seed;
  for (Actor& actor : state.actors) {
    if (!actor.present()) continue;
    actor.luck = luck_of(seed, actor.body.name);
    const std::int32_t speed = entrance_of(after, actor.body.name).speed;
    // Otherwise it keeps whatever speed a rule module gave it.
    if (speed != entrance_of(before, actor.body.name).speed) actor.speed = speed;
  }
  return state;
}

/// Older recordings give newcomers a score in worlds that keep none. The hash covers it either way.
Results without_scores(Results results) {
  results.scores.clear();
  return results;
}

std::size_t hearers_in(const Results& results) {
  std::size_t hearers = 0;
  for (const Utterance& said : results.speech) hearers += said.heard_by.size();
  return hearers;
}

std::string first_or_nothing(const std::vector<std::string>& rows) {
  return rows.empty() ? "nothing" : rows.front();
}

}  // namespace

std::optional<WorldSpec> recorded_spec(const RecordingHeader& header) {
  try {
    WorldSource source = header.source();
    return load_world_spec(source);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Resimulator::Resimulator(const RecordingHeader& header) : header_(header) {
  enter(header.era_at(1));
}

void Resimulator::enter(const Era& era) {
  WorldSource source = header_.source(era);
  auto spec = std::make_unique<WorldSpec>(load_world_spec(source));
  spec->rules_version = header_.rules_version;
  const bool has_begun = simulation_ && state().tick > 0;
  SimulationState start = has_begun
                              ? SimulationState{carried_over(state(), *spec_, *spec, era.seed),
                                                simulation_->network().state()}
                              : SimulationState{initial_state(*spec, era.seed)};
  const DirectorState directed = has_begun ? director_->saved() : DirectorState();
  simulation_.reset();
  spec_ = std::move(spec);
  simulation_.emplace(*spec_, era.loss, std::move(start));
  director_.emplace(*spec_, era.seed, directed);
  era_ = era;
}

bool Resimulator::follow_fork() {
  if (era_.last_tick == 0 || state().tick < era_.last_tick) return false;
  enter(header_.era_at(state().tick + 1));
  return true;
}

Resumption Resimulator::resumption(std::uint64_t seed) const {
  Resumption start = resumption();
  start.world = state().tick == 0 ? initial_state(*spec_, seed)
                                  : carried_over(std::move(start.world), *spec_, *spec_, seed);
  return start;
}

Welcome Resimulator::welcome(AgentId agent, const std::string& name) const {
  return {.id = agent,
          .name = name,
          .world = spec_->name,
          .seed = agent_seed(*spec_, era_.seed, name),
          .loss = era_.loss,
          .map = spec_->map,
          .places = spec_->places};
}

std::string Resimulator::difference(const Frame& frame, const Results& results) const {
  const RowDifference rows =
      compare_events({.results = frame.results}, seat_names_, {.results = results}, seat_names_);
  if (rows.empty()) return "the hash differs";
  return fmt::format("the recording has {} where the rules give {}",
                     first_or_nothing(rows.only_first), first_or_nothing(rows.only_second));
}

/// A few bytes of inputs can have a crowd say lines that all of it hears, and the list of hearers
/// would fill the memory. So many lines are first tried a share at a time, on copies of the world.
bool Resimulator::is_heard_far_more_than_recorded(const Frame& frame) const {
  constexpr std::size_t kMostHearersAtOnce = std::size_t{8} << 20U;
  const std::vector<Order>& orders = frame.inputs.orders;
  const auto is_speech = [](const Order& order) {
    return std::holds_alternative<Say>(order.command);
  };
  const auto lines = static_cast<std::size_t>(std::ranges::count_if(orders, is_speech));
  const std::size_t crowd = state().by_name.size() + frame.inputs.arrivals.size();
  const std::size_t recorded = hearers_in(frame.results);
  if (lines * crowd <= recorded + kMostHearersAtOnce) return false;
  const std::size_t share = std::max<std::size_t>(kMostHearersAtOnce / crowd, 1);
  std::size_t heard = 0;
  for (std::size_t first = 0; first < lines; first += share) {
    Inputs inputs = frame.inputs;
    std::size_t line = 0;
    std::erase_if(inputs.orders, [&](const Order& order) {
      return is_speech(order) && line++ / share != first / share;
    });
    heard += hearers_in(World(*spec_, state()).step(inputs));
    if (heard > recorded + kMostHearersAtOnce) return true;
  }
  return false;
}

std::string Resimulator::step(const Frame& frame) {
  follow_fork();
  seat_names_.update(frame);
  std::vector<Intervention> unused;
  director_->direct(last_frame_, state(), unused);
  last_frame_ = frame;
  std::string fault;
  try {
    if (is_heard_far_more_than_recorded(frame)) {
      return fmt::format("at tick {}, the rules give its speech far more hearers than it has",
                         frame.tick);
    }
    const Results& results = simulation_->step(frame.inputs);
    if (results == frame.results || results == without_scores(frame.results)) return {};
    fault = difference(frame, results);
  } catch (const std::invalid_argument& error) {
    fault = error.what();
  }
  if (header_.rules_version > kRulesVersion) {
    fault +=
        fmt::format(" (it was recorded under version {} of the rules, and these are version {})",
                    header_.rules_version, kRulesVersion);
  }
  return fmt::format("at tick {}, {}", frame.tick, fault);
}

}  // namespace hamlet::lab
