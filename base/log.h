#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>

/// The server's log, on standard error. It wraps spdlog, whose header is slow to compile. Each
/// message comes out as one printable line.
namespace hamlet::log {

enum class Level { kDebug, kInfo, kWarning, kError };

/// Lines below this level are left out. At first it is kInfo.
void set_level(Level level);
/// Sets the level that the user asked for. Later calls of set_level do not change it.
void choose_level(Level level);
/// From now on each line is a JSON object with `time`, `level` and `message`.
void use_json();
/// Goes before each later line of the calling thread.
void set_thread_prefix(std::string prefix);
void write(Level level, const std::string& text);

template <class... Values>
void debug(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::kDebug, fmt::format(format, std::forward<Values>(values)...));
}
template <class... Values>
void info(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::kInfo, fmt::format(format, std::forward<Values>(values)...));
}
template <class... Values>
void warning(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::kWarning, fmt::format(format, std::forward<Values>(values)...));
}
template <class... Values>
void error(fmt::format_string<Values...> format, Values&&... values) {
  write(Level::kError, fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace hamlet::log
