#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/lab/run/production.h"
#include "hamlet/server/net/server.h"
#include "hamlet/server/record/recorder.h"
#include "hamlet/server/session/tally.h"
#include "hamlet/server/web/live.h"

namespace hamlet::lab {

enum class Transport { kText, kGrpc, kInproc };

/// Hands a seat to the user. A name outside the cast is a guest whom the first tick waits for.
struct Casting {
  static constexpr std::string_view kRemote = "remote";

  std::string name;
  std::string command;  ///< For `sh -c`, or kRemote to leave the seat open.
};

struct RunPlan {
  std::uint64_t seed = 1;
  std::optional<Tick> ticks;  ///< Replaces the world's own limit.
  LossRates loss;
  std::vector<std::string> without;
  std::vector<Casting> castings;

  bool starts_cast = true;  ///< False only serves.
  Transport transport = Transport::kText;
  std::string world;    ///< As the user named it, for the cast's own processes.
  std::string program;  ///< The `hamlet` that those run, if it is not this program.

  ServerOptions server;
  /// Whether guests must be able to join, though the cast needs no network.
  bool listens = false;
  /// How long a dropped agent's seat is held. By default, only if agents may be remote.
  std::optional<std::chrono::milliseconds> grace;
  /// Whether someone means to watch. A server that is open to guests has a viewer in any case.
  bool watched = false;
  /// Whether SIGINT, SIGTERM and SIGHUP end the run in good order.
  bool handles_signals = false;

  std::string record;  ///< Empty records nothing.
  Recorder::IfPresent if_present = Recorder::IfPresent::kRefuse;

  // To go on from a recording.
  std::shared_ptr<const Resumption> resumes;
  std::vector<Era> past;
  /// Runs once the sinks are watching, before any seat is filled.
  std::function<void(Session&)> prologue;
};

struct RunWatchers {
  std::vector<FrameSink*> sinks;
  /// Further pages for the web port, if the run has one.
  std::vector<web::LiveRoute> routes;
  /// Before the first tick, if the run has a server.
  std::function<void(const Server&)> on_listening;
};

struct RunResult {
  Summary summary;
  std::string recording;          ///< The path that was taken.
  std::string recording_failure;  ///< Why it is not whole, if it is not.
};

/// The reason of a run that a signal cut short.
inline constexpr const char* kInterrupted = "interrupted";

/// Throws InputError if the plan does not fit the world.
void check_plan(const Production& production, const RunPlan& plan);

/// Plays one session to its end, and leaves no process behind. A run that fails has a summary
/// that says why. Throws InputError for a bad plan, std::runtime_error if it cannot start.
RunResult play(const Production& production, const RunPlan& plan, const RunWatchers& watchers = {});

}  // namespace hamlet::lab
