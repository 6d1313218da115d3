#include "hamlet/server/world/neighbourhood.h"

namespace hamlet {

void Neighbourhood::find(Vec3 centre, std::vector<std::int32_t>& found) const {
  found.clear();
  const std::int32_t middle = centre.y / band_;
  auto entry = entries_.begin();
  for (std::int32_t band = middle - 1; band <= middle + 1; ++band) {
    entry = std::ranges::lower_bound(entry, entries_.end(), key(band, centre.x - radius_), {},
                                     &Entry::key);
    for (; entry != entries_.end() && entry->key <= key(band, centre.x + radius_); ++entry) {
      if (within(centre, entry->location, radius_)) found.push_back(entry->id);
    }
  }
  std::ranges::sort(found);
}

}  // namespace hamlet
