#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "base/asio.h"

namespace hamlet {

/// How other threads give work to an EventLoop. It may outlive the loop.
class LoopHandle {
 public:
  /// Once the loop's run is over, the work is destroyed without being run.
  void post(std::function<void()> work);
  bool is_open() const;
  /// Whether the caller runs in that loop.
  bool is_current() const { return current == this; }

 private:
  friend class EventLoop;

  static inline thread_local const LoopHandle* current = nullptr;

  mutable std::mutex mutex_;
  asio::io_context* io_ = nullptr;
};

/// An object that belongs to some loop, as any thread may hold it.
template <class Target>
struct LoopRef {
  std::shared_ptr<LoopHandle> loop;
  std::weak_ptr<Target> target;

  /// Gives the target to `work` in its loop, at once if that is the caller's, unless it is gone.
  template <class Work>
  void call(Work work) const {
    if (loop->is_current()) {
      if (const auto alive = target.lock()) work(*alive);
      return;
    }
    loop->post([self = *this, work = std::move(work)] { self.call(work); });
  }
};

/// Destroying or resetting it cancels it.
using Timer = std::shared_ptr<void>;

/// One thread's sockets, timers and signals. It must outlive all that use it. Work that is still
/// queued is destroyed with it, so destructors must not rely on the loop's other users.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  asio::io_context& io();
  const std::shared_ptr<LoopHandle>& handle() const { return handle_; }

  void post(std::function<void()> work);
  [[nodiscard]] Timer after(std::chrono::nanoseconds delay, std::function<void()> work);
  void on_signal(int number, std::function<void()> handler);

  /// Once, until stop().
  void run();
  /// From any thread.
  void stop();

 private:
  struct Parts;

  void close_handle();

  std::unique_ptr<Parts> parts_;
  std::shared_ptr<LoopHandle> handle_ = std::make_shared<LoopHandle>();
};

}  // namespace hamlet
