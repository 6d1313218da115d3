#pragma once

#include <chrono>
#include <optional>

#include "hamlet/proto/space.h"

namespace hamlet {

struct ClockOptions {
  static constexpr double kMaxSpeed = 0;
  static constexpr double kSlowest = 0.01;
  static constexpr double kFastest = 1e6;

  double speed = 1;  ///< Ticks come no faster than this multiple of real time.
  /// How long a batch may go unanswered. Without one, for ever.
  std::optional<std::chrono::milliseconds> deadline = std::chrono::milliseconds(kTickMilliseconds);
};

/// Says when the next tick is due. It is told the time, and never asks for it.
class Clock {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// What the clock must know of the session.
  struct Seated {
    bool answered = true;
    bool free_runners = false;  ///< If so, kMaxSpeed means real time, or they would fall behind.
  };

  explicit Clock(ClockOptions options) : options_(options) {}

  /// Nothing while only an answer can end the open tick.
  std::optional<Instant> next_tick(Seated seated) const;
  /// Call it as each tick's batches go out.
  void ticked(Instant now, Seated seated);

  const ClockOptions& options() const { return options_; }
  void set_speed(double speed) { options_.speed = speed; }
  bool is_paced(Seated seated) const { return period(seated).count() != 0; }

 private:
  Instant::duration period(Seated seated) const;

  ClockOptions options_;
  bool started_ = false;
  Instant slot_;  ///< When the open tick was due. The schedule is absolute, so it does not drift.
  Instant sent_;
};

}  // namespace hamlet
