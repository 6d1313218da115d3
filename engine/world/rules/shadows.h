#pragma once

#include <cstdint>
#include <vector>

#include "hamlet/proto/space.h"

namespace hamlet {

/// What has_line_of_sight says of the centre of every cell, for the cost of a few rays. The map has
/// one layer.
class Shadows {
 public:
  explicit Shadows(const Grid& map);

  /// By Grid::index_of: 1 for each cell that is a wall, or hidden from the eye by one.
  std::vector<std::uint8_t> cast(const Grid& map, Vec3 eye) const;

 private:
  /// In cells. The east and south edges lie just outside it.
  struct WallRectangle {
    std::int32_t west, north, east, south;
  };

  std::vector<WallRectangle> walls_;
};

}  // namespace hamlet
