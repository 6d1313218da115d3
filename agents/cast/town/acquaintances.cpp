#include "agents/cast/town/acquaintances.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace hamlet::cast {

bool Acquaintances::AnyCase::operator()(std::string_view a, std::string_view b) const {
  if (a.size() != b.size()) return a.size() < b.size();
  return std::ranges::lexicographical_compare(a, b,
                                              [](char x, char y) { return lower(x) < lower(y); });
}

Acquaintance* Acquaintances::find(std::string_view name) {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return nullptr;
  Acquaintance* other = &found->second;
  if (const auto since = std::exchange(other->set_aside_at, std::nullopt)) {
    in_mind_.insert(std::ranges::upper_bound(in_mind_, other->order, {}, &Acquaintance::order),
                    other);
    on_recall(*other, *since);
  }
  return other;
}

Acquaintance* Acquaintances::meet(std::string_view name) {
  if (Acquaintance* known = find(name)) return last_met_ = known;
  if (by_name_.size() >= kCapacity && !forget_one()) return nullptr;
  Acquaintance& stranger = by_name_[std::string(name)];
  stranger.name = name;
  stranger.order = meetings_++;
  stranger.of_the_cast = rules_.find_character(name) != nullptr;
  stranger.action_due.resize(rules_.actions.size(), kLongAgo);
  in_mind_.push_back(&stranger);
  return last_met_ = &stranger;
}

bool Acquaintances::forget_one() {
  const auto is_here = [this](const Acquaintance& other) {
    return other.in_sight || other.in_company || &other == last_met_;
  };
  const auto oldest = std::ranges::min_element(by_name_, {}, [&](const auto& entry) {
    const Acquaintance& other = entry.second;
    return std::tuple(is_here(other), other.of_the_cast, other.seen_at, other.order);
  });
  if (is_here(oldest->second)) return false;
  std::erase(in_mind_, &oldest->second);
  by_name_.erase(oldest);
  return true;
}

}  // namespace hamlet::cast
