#include "teach/grader/trial.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <list>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include "base/jobs/worker_pool.h"
#include "base/output/bounded_log.h"
#include "hamlet/proto/text.h"
#include "proto/protocol_error.h"
#include "teach/grader/trial_monitor.h"

namespace hamlet::course {
namespace {

Descriptor open_log(const fs::path& path) {
  const std::string failure = "cannot write " + printable(path.string());
  return Descriptor(
      or_throw(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), failure));
}

/// What ties one player's program to the trial.
class PlayerRun : public FrameSink {
 public:
  PlayerRun(const Player& player, const fs::path& log)
      : player_(player), log_(open_log(log), sandbox::kMostOutputBytes) {}

  const std::string& seat() const { return player_.seat; }

  SeatChannel channel() const { return {seat(), channel_[0].get()}; }

  std::unique_ptr<Child> start(const sandbox::Sandbox& sandbox) const {
    sandbox::Program program = player_.program;
    program.environment.insert(program.environment.end(),
                               {"HAMLET_NAME=" + seat(), "HAMLET_TOKEN=", "HAMLET_CONTROL_TOKEN=",
                                "HAMLET_WATCH_TOKEN=", "HAMLET_MODEL_KEY="});
    return sandbox.start(
        program, {.output = log_.input(), .report = report_.get(), .seat = channel_[1].get()});
  }

  void take(const Frame& frame) override { lengths_.try_emplace(log_.bytes_so_far(), frame.tick); }

  const LogLengths& log_lengths() const { return lengths_; }

  /// Once the run is over.
  sandbox::Report finish() {
    log_.finish();
    sandbox::Report report = sandbox::read_report(report_.get());
    if (!report.failure.empty()) throw TaskAbandoned("the sandbox failed: " + report.failure);
    const auto of = [](std::uint64_t bytes, const char* what) {
      return fmt::format("{} MiB {}", bytes / sandbox::kMebibyte, what);
    };
    if (log_.overflowed()) report.exceeded_limit = of(sandbox::kMostOutputBytes, "of output");
    if (WIFSIGNALED(report.wait_status) && WTERMSIG(report.wait_status) == SIGXFSZ) {
      report.exceeded_limit = of(sandbox::kMostFileBytes, "in one file");
    }
    return report;
  }

 private:
  const Player& player_;
  BoundedLog log_;
  LogLengths lengths_;
  Descriptor report_ = sandbox::open_memory_file();
  std::array<Descriptor, 2> channel_ = DescriptorChannel::open();
};

lab::RunPlan plan_of(const Trial& trial) {
  lab::RunPlan plan;
  plan.seed = trial.seed;
  plan.loss = trial.loss;
  plan.transport = lab::Transport::kInproc;
  plan.server = lab::lockstep_server();
  plan.server.stall_timeout = std::chrono::seconds(trial.time_limits.answer_seconds);
  plan.handles_signals = true;
  plan.record = trial.recording();
  plan.if_present = Recorder::IfPresent::kOverwrite;
  return plan;
}

void open_seats(const Trial& trial, const RemoteSeats& remote, lab::RunPlan& plan) {
  plan.handles_signals = false;
  plan.grace = std::chrono::milliseconds(0);
  plan.server.hosted = remote.hosted;
  plan.server.runs_deserted = true;
  plan.server.idle_timeout = std::chrono::minutes(1);
  for (const Player& player : trial.players) {
    plan.castings.push_back({player.seat, std::string(lab::Casting::kRemote)});
  }
  plan.server.prepare_join = [&remote](Join& join, const Session& session) {
    const std::vector<std::string> free = session.absent_names();
    if (free.empty() || session.has_begun()) {
      throw ProtocolError(error_code::kDenied, "this run has all its bots; start yours again");
    }
    if (free.size() == 1) remote.on_full();
    join.name = free[0];
    join.session = join.secret = "";
  };
}

void blame_stall(const lab::RunResult& run, TrialResult& result) {
  result.fault = run.summary.ending.reason;
  result.hint = run.summary.ticks == 0
                    ? "Connect to HAMLET_URL, and join with the name in HAMLET_NAME."
                    : "think() must return, so look for an endless loop. A raw bot must send DONE.";
  result.timed_out = true;
  result.culprits = *run.given_up_on;
}

void blame_ending(const lab::RunResult& run, const sandbox::Report& report, TrialResult& result) {
  const std::string& seat = run.failed_program->seat;
  result.fault = fmt::format("{}'s program {}{}", seat, describe_ending(report.wait_status),
                             run.summary.ticks == 0 ? " before the first tick" : "");
  result.hint = report.wait_status == 0 ? "It ended without playing. Does it call bot_main (in "
                                          "JavaScript, botMain), or join at HAMLET_URL?"
                                        : "Its last words, if it had any, are below.";
  if (result.culprits.empty()) result.culprits = {seat};
}

void blame_excess(const std::string& seat, const std::string& limit, TrialResult& result) {
  result.fault = fmt::format("{}'s program exceeded its limit of {}", seat, limit);
  result.hint = fmt::format("It may have at most {}.", limit);
}

}  // namespace

