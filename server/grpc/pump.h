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

/// Runs a completion queue's work in an event loop.
///
/// The loop cannot wait for Asio and for gRPC at once, and a hand-over between threads costs
/// more than a message does. So a thread of the pump's own waits for the first completion after a
/// lull, and the loop then reads the queue itself until the next lull.
class GrpcPump {
 public:
  /// `worth_waiting` says that nothing but a completion can let the session go on.
  /// `on_lull` runs at each lull, and once a second if there is none.
  GrpcPump(std::shared_ptr<LoopHandle> loop, grpc::CompletionQueue& queue,
           std::function<bool()> worth_waiting, std::function<void()> on_lull);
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
  std::function<void()> on_lull_;
  std::chrono::steady_clock::time_point lull_is_due_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool lull_ = true;
  bool discards_ = false;
  std::thread watcher_{[this] { watch(); }};
};

}  // namespace hamlet
