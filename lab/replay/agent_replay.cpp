#include "lab/replay/agent_replay.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/log.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/events.h"
#include "lab/replay/model_answers.h"
#include "lab/replay/resimulator.h"

namespace hamlet::lab {
namespace {

/// A run of ticks in which one agent got batches.
struct Stay {
  AgentId seat = 0;
  std::string name;
  Tick last_tick = 0;
  Era era;
  Resumption start;
};

bool lists(const std::vector<AgentId>& agents, AgentId agent) {
  return std::ranges::find(agents, agent) != agents.end();
}

/// The agent of that name who gets the frame's batch; its seat is 0 if there is none.
Arrival receiver_in(const Frame& frame, const WorldState& before, const std::string& name) {
  Arrival found;
  if (const Actor* actor = before.find(name)) found = {actor->body.id, actor->body.name};
  for (const Arrival& arrival : frame.inputs.arrivals) {
    if (equals_any_case(arrival.name, name)) found = arrival;
  }
  return lists(frame.inputs.departures, found.agent) ? Arrival() : found;
}

/// The agent's first stay. No agent can be told of new terms, so a stay ends at a fork, and the
/// latest era that has one is chosen.
Stay find_stay(Recording& recording, const std::string& path, const std::string& name) {
  constexpr std::size_t kMostSuggested = 1000;
  Resimulator past(recording.header());
  Stay stay;
  bool found_in_era = false;
  std::vector<std::string> names;
  for (Frame frame; recording.next(frame);) {
    if (past.follow_fork()) found_in_era = false;
    if (const Arrival receiver = receiver_in(frame, past.state(), name); receiver.agent != 0) {
      if (!std::exchange(found_in_era, true)) {
        stay = {receiver.agent, receiver.name, frame.tick, past.era(), past.resumption()};
      }
      if (stay.last_tick == frame.tick - 1) ++stay.last_tick;
    }
    for (const Arrival& arrival : frame.inputs.arrivals) {
      if (names.size() < kMostSuggested) names.push_back(arrival.name);
    }
    if (const std::string difference = past.step(frame); !difference.empty()) {
      throw std::runtime_error(
          printable(fmt::format("{} cannot be served again: {}", path, difference)));
    }
    if (past.era().last_tick != 0) past.hand_out(frame, [](Batch&) {});
  }
  if (!recording.damage().empty()) log::warning("{}: {}", path, recording.damage());
  if (stay.seat == 0) {
    throw InputError(fmt::format("--as: nobody called {} plays in {}{}", quote(name),
                                 printable(path), did_you_mean(name, names)));
  }
  return stay;
}

std::vector<std::string> lines_of(const Inputs& inputs, AgentId agent) {
  std::vector<std::string> lines;
  for (const Order& order : inputs.orders) {
    if (order.agent == agent) lines.push_back(command_text(order.command));
  }
  return lines;
}

/// Holds the world to the recording, and the agent's commands against it.
class Prompter {
 public:
  Prompter(Recording& recording, const Stay& stay, const AgentReplayWatchers& watchers)
      : recording_(recording),
        seat_(stay.seat),
        watchers_(watchers),
        result_{stay.name, stay.start.world.tick + 1, stay.last_tick} {
    recording.seek(stay.start.world.tick);
  }

  AgentReplayResult& result() { return result_; }

  void replace(Inputs& inputs) {
    was_late_before_ = std::exchange(was_late_, lists(frame_.misses, seat_));
    if (!recording_.next(frame_)) throw std::runtime_error("the recording changed while in use");
    has_left_ = has_left_ || lists(inputs.departures, seat_);
    if (!has_left_) {
      if (frame_.tick > result_.first_tick && !result_.departure) compare(inputs);
      result_.served_to = frame_.tick;
    }
    inputs = frame_.inputs;
    if (has_left_) inputs.interventions.emplace_back(EndScene{"the agent left"});
  }

 private:
  void compare(const Inputs& inputs) {
    Departure departure{frame_.tick - 1, lines_of(frame_.inputs, seat_), lines_of(inputs, seat_),
                        was_late_ || was_late_before_};
    if (departure.recorded == departure.sent) return;
    result_.departure = std::move(departure);
    if (watchers_.on_departure) watchers_.on_departure(result_);
  }

  Recording& recording_;
  AgentId seat_;
  const AgentReplayWatchers& watchers_;
  AgentReplayResult result_;
  Frame frame_;
  bool was_late_ = false;
  bool was_late_before_ = false;
  bool has_left_ = false;
};

}  // namespace

AgentReplayResult replay_for_agent(const std::string& path, const std::string& name, RunPlan plan,
                                   const AgentReplayWatchers& watchers) {
  for (const Casting& casting : plan.castings) {
    if (equals_any_case(casting.name, name)) continue;
    throw InputError(
        fmt::format("--cast: only {} plays here, not {}", quote(name), quote(casting.name)));
  }
  Recording recording(path);
  Stay stay = find_stay(recording, path, name);
  Prompter prompter(recording, stay, watchers);
  stay.start.names.resize(static_cast<std::size_t>(stay.seat));
  stay.start.names.back() = stay.start.sole_agent = stay.name;
  stay.start.script = [&](Inputs& inputs) { prompter.replace(inputs); };

  std::optional<OfferedAnswers> offered;
  if (const auto calls = recorded_calls(path); !calls->empty()) {
    offered.emplace(*calls);
    log::info("with HAMLET_MODEL_ANSWERS={}, a bot needs no language model", offered->path());
  }
  if (plan.castings.empty()) plan.castings = {{stay.name, std::string(Casting::kRemote)}};
  // The ticks would go on without an agent that has dropped, so there is nothing to come back to.
  plan.grace = std::chrono::milliseconds(0);
  plan.seed = stay.era.seed;
  plan.loss = stay.era.loss;
  plan.ticks = stay.last_tick;
  plan.resumes = std::make_shared<Resumption>(std::move(stay.start));
  AgentReplayResult& result = prompter.result();
  const auto on_listening = [&](const Server& server, const Tally&) {
    if (watchers.on_listening) watchers.on_listening(server, result);
  };
  const Ending ending =
      play(load_world(recording.header().source(stay.era)), plan, {.on_listening = on_listening})
          .summary.ending;
  if (result.served_to < result.last_tick) result.failure = "the agent left";
  if (!ending.complete) result.failure = ending.reason;
  return result;
}

}  // namespace hamlet::lab
