#include "engine/world/neighbourhood.h"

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

void Neighbourhood::arrange() {
  if (entries_.size() <= kFew) return;
  for (Entry& entry : entries_) entry.key = key(entry.location.y / band_, entry.location.x);
  std::ranges::sort(entries_, {}, &Entry::key);
}

// Searching, filtering and ordering avoid branches, which would be hard to predict here.
std::array<const Neighbourhood::Entry*, 3> Neighbourhood::firsts_from(std::int32_t middle,
                                                                      std::int32_t x) const {
  std::array<const Entry*, 3> firsts{entries_.data(), entries_.data(), entries_.data()};
  // The three searches go in step, so that they wait for memory together.
  const auto narrow = [&](std::size_t probe, std::size_t stride) {
    for (std::int32_t band = middle - 1; const Entry*& first : firsts) {
      first += static_cast<std::size_t>(first[probe].key < key(band++, x)) * stride;
    }
  };
  for (std::size_t count = entries_.size(); count > 1; count -= count / 2)
    narrow(count / 2, count / 2);
  narrow(0, 1);
  return firsts;
}

void Neighbourhood::find(Vec3 centre, std::vector<std::int32_t>& found) const {
  found.clear();
  if (entries_.size() <= kFew) {
    for (const Entry& entry : entries_) {
      if (within(centre, entry.location, radius_)) found.push_back(entry.id);
    }
    return;
  }
  const std::int32_t middle = centre.y / band_;
  const auto starts = firsts_from(middle, centre.x - radius_);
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