TrialResult run_trial(const lab::LoadedWorld& loaded, const Trial& trial,
                      const sandbox::Sandbox& sandbox, std::vector<FrameSink*> sinks) {
  TrialResult result;
  TrialMonitor monitor(trial, result);
  lab::RunPlan plan = plan_of(trial);
  std::list<PlayerRun> players;
  if (trial.remote) {
    open_seats(trial, *trial.remote, plan);
  } else {
    for (const Player& player : trial.players) {
      PlayerRun& run = players.emplace_back(player, trial.log_of(player));
      plan.server.seat_channels.push_back(run.channel());
      plan.castings.push_back({player.seat});
      sinks.push_back(&run);
    }
    plan.start_program = [&](const lab::Casting& casting) {
      return std::ranges::find(players, casting.name, &PlayerRun::seat)->start(sandbox);
    };
  }
  const Session* session = nullptr;
  plan.prologue = [&](const Session& begun) { session = &begun; };
  sinks.push_back(&monitor);
  const lab::RunResult run = lab::play(
      loaded, plan, {.sinks = std::move(sinks), .on_listening = [&](Server& server, const Tally&) {
                       monitor.watch(server, *session);
                       if (trial.remote) trial.remote->on_open(server.runner().handle());
                     }});
  if (!run.recording_failure.empty()) throw std::runtime_error(run.recording_failure);
  result.summary = run.summary;
  const Ending& ending = result.summary.ending;
  if (ending.reason == lab::kInterrupted) throw TaskAbandoned(lab::kInterrupted);
  if (trial.remote && result.summary.ticks == 0) throw TaskAbandoned(ending.reason);

  if (run.given_up_on && result.culprits.empty()) blame_stall(run, result);
  for (PlayerRun& player : players) {
    const sandbox::Report report = player.finish();
    std::ranges::move(read_prints(trial.log_of({player.seat()}), player.seat(),
                                  player.log_lengths(), result.summary.ticks),
                      std::back_inserter(result.prints));
    // One that did not report may have connected.
    result.anyone_connected = result.anyone_connected || report.connected || !report.is_final;
    if (run.failed_program && run.failed_program->seat == player.seat()) {
      if (!report.is_final) throw TaskAbandoned("the sandbox of " + ending.reason);
      // The first fault stands, though its program's exit may tell more of it.
      if (!result.culprits.empty() && !is_listed(result.culprits, player.seat())) continue;
      blame_ending(run, report, result);
      if (!report.exceeded_limit.empty())
        blame_excess(player.seat(), report.exceeded_limit, result);
    }
  }
  if (!ending.complete && result.fault.empty()) throw WorldError(ending.reason);
  if (result.tick == 0) result.tick = result.summary.ticks;
  // The world runs on while a program that has left prints why.
  for (Print& print : result.prints) {
    if (is_listed(result.culprits, print.seat)) print.tick = std::min(print.tick, result.tick);
  }
  return result;
}

std::string log_tail(const fs::path& log, std::size_t most_lines) {
  constexpr std::streamoff kBytesInALine = 190;
  const std::streamoff most_bytes = kBytesInALine * static_cast<std::streamoff>(most_lines);
  std::ifstream in(log, std::ios::binary | std::ios::ate);
  in.seekg(std::max<std::streamoff>(0, static_cast<std::streamoff>(in.tellg()) - most_bytes));
  const std::string bytes(std::istreambuf_iterator<char>(in), {});
  const auto lines = split_lines(trim(bytes));
  std::string tail;
  for (std::size_t i = lines.size() - std::min(most_lines, lines.size()); i < lines.size(); ++i) {
    if (!lines[i].empty()) tail += "\n      | " + printable(lines[i]);
  }
  return tail;
}

}  // namespace hamlet::course
