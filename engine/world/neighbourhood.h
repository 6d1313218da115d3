#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "hamlet/proto/space.h"

namespace hamlet {

/// Finds what lies within a fixed radius of a location, in time that follows what is near.
class Neighbourhood {
 public:
  explicit Neighbourhood(std::int32_t radius)
      : radius_(radius), band_(std::max(radius, kCellSize)) {}

  void clear() { entries_.clear(); }
  /// In ascending order of id.
  void add(std::int32_t id, Vec3 location) { entries_.push_back({0, location, id}); }
  /// Call it after the last add.
  void arrange();

  /// Replaces `found` with the ids in range, in ascending order.
  void find(Vec3 centre, std::vector<std::int32_t>& found) const;

 private:
  /// Unless there are few, they are sorted by horizontal band, then along it.
  struct Entry {
    std::int64_t key;
    Vec3 location;
    std::int32_t id;
  };

  static std::int64_t key(std::int64_t band, std::int64_t x) { return band * (1LL << 32) + x; }
  /// In a band and the two beside it, the first entry from x on. There must be entries.
  std::array<const Entry*, 3> firsts_from(std::int32_t middle, std::int32_t x) const;

  std::int32_t radius_;
  std::int32_t band_;
  std::vector<Entry> entries_;
};

}  // namespace hamlet
