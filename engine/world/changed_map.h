#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "hamlet/proto/space.h"

namespace hamlet {

/// What some cells have become, by Grid::index_of. One that changed back stays listed.
using ChangedCells = std::map<std::uint32_t, char>;

struct CellChange {
  std::uint32_t index = 0;
  char kind = kFloor;

  bool operator==(const CellChange&) const = default;
};

/// A map that shares the original's memory until its first change.
class ChangedMap {
 public:
  /// The original must outlive it.
  explicit ChangedMap(const Grid& original) : original_(original) {}

  /// The reference lasts until the next change.
  const Grid& grid() const { return copy_ ? *copy_ : original_; }
  const Grid& original() const { return original_; }
  bool has_changed() const { return copy_.has_value(); }
  void set(std::uint32_t index, char kind) {
    if (!copy_) copy_ = original_;
    copy_->cells[index] = kind;
  }

 private:
  const Grid& original_;
  std::optional<Grid> copy_;
};

}  // namespace hamlet
