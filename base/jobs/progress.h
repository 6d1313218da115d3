#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace hamlet {

/// A bar on standard error if that is a terminal, and otherwise a line now and then.
class Progress {
 public:
  Progress(std::size_t done, std::size_t total, std::string noun = "runs");
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(std::size_t done, std::size_t failed);
  /// A line that stays.
  void say(const std::string& text) const;

 private:
  using Clock = std::chrono::steady_clock;

  /// Such as "[===== ] 120 of 357 runs, 2 failed, 14 s left". Nothing is estimated before the first
  /// run has ended since this object was made.
  std::string line_for(std::size_t done, std::size_t failed) const;
  void erase_bar() const;

  std::size_t done_at_start_;
  std::size_t total_;
  std::string noun_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace hamlet
