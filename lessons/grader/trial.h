#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "hamlet/lab/run/run.h"
#include "hamlet/lessons/grader/program.h"

namespace hamlet::course {

/// Wall time only ever ends a run; it earns and costs no points.
struct Patience {
  int answer_seconds = 10;  ///< For joining, and for each tick.
  int run_seconds = 120;
};

struct Player {
  std::string seat;
  Arguments command;
  fs::path log;
  bool locked = false;  ///< The seat needs a token, which only its program is given.
};

/// One run in lockstep, with programs that cannot be trusted to behave.
struct Trial {
  std::uint64_t seed = 1;
  LossRates loss;
  std::vector<Player> players;
  fs::path recording;
  Patience patience;
};

struct TrialResult {
  Summary summary;
  std::string fault;  ///< Why the run does not count, if it does not.
  std::string hint;
  Tick tick = 0;                      ///< When the fault came.
  std::vector<std::string> culprits;  ///< The players whose fault it is.
  bool timed_out = false;
};

/// Leaves no process behind. Throws std::runtime_error if a signal stops it.
TrialResult hold_trial(const lab::Production& production, const Trial& trial,
                       std::vector<FrameSink*> sinks = {});

}  // namespace hamlet::course
