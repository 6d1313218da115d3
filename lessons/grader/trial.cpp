#include "hamlet/lessons/grader/trial.h"

#include <algorithm>
#include <csignal>
#include <ctime>
#include <map>

#include <fmt/core.h>

#include "hamlet/lab/output/files.h"
#include "hamlet/lab/process/orphans.h"
#include "hamlet/proto/secrets.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

/// In the second half of a run's time, notes again and again whom the server is waiting for.
class Timekeeper {
 public:
  explicit Timekeeper(const Trial& trial) : trial_(trial) {}
  ~Timekeeper() {
    if (timer_) ::timer_delete(*timer_);
  }
  Timekeeper(const Timekeeper&) = delete;
  Timekeeper& operator=(const Timekeeper&) = delete;

  void start(Server& server, const Session& session) {
    constexpr int kSignal = SIGURG;  // Harmless if it comes once the server has gone.
    constexpr long kNanosecondsBetween = 37'000'000;
    server.on_signal(kSignal, [this, &session] {
      for (const Seat& seat : session.seats()) {
        if (seat.awaited || seat.join.free_running) ++waits_[seat.name];
      }
    });
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = kSignal;
    timer_t timer{};
    if (::timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
    timer_ = timer;
    const itimerspec times{{0, kNanosecondsBetween},
                           {trial_.patience.run_seconds / 2, kNanosecondsBetween}};
    ::timer_settime(timer, 0, &times, nullptr);
  }

  /// Those who were waited for far more than the quickest. A busy machine slows all alike.
  std::vector<std::string> dawdlers() {
    constexpr int kTimesSlower = 5;
    int least = waits_[trial_.players.at(0).seat];
    for (const Player& player : trial_.players) least = std::min(least, waits_[player.seat]);
    std::vector<std::string> seats;
    for (const Player& player : trial_.players) {
      if (waits_[player.seat] > kTimesSlower * (least + 1)) seats.push_back(player.seat);
    }
    return seats;
  }

 private:
  const Trial& trial_;
  std::optional<timer_t> timer_;
  std::map<std::string, int> waits_;
};

/// Stops a run in which a player leaves, floods or dawdles, or a stranger joins.
class Invigilator : public FrameSink {
 public:
  static constexpr int kMostCommands = 24;  ///< A tick, on average over the run so far.
  static constexpr int kBurst = 256;

  Invigilator(const WorldSpec& world, const Trial& trial, TrialResult& result)
      : world_(world), trial_(trial), result_(result), timekeeper_(trial) {}

  void watch(Server& server, const Session& session) {
    server_ = &server;
    timekeeper_.start(server, session);
  }

  void take(const Frame& frame) override {
    for (const Arrival& arrival : frame.inputs.arrivals) {
      const auto player = std::ranges::find_if(trial_.players, [&](const Player& candidate) {
        return equals_any_case(candidate.seat, arrival.name);
      });
      if (player != trial_.players.end()) {
        seats_[arrival.agent].name = player->seat;
      } else if (world_.find_member(arrival.name) == nullptr) {
        stop(arrival.name + " joined, who has no seat here", "Join once, as HAMLET_NAME.", {});
      }
    }
    for (const Order& order : frame.inputs.orders) {
      const auto seat = seats_.find(order.agent);
      if (seat != seats_.end() && ++seat->second.commands > kBurst + kMostCommands * frame.tick) {
        stop(seat->second.name + " floods the server with commands",
             "Send a command only when something has changed.", {seat->second.name});
      }
    }
    for (const AgentId agent : frame.inputs.departures) {
      if (!seats_.contains(agent) || !result_.fault.empty()) continue;
      // The run goes on, since the program's exit status may yet tell more.
      result_.fault = fmt::format("{} left at tick {}", seats_[agent].name, frame.tick);
      result_.tick = frame.tick;
      result_.culprits = {seats_[agent].name};
      result_.hint = "Keep answering until the server says farewell. Did the program crash?";
    }
    if (std::chrono::steady_clock::now() - start_ >
        std::chrono::seconds(trial_.patience.run_seconds)) {
      result_.timed_out = true;
      const std::vector<std::string> slow = timekeeper_.dawdlers();
      stop(fmt::format("the run took more than {} s{}", trial_.patience.run_seconds,
                       slow.empty() ? "" : ", waiting for " + join(slow, ", ")),
           "Never sleep, and answer each batch with DONE.", slow);
    }
  }

