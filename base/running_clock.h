#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace hamlet {

/// Time that stands still while this process is suspended, as by SIGSTOP, a batch system or a
/// machine's sleep. Use it for any limit that blames someone else for being slow.
///
/// No system call tells of every kind of suspension, so a thread of its own looks at the time ten
/// times a second, and takes a long gap for one. Make it after any fork(), which leaves threads
/// out.
class RunningClock {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  RunningClock();
  ~RunningClock();
  RunningClock(const RunningClock&) = delete;
  RunningClock& operator=(const RunningClock&) = delete;

  /// Since it was made. A suspension adds at most 0.3 s. From any thread.
  Instant::duration elapsed() const;
  /// The steady clock's time, less the suspensions so far.
  Instant now() const { return start_ + elapsed(); }

 private:
  void catch_up() const;

  const Instant start_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  mutable Instant last_check_ = start_;
  mutable Instant::duration elapsed_{};
  std::condition_variable ending_;
  bool ends_ = false;
  std::thread thread_;
};

}  // namespace hamlet
