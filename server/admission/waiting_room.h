#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "server/admission/address.h"

namespace hamlet {

/// A port's connections that have not been let in yet. When the port is full, one of them may be
/// evicted, so that silent connections cannot keep everyone else out.
class WaitingRoom {
 public:
  struct Waiter {
    Address machine;
    std::chrono::steady_clock::time_point since;
    std::function<void()> evict;
  };
  /// A waiter is in the room for as long as its ticket is kept.
  using Ticket = std::shared_ptr<Waiter>;

  explicit WaitingRoom(std::chrono::seconds min_stay) : min_stay_(min_stay) {}

  Ticket enter(std::string_view peer, std::function<void()> evict);
  /// Evicts the oldest waiter of the machine that has most, if it has had its minimum stay, or if
  /// that machine has more than the newcomer's would. Says whether it did.
  bool evict_for(std::string_view newcomer);

 private:
  std::chrono::seconds min_stay_;
  std::vector<std::weak_ptr<Waiter>> waiters_;  ///< The oldest first.
};

}  // namespace hamlet