 private:
  struct Seat {
    std::string name;
    std::int64_t commands = 0;
  };

  void stop(const std::string& fault, const std::string& hint, std::vector<std::string> culprits) {
    if (!result_.fault.empty()) return;
    result_.fault = fault;
    result_.hint = hint;
    result_.culprits = std::move(culprits);
    if (server_ != nullptr) server_->stop({false, fault});
  }

  const WorldSpec& world_;
  const Trial& trial_;
  TrialResult& result_;
  Timekeeper timekeeper_;
  Server* server_ = nullptr;
  std::map<AgentId, Seat> seats_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

lab::RunPlan plan_of(const Trial& trial) {
  lab::RunPlan plan;
  plan.seed = trial.seed;
  plan.loss = trial.loss;
  plan.transport = lab::Transport::kInproc;
  plan.server = lab::lockstep_server();
  plan.server.stall_timeout = std::chrono::seconds(trial.patience.answer_seconds);
  // Nobody learns this token, so no player can control the run or observe another.
  plan.server.access.control_token = make_secret();
  plan.handles_signals = true;
  plan.record = trial.recording;
  plan.if_present = Recorder::IfPresent::kOverwrite;
  for (const Player& player : trial.players) {
    lab::write_in_place(player.log, "");
    if (player.locked) plan.server.access.seat_tokens[lower(player.seat)] = make_secret();
    // The closing remark keeps a command that ends in .asl from being taken for a file's name.
    plan.castings.push_back({player.seat, logged_command(player.command, player.log) + " # bot"});
  }
  return plan;
}

const char* hint_for(const lab::RunResult& run) {
  if (run.given_up_on) {
    return run.summary.ticks == 0
               ? "Connect to HAMLET_URL, and join with the name in HAMLET_NAME."
               : "think() must return, so look for an endless loop. A raw bot must send DONE.";
  }
  if (run.failed_program && run.failed_program->left_early) {
    return "It ended without playing. Does it call bot_main, or join at HAMLET_URL?";
  }
  if (run.failed_program && run.failed_program->fatal_signal == SIGXFSZ) {
    return "It may print or write at most 16 MiB to a file.";
  }
  return "Its last words, if it had any, are below. Does it run by itself?";
}

void explain_failure(const lab::RunResult& run, const Trial& trial, TrialResult& result) {
  result.fault = lab::without_process_id(run.summary.ending.reason);
  result.hint = hint_for(run);
  result.timed_out = run.given_up_on.has_value();
  result.culprits = run.given_up_on.value_or(std::vector<std::string>());
  if (run.failed_program) result.culprits.push_back(run.failed_program->seat);
  std::erase_if(result.culprits, [&](const std::string& seat) {
    return std::ranges::find(trial.players, seat, &Player::seat) == trial.players.end();
  });
}

}  // namespace

TrialResult hold_trial(const lab::Production& production, const Trial& trial,
                       std::vector<FrameSink*> sinks) {
  TrialResult result;
  Invigilator invigilator(production.spec, trial, result);
  lab::RunWatchers watchers;
  watchers.sinks = std::move(sinks);
  watchers.sinks.push_back(&invigilator);
  const lab::OrphanReaper reaper;
  const Session* session = nullptr;
  lab::RunPlan plan = plan_of(trial);
  plan.prologue = [&](const Session& begun) { session = &begun; };
  watchers.on_listening = [&](Server& server) { invigilator.watch(server, *session); };
  const lab::RunResult run = lab::play(production, plan, watchers);
  result.summary = run.summary;
  const Ending& ending = result.summary.ending;
  if (ending.reason == lab::kInterrupted) throw std::runtime_error(lab::kInterrupted);
  if (!ending.complete && ending.reason != result.fault) explain_failure(run, trial, result);
  if (result.tick == 0) result.tick = result.summary.ticks;
  return result;
}

}  // namespace hamlet::course
