#include "hamlet/server/log.h"

#include <array>

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "hamlet/proto/text.h"

namespace hamlet::log {
namespace {

spdlog::level::level_enum native(Level level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err};
  return kLevels[static_cast<std::size_t>(level)];
}

struct Log {
  Log() { lines->set_pattern("%T %^%l%$: %v"); }

  std::shared_ptr<spdlog::logger> lines = spdlog::stderr_color_mt("hamlet");
  bool level_chosen = false;
  bool json = false;
};

Log& the_log() {
  static Log log;
  return log;
}

/// Of printable text, which holds no control character.
std::string json_escaped(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

void set_level(Level level) {
  if (!the_log().level_chosen) the_log().lines->set_level(native(level));
}

void choose_level(Level level) {
  the_log().lines->set_level(native(level));
  the_log().level_chosen = true;
}

void use_json() {
  the_log().lines->set_pattern(R"({"time":"%Y-%m-%dT%T.%e%z","level":"%l","message":"%v"})");
  the_log().json = true;
}

void write(Level level, const std::string& text) {
  const Log& log = the_log();
  if (!log.lines->should_log(native(level))) return;
  log.lines->log(native(level), log.json ? json_escaped(printable(text)) : printable(text));
}

}  // namespace hamlet::log
