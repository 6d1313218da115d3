#include "hamlet/server/world/neighbourhood.h"

#include <array>

namespace hamlet {

// Here and in the filter below a branch would be a toss-up, so there is none.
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
  std::size_t count = 0;
  for (std::int32_t row = 0; const Entry* entry : starts) {
    const std::int64_t last = key(middle - 1 + row++, centre.x + radius_);
    for (; entry != end && entry->key <= last; ++entry) {
      if (count == found.size()) found.resize(2 * count + 32);
      found[count] = entry->id;
      count += static_cast<std::size_t>(within(centre, entry->location, radius_));
    }
  }
  found.resize(count);
  std::ranges::sort(found);
}

}  // namespace hamlet
