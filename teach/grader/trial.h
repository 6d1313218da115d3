#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lab/run/run.h"
#include "teach/grader/prints.h"
#include "teach/grader/program.h"

namespace hamlet::course {

/// Wall time only ever ends a run; it earns and costs no points.
struct TimeLimits {
  int answer_seconds = 10;  ///< For joining, and for each tick.
  int run_seconds = 120;
};

struct Player {
  std::string seat;
  sandbox::Program program;
};

/// For players whose programs run on their own machines, and join through a host.
struct RemoteSeats {
  HostedSession hosted;
  /// On the trial's thread, once they may join.
  std::function<void(const SessionHandle&)> on_open;
  /// On the trial's thread, as the last seat is given out.
  std::function<void()> on_full;
};

/// One run in lockstep, with programs that cannot be trusted to behave. Its server opens no port:
/// each program reaches its own seat, and nothing else can.
struct Trial {
  std::uint64_t seed = 1;
  LossRates loss;
  std::vector<Player> players;
  std::string stem;  ///< How the paths of its files begin. The caller has claimed them.
  TimeLimits time_limits;
  std::optional<RemoteSeats> remote;  ///< With it, no player's program is started.

  fs::path recording() const { return stem + ".hamlet"; }
  fs::path log_of(const Player& player) const { return stem + '-' + player.seat + ".log"; }
};

struct TrialResult {
  Summary summary;
  std::string fault;  ///< Why the run does not count, if it does not.
  std::string hint;
  Tick tick = 0;                      ///< When the fault came.
  std::vector<std::string> culprits;  ///< The players whose fault it is.
  bool timed_out = false;
  bool anyone_connected = false;
  std::vector<Print> prints;  ///< Seat after seat.
};

/// The world itself ended a run, as at an error in one of its scripts. Playing again will not help.
class WorldError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Leaves no process behind. If a signal or a sandbox's failure stops the run, it throws
/// TaskAbandoned; if the world does, WorldError; if its files cannot be written,
/// std::runtime_error.
TrialResult run_trial(const lab::LoadedWorld& loaded, const Trial& trial,
                      const sandbox::Sandbox& sandbox, std::vector<FrameSink*> sinks = {});

/// The last lines of a log, printable and indented.
std::string log_tail(const fs::path& log, std::size_t most_lines = 8);

}  // namespace hamlet::course
