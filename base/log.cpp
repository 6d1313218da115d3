#include "base/log.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <optional>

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

/// Clients cause most lines, and a flood of them must not fill the disk.
class LogRateLimit {
 public:
  explicit LogRateLimit(int burst) : burst_(burst) {}

  /// How many lines were left out since the last one written, or nothing if this one is left out
  /// too.
  std::optional<std::int64_t> take() {
    constexpr std::chrono::milliseconds kPerLine{100};
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (replenished_at_ > now + burst_ * kPerLine) {
      ++left_out_;
      return std::nullopt;
    }
    replenished_at_ = std::max(replenished_at_, now) + kPerLine;
    return std::exchange(left_out_, 0);
  }

 private:
  int burst_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point replenished_at_;
  std::int64_t left_out_ = 0;
};

thread_local std::string thread_prefix;

struct Log {
  Log() { lines->set_pattern("%T %^%l%$: %v"); }

  std::shared_ptr<spdlog::logger> lines = spdlog::stderr_color_mt("hamlet");
  LogRateLimit warnings{500};
  LogRateLimit infos{20'000};  ///< Enough for ten thousand agents to join and leave.
  bool level_chosen = false;
  bool json = false;
};

Log& the_log() {
  // Never destroyed, since gRPC's threads may log while the program ends.
  static Log& log = *new Log;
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

void set_thread_prefix(std::string prefix) { thread_prefix = std::move(prefix); }

void write(Level level, const std::string& text) {
  Log& log = the_log();
  if (!log.lines->should_log(native(level))) return;
  std::string line = thread_prefix + printable(text);
  if (const bool warns = level == Level::kWarning; warns || level == Level::kInfo) {
    const auto left_out = (warns ? log.warnings : log.infos).take();
    if (!left_out) return;
    if (*left_out > 0) {
      line += fmt::format(" ({} {} before this were left out)", *left_out,
                          warns ? "warnings" : "lines");
    }
  }
  log.lines->log(native(level), log.json ? json_escaped(line) : line);
}

}  // namespace hamlet::log
