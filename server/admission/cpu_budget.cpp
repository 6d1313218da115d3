#include "server/admission/cpu_budget.h"

#include <algorithm>
#include <ctime>
#include <utility>

namespace hamlet {
namespace {

using namespace std::chrono_literals;

constexpr auto kGrantPerTick = 10ms;
constexpr int kWallTimePerGrant = 20;
constexpr auto kMostDebt = 100ms;
constexpr auto kDebtToMeasureCpu = 20ms;
constexpr auto kMeasuresCpuFor = 1min;
constexpr auto kLongestTurn = 1ms;

std::chrono::nanoseconds thread_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

bool CpuBudget::begin_turn(Tick tick) {
  const Instant time = std::chrono::steady_clock::now();
  debt_ -= std::min<std::chrono::nanoseconds>(
      debt_, (tick - tick_) * kGrantPerTick + (time - began_) / kWallTimePerGrant);
  began_ = time;
  tick_ = tick;
  if (debt_ > kMostDebt) return false;
  cpu_before_ = time < measures_cpu_until_ ? std::optional(thread_time()) : std::nullopt;
  return true;
}

bool CpuBudget::is_turn_over() const {
  return std::chrono::steady_clock::now() - began_ > kLongestTurn;
}

void CpuBudget::end_turn() {
  debt_ += cpu_before_ ? thread_time() - *cpu_before_ : std::chrono::steady_clock::now() - began_;
  if (debt_ < kDebtToMeasureCpu) return;
  if (!cpu_before_) debt_ = kDebtToMeasureCpu;
  measures_cpu_until_ = began_ + kMeasuresCpuFor;
}

std::optional<Error> CpuBudget::slowdown_notice() {
  if (std::exchange(notified_, true)) return std::nullopt;
  return Error(error_code::kLimit,
               "this connection takes more than its share of the server's time, so it is read "
               "more slowly");
}

}  // namespace hamlet
