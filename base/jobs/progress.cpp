#include "base/jobs/progress.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kBarWidth = 24;

std::string rough_time(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

Progress::Progress(std::size_t done, std::size_t total, std::string noun)
    : done_at_start_(done),
      total_(total),
      noun_(std::move(noun)),
      on_terminal_(::isatty(STDERR_FILENO) != 0) {}

std::string Progress::line_for(std::size_t done, std::size_t failed) const {
  const std::string bar(kBarWidth * done / std::max<std::size_t>(total_, 1), '=');
  std::string line = fmt::format("[{:<{}}] {} of {} {}", bar, kBarWidth, done, total_, noun_);
  if (failed != 0) line += fmt::format(", {} failed", failed);
  if (done > done_at_start_ && done < total_) {
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    const double each = elapsed.count() / static_cast<double>(done - done_at_start_);
    line += fmt::format(", {} left", rough_time(each * static_cast<double>(total_ - done)));
  }
  return line;
}

Progress::~Progress() { erase_bar(); }

void Progress::erase_bar() const {
  if (on_terminal_) std::fputs("\r\x1b[K", stderr);
}

void Progress::show(std::size_t done, std::size_t failed) {
  const auto now = Clock::now();
  if (now - last_shown_ < (on_terminal_ ? 100ms : 5000ms)) return;
  last_shown_ = now;
  const std::string line = line_for(done, failed);
  std::fputs((on_terminal_ ? '\r' + line + "\x1b[K" : line + '\n').c_str(), stderr);
}

void Progress::say(const std::string& text) const {
  erase_bar();
  std::fputs((printable(text) + '\n').c_str(), stderr);
}

}  // namespace hamlet
