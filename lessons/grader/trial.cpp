#include "hamlet/lessons/grader/trial.h"

#include <algorithm>
#include <map>
#include <random>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

/// Stops a run in which a player leaves, floods or dawdles, or a stranger joins.
class Invigilator : public FrameSink {
 public:
  static constexpr int kMostCommands = 24;  ///< A tick, on average over the run so far.
  static constexpr int kBurst = 256;

  Invigilator(const WorldSpec& world, const Trial& trial, TrialResult& result)
      : world_(world), trial_(trial), result_(result) {}

  void watch(Server& server) { server_ = &server; }

  void take(const Frame& frame) override {
    for (const Arrival& arrival : frame.inputs.arrivals) {
      const auto player = std::ranges::find_if(trial_.players, [&](const Player& candidate) {
        return equals_any_case(candidate.seat, arrival.name);
      });
      if (player != trial_.players.end()) {
        seats_[arrival.agent].name = player->seat;
      } else if (world_.find_member(arrival.name) == nullptr) {
        stop(arrival.name + " joined, who has no seat here", "Join once, as HAMLET_NAME.");
      }
    }
    for (const Order& order : frame.inputs.orders) {
      const auto seat = seats_.find(order.agent);
      if (seat != seats_.end() && ++seat->second.commands > kBurst + kMostCommands * frame.tick) {
        stop(seat->second.name + " floods the server with commands",
             "Send a command only when something has changed.");
      }
    }
    for (const AgentId agent : frame.inputs.departures) {
      if (!seats_.contains(agent) || !result_.fault.empty()) continue;
      // The run goes on, since the program's exit status may yet tell more.
      result_.fault = fmt::format("{} left at tick {}", seats_[agent].name, frame.tick);
      result_.hint = "Keep answering until the server says farewell. Did the program crash?";
    }
    if (std::chrono::steady_clock::now() - start_ >
        std::chrono::seconds(trial_.patience.run_seconds)) {
      result_.timed_out = true;
      stop(fmt::format("the run took more than {} s", trial_.patience.run_seconds),
           "Never sleep, and answer each batch with DONE.");
    }
  }

 private:
  struct Seat {
    std::string name;
    std::int64_t commands = 0;
  };

  void stop(const std::string& fault, const std::string& hint) {
    if (!result_.fault.empty()) return;
    result_.fault = fault;
    result_.hint = hint;
    if (server_ != nullptr) server_->stop({false, fault});
  }

  const WorldSpec& world_;
  const Trial& trial_;
  TrialResult& result_;
  Server* server_ = nullptr;
  std::map<AgentId, Seat> seats_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

lab::RunPlan plan_of(const Trial& trial) {
  lab::RunPlan plan;
  plan.seed = trial.seed;
  plan.loss = trial.loss;
  plan.transport = lab::Transport::kInproc;
  plan.server = {.port = 0, .clock = {ClockOptions::kMaxSpeed, std::nullopt}};
  plan.server.stall_timeout = std::chrono::seconds(trial.patience.answer_seconds);
  // Nobody learns this token, so no player can use the control port.
  std::random_device entropy;
  plan.server.access.control_token =
      fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
  plan.handles_signals = true;
  plan.record = trial.recording;
  plan.if_present = Recorder::IfPresent::kOverwrite;
  for (const Player& player : trial.players) {
    write_file(player.log, "");
    // The closing remark keeps a command that ends in .asl from being taken for a file's name.
    plan.castings.push_back({player.seat, logged_command(player.command, player.log) + " # bot"});
  }
  return plan;
}

void explain_failure(TrialResult& result) {
  result.fault = result.summary.ending.reason;
  result.timed_out = result.fault.starts_with("gave up");
  if (!result.timed_out) {
    result.hint = "Its last words, if it had any, are below. Does it run by itself?";
  } else if (result.summary.ticks == 0) {
    result.hint = "Connect to HAMLET_URL, and join with the name in HAMLET_NAME.";
  } else {
    result.hint = "think() must return, so look for an endless loop. A raw bot must send DONE.";
  }
}

}  // namespace

TrialResult hold_trial(const lab::Production& production, const Trial& trial,
                       std::vector<FrameSink*> sinks) {
  TrialResult result;
  Invigilator invigilator(production.spec, trial, result);
  lab::RunWatchers watchers;
  watchers.sinks = std::move(sinks);
  watchers.sinks.push_back(&invigilator);
  const OrphanReaper reaper;
  // Watchers are shown the server as const; stop() is its one call that is safe from anywhere.
  watchers.on_listening = [&](const Server& server) {
    invigilator.watch(const_cast<Server&>(server));
  };
  result.summary = lab::play(production, plan_of(trial), watchers).summary;
  const Ending& ending = result.summary.ending;
  if (ending.reason == lab::kInterrupted) throw std::runtime_error(lab::kInterrupted);
  if (!ending.complete && ending.reason != result.fault) explain_failure(result);
  std::string words = result.fault;
  std::ranges::replace_if(words, [](char c) { return c == ',' || c == '\''; }, ' ');
  for (const std::string_view word : split(words, ' ')) {
    const auto player = std::ranges::find(trial.players, word, &Player::seat);
    if (player != trial.players.end()) result.culprits.push_back(player->seat);
  }
  return result;
}

}  // namespace hamlet::course
