#pragma once

// All that a bot needs.

#include <functional>
#include <string>

#include "hamlet/client/bot.h"
#include "hamlet/client/driver.h"

namespace hamlet {

struct RunOptions {
  std::string url = "gamebots://127.0.0.1:3000";  ///< Or `grpc://host:port`.
  std::string name;                               ///< Empty asks the server to choose one.
  Attributes shown;                               ///< Such as `gender`.
  DriverOptions driver;
  /// Gets what the server objects to. Without it, that goes to standard error.
  std::function<void(const Error&)> on_error;
};

/// Joins, and plays until the server says farewell. Returns its reason.
/// Throws ConnectionError, InputError for a bad URL, or whatever the bot throws.
std::string run_bot(Bot& bot, const RunOptions& options = {});

/// A whole `main`. It takes `--connect URL`, `--name NAME` and `--loss SPEC`; the variables
/// HAMLET_URL and HAMLET_NAME stand in for the first two. Returns the exit status.
int bot_main(Bot& bot, int argc, char** argv, RunOptions options = {});

}  // namespace hamlet
