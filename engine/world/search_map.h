#pragma once

#include <cstdint>
#include <optional>

#include "engine/world/jump_table.h"

namespace hamlet {

/// A map with what a PathSearch needs to know of it. A change takes constant time, but for the
/// first, which copies the map.
class SearchMap {
 public:
  /// The original must outlive it.
  explicit SearchMap(const Grid& original) : map_(original) {
    if (original.size.z == 1) jumps_.emplace(map_);
  }
  SearchMap(const SearchMap&) = delete;
  SearchMap& operator=(const SearchMap&) = delete;

  const Grid& grid() const { return map_.grid(); }
  /// Only a map of one layer has them.
  const std::optional<JumpTable>& jumps() const { return jumps_; }

  void set(std::uint32_t index, char kind) {
    if (grid().cells[index] == kind) return;
    map_.set(index, kind);
    if (jumps_) jumps_->update(grid().cell_at(index));
  }

 private:
  ChangedMap map_;
  std::optional<JumpTable> jumps_;
};

}  // namespace hamlet
