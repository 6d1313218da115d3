#include "base/running_clock.h"

#include <utility>

#include "base/worker_thread.h"

namespace hamlet {
namespace {

constexpr std::chrono::milliseconds kCheckInterval{100};
constexpr auto kLongestGapWhileRunning = 3 * kCheckInterval;

}  // namespace

RunningClock::RunningClock()
    : thread_(start_worker_thread([this] {
        std::unique_lock lock(mutex_);
        while (!ending_.wait_for(lock, kCheckInterval, [this] { return ends_; })) catch_up();
      })) {}

RunningClock::~RunningClock() {
  {
    const std::lock_guard lock(mutex_);
    ends_ = true;
  }
  ending_.notify_one();
  thread_.join();
}

RunningClock::Instant::duration RunningClock::elapsed() const {
  const std::lock_guard lock(mutex_);
  catch_up();
  return elapsed_;
}

void RunningClock::catch_up() const {
  const Instant time = std::chrono::steady_clock::now();
  const Instant::duration gap = time - std::exchange(last_check_, time);
  // A long gap still counts for something, so that limits run out on an overloaded machine too.
  elapsed_ += gap <= kLongestGapWhileRunning ? gap : kCheckInterval;
}

}  // namespace hamlet
