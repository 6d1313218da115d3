#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/session/tally.h"
#include "lab/run/loaded_world.h"
#include "lab/run/plan.h"
#include "lab/run/seat_programs.h"
#include "server/host/server.h"

namespace hamlet::lab {

struct RunResult;

struct RunWatchers {
  std::vector<FrameSink*> sinks;
  /// Before the first tick and on the server's thread, if the run has a server. The tally is the
  /// run's own, and goes on counting.
  std::function<void(Server&, const Tally&)> on_listening;
  /// With this, a watched run that has had a page keeps its viewer up after its end, until a stop
  /// signal comes. It is called at that end, once the recording is whole.
  std::function<void(const RunResult&)> on_staying_up;
};

struct RunResult {
  Summary summary;
  std::string recording;          ///< The path that was taken.
  std::string recording_failure;  ///< Why it is not whole, if it is not.
  /// The program that cut the run short, if one did.
  std::optional<FailedProgram> failed_program;
  /// The seats that the run was waiting for, if the stall timeout cut it short.
  std::optional<std::vector<std::string>> given_up_on;
};

/// The reason of a run that a signal cut short.
inline constexpr const char* kInterrupted = "interrupted";

/// A run's reason for ending, so that the same failure reads the same each time.
std::string without_process_id(std::string reason);

/// Plays one session to its end, and leaves no process behind. A run that fails has a summary
/// that says why. Throws InputError for a bad plan, std::runtime_error if it cannot start.
RunResult play(const LoadedWorld& loaded, const RunPlan& plan, const RunWatchers& watchers = {});

}  // namespace hamlet::lab
