#include "hamlet/cli/watching.h"

#include <chrono>
#include <cstdio>

#include <fmt/core.h>

#include "hamlet/lab/process/interruption.h"
#include "hamlet/lab/replay/viewing.h"
#include "hamlet/lab/run/json.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/server/log.h"

namespace hamlet::cli {

void pace_if_watched(const Subcommand& command, lab::RunPlan& plan) {
  if (plan.watched && !command.was_given("--speed")) plan.server.clock.speed = 1;
}

void tell_where_to_watch(const std::string& url, bool json) {
  if (json) return log::info("watch at {}", url);
  fmt::print("Watch at {}\n", url);
  std::fflush(stdout);
}

int watch_recording(const std::string& path, const ServerOptions& options, std::optional<Tick> tick,
                    bool json) {
  // Before the server's threads start, so that every signal comes to this one.
  lab::Interruption interruption;
  const lab::Screening screening(path, options);
  if (tick > screening.last_tick()) {
    throw InputError(fmt::format("--tick: the recording ends at tick {}", screening.last_tick()));
  }
  tell_where_to_watch(fmt::format("http://{}:{}/{}", local_host(options.listen), screening.port(),
                                  tick ? fmt::format("#tick={}", *tick) : ""),
                      json);
  if (json) fmt::print("{}\n", lab::ports_json({{"web", screening.port()}}));
  std::fflush(stdout);
  log::info("Ctrl-C ends it");
  while (!interruption.came(std::chrono::hours(1))) {
  }
  return kSuccess;
}

}  // namespace hamlet::cli
