#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "server/admission/event_loop.h"

namespace grpc {
class CompletionQueue;
}

namespace hamlet {

/// The tag of an operation on a completion queue.
using Completion = std::function<void(bool ok)>;

/// Runs a completion queue's work in an event loop. The loop cannot wait for Asio and for gRPC at
/// once, and a hand-over between threads costs more than a message does. So a thread of the pump's
/// own waits for the first completion on an idle queue, and the loop then reads the queue itself
/// until it is idle again.
class GrpcPump {
 public:
  /// `worth_waiting` says that nothing but a completion can let the session go on. `on_idle` runs
  /// whenever the queue goes idle, and at least once a second while it is busy.
  GrpcPump(std::shared_ptr<LoopHandle> loop, grpc::CompletionQueue& queue,
           std::function<bool()> worth_waiting, std::function<void()> on_idle);
  /// Shuts the queue down.
  ~GrpcPump();
  GrpcPump(const GrpcPump&) = delete;
  GrpcPump& operator=(const GrpcPump&) = delete;

  /// Once the loop has stopped: completions are dropped from now on.
  void discard();

 private:
  void watch();
  void take_turn();

  std::shared_ptr<LoopHandle> loop_;
  grpc::CompletionQueue& queue_;
  std::function<bool()> worth_waiting_;
  std::function<void()> on_idle_;
  std::chrono::steady_clock::time_point idle_call_is_due_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_idle_ = true;
  bool discards_ = false;
  std::thread watcher_{[this] { watch(); }};
};

}  // namespace hamlet
