#include "hamlet/server/world/neighbourhood.h"

#include <array>
#include <limits>

namespace hamlet {
namespace {

constexpr std::size_t kFew = 16;

/// Each id goes to the place that the count of lesser ones gives. No two are the same.
void put_in_order(std::array<std::int32_t, kFew>& ids, std::size_t count,
                  std::vector<std::int32_t>& ordered) {
  std::fill(ids.data() + count, ids.data() + kFew, std::numeric_limits<std::int32_t>::max());
  ordered.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t lesser = 0;
    for (const std::int32_t other : ids) lesser += static_cast<std::uint32_t>(other < ids[i]);
    ordered[lesser] = ids[i];
  }
}

}  // namespace

// In searching, filtering and ordering, a branch would be a toss-up, so there are few.
const Neighbourhood::Entry* Neighbourhood::first_from(std::int64_t wanted) const {
  const Entry* first = entries_.data();
  for (std::size_t count = entries_.size(); count > 1; count -= count / 2) {
    first += static_cast<std::size_t>(first[count / 2].key < wanted) * (count / 2);
  }
  return first + static_cast<std::size_t>(first->key < wanted);
}

void Neighbourhood::find(Vec3 centre, std::vector<std::int32_t>& found) const {
  found.clear();
  if (entries_.empty()) return;
  const std::int32_t middle = centre.y / band_;
  std::array<const Entry*, 3> starts{};
  for (std::int32_t row = 0; const Entry*& start : starts) {
    start = first_from(key(middle - 1 + row++, centre.x - radius_));
  }
  const Entry* const end = entries_.data() + entries_.size();
  std::array<std::int32_t, kFew> few{};
  std::size_t count = 0;
  for (std::int32_t row = 0; const Entry* entry : starts) {
    const std::int64_t last = key(middle - 1 + row++, centre.x + radius_);
    for (; entry != end && entry->key <= last; ++entry) {
      few[count] = entry->id;
      count += static_cast<std::size_t>(within(centre, entry->location, radius_));
      if (count < kFew) continue;
      found.insert(found.end(), few.begin(), few.end());
      count = 0;
    }
  }
  if (found.empty()) return put_in_order(few, count, found);
  found.insert(found.end(), few.data(), few.data() + count);
  std::ranges::sort(found);
}

}  // namespace hamlet
