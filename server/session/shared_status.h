#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "hamlet/proto/space.h"

namespace hamlet {

/// Counts as one user of a session for as long as it is kept.
using Presence = std::shared_ptr<void>;

/// What any thread may know of a running session.
class SharedStatus : public std::enable_shared_from_this<SharedStatus> {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// For a connection or a request that was let in.
  Presence enter() {
    ++users_;
    return {this, [self = shared_from_this()](void*) {
              self->last_used_ = std::chrono::steady_clock::now();
              --self->users_;
            }};
  }

  bool has_users() const { return users_ > 0; }
  Instant last_used() const {
    return has_users() ? std::chrono::steady_clock::now() : last_used_.load();
  }

  std::atomic<Tick> tick = 0;
  std::atomic<int> connected = 0;
  std::atomic<bool> paused = false;
  std::atomic<int> grpc_calls = 0;  ///< Of controllers and observers.

 private:
  std::atomic<int> users_ = 0;
  std::atomic<Instant> last_used_ = std::chrono::steady_clock::now();
};

}  // namespace hamlet
