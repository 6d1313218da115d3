#include "server/grpc/pump.h"

#include <grpcpp/completion_queue.h>

namespace hamlet {

GrpcPump::GrpcPump(std::shared_ptr<LoopHandle> loop, grpc::CompletionQueue& queue,
                   std::function<bool()> worth_waiting, std::function<void()> on_idle)
    : loop_(std::move(loop)),
      queue_(queue),
      worth_waiting_(std::move(worth_waiting)),
      on_idle_(std::move(on_idle)) {}

GrpcPump::~GrpcPump() {
  discard();
  queue_.Shutdown();
  watcher_.join();
}

void GrpcPump::discard() {
  const std::scoped_lock lock(mutex_);
  discards_ = true;
  changed_.notify_one();
}

void GrpcPump::watch() {
  void* tag = nullptr;
  for (bool ok = false; queue_.Next(&tag, &ok);) {
    std::unique_lock lock(mutex_);
    if (discards_) continue;
    is_idle_ = false;
    loop_->post([this, tag, ok] {
      (*static_cast<Completion*>(tag))(ok);
      take_turn();
    });
    changed_.wait(lock, [this] { return is_idle_ || discards_; });
  }
}

/// A turn is short, so that the other ports and the clock have theirs.
void GrpcPump::take_turn() {
  constexpr int kMostInATurn = 256;
  constexpr std::chrono::milliseconds kMostTimeInATurn{10};
  constexpr int kLongestWaitMilliseconds = 1;
  const bool waits = worth_waiting_();
  const gpr_timespec deadline =
      waits ? gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                           gpr_time_from_millis(kLongestWaitMilliseconds, GPR_TIMESPAN))
            : gpr_inf_past(GPR_CLOCK_MONOTONIC);
  const auto turn_ends = std::chrono::steady_clock::now() + kMostTimeInATurn;
  int taken = 0;
  void* tag = nullptr;
  bool ok = false;
  while (taken < kMostInATurn && std::chrono::steady_clock::now() < turn_ends &&
         waits == worth_waiting_() &&
         queue_.AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
    (*static_cast<Completion*>(tag))(ok);
    ++taken;
  }
  if (taken == 0 || turn_ends > idle_call_is_due_) {
    idle_call_is_due_ = turn_ends + std::chrono::seconds(1);
    on_idle_();
  }
  if (taken > 0) return loop_->post([this] { take_turn(); });
  const std::scoped_lock lock(mutex_);
  is_idle_ = true;
  changed_.notify_one();
}

}  // namespace hamlet
