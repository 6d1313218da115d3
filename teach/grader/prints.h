#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "hamlet/proto/space.h"

namespace hamlet::course {

/// A line that a program printed while it thought about that tick.
struct Print {
  Tick tick = 0;
  std::string seat;
  std::string text;
};

/// By a log's length, the first tick at whose end it was that long.
using LogLengths = std::map<std::uint64_t, Tick>;

/// The first 1,000 lines of the log and its last 100, each cut to 300 bytes.
std::vector<Print> read_prints(const std::filesystem::path& log, const std::string& seat,
                               const LogLengths& lengths, Tick last_tick);

}  // namespace hamlet::course
