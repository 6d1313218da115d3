#pragma once

#include <chrono>
#include <optional>

#include "hamlet/proto/session.h"

namespace hamlet {

/// One connection's share of the server's thread, so that a flood delays only its sender. It counts
/// time and not lines, since one line can cost a thousand times as much as another.
class CpuBudget {
 public:
  /// How long to leave a connection unread before asking again.
  static constexpr std::chrono::milliseconds kBackoff{50};

  /// False while the share is used up.
  bool begin_turn(Tick tick);
  /// Whether other connections should have their turn before this one goes on.
  bool is_turn_over() const;
  void end_turn();

  /// What to tell the peer when it is first slowed down; nothing after that.
  std::optional<Error> slowdown_notice();

 private:
  using Instant = std::chrono::steady_clock::time_point;

  std::chrono::nanoseconds debt_{};
  Instant began_;
  Tick tick_ = 0;
  /// The wall clock is cheap to read, but also counts the machine's other work. So once it shows a
  /// debt, the thread's CPU time is measured instead, until this time.
  Instant measures_cpu_until_;
  std::optional<std::chrono::nanoseconds> cpu_before_;
  bool notified_ = false;
};

}  // namespace hamlet
