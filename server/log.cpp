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

spdlog::logger& logger() {
  static const auto kLogger = [] {
    auto made = spdlog::stderr_color_mt("hamlet");
    made->set_pattern("%T %^%l%$: %v");
    return made;
  }();
  return *kLogger;
}

}  // namespace

void set_level(Level level) { logger().set_level(native(level)); }

void write(Level level, const std::string& text) {
  if (logger().should_log(native(level))) logger().log(native(level), printable(text));
}

}  // namespace hamlet::log
