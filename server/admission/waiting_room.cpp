#include "server/admission/waiting_room.h"

#include <algorithm>
#include <map>
#include <utility>

namespace hamlet {

WaitingRoom::Ticket WaitingRoom::enter(std::string_view peer, std::function<void()> evict) {
  if (waiters_.size() == waiters_.capacity()) {
    std::erase_if(waiters_, [](const auto& waiter) { return waiter.expired(); });
    waiters_.reserve(2 * waiters_.size());
  }
  auto ticket = std::make_shared<Waiter>(
      Waiter{machine_of(peer), std::chrono::steady_clock::now(), std::move(evict)});
  waiters_.push_back(ticket);
  return ticket;
}

bool WaitingRoom::evict_for(std::string_view newcomer) {
  std::erase_if(waiters_, [](const auto& waiter) { return waiter.expired(); });
  if (waiters_.empty()) return false;
  std::map<Address, int> counts;
  for (const auto& waiter : waiters_) ++counts[waiter.lock()->machine];
  const auto chosen = std::ranges::max_element(
      waiters_, {}, [&](const auto& waiter) { return counts[waiter.lock()->machine]; });
  const Ticket waiter = chosen->lock();
  if (counts[waiter->machine] <= counts[machine_of(newcomer)] + 1 &&
      std::chrono::steady_clock::now() < waiter->since + min_stay_) {
    return false;
  }
  waiters_.erase(chosen);
  waiter->evict();
  return true;
}

}  // namespace hamlet
