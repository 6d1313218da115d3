#include "engine/world/rules/shadows.h"

#include <algorithm>
#include <cmath>

#include "engine/world/sight.h"

namespace hamlet {

Shadows::Shadows(const Grid& map) {
  for (std::int32_t y = 0; y < map.size.y; ++y) {
    for (std::int32_t x = 0; x < map.size.x; ++x) {
      if (map.is_open({x, y})) continue;
      const std::int32_t west = x;
      while (x < map.size.x && !map.is_open({x, y})) ++x;
      const auto above = std::ranges::find_if(walls_, [&](const WallRectangle& wall) {
        return wall.west == west && wall.east == x && wall.south == y;
      });
      if (above != walls_.end()) {
        ++above->south;
      } else {
        walls_.push_back({west, y, x, y + 1});
      }
    }
  }
}

std::vector<std::uint8_t> Shadows::cast(const Grid& map, Vec3 eye) const {
  // In cells, and from the middle of a unit as rays are, so that the eye is on no border.
  const double eye_x = (eye.x + 0.5) / kCellSize;
  const double eye_y = (eye.y + 0.5) / kCellSize;
  const double centre = (centre_of({}).x + 0.5) / kCellSize;
  // A centre so near a shadow's edge gets a ray, so that rounding decides nothing.
  constexpr double kTolerance = 1e-6;

  std::vector<std::uint8_t> hidden(map.cells.size());
  for (std::int32_t y = 0; y < map.size.y; ++y) {
    const double row = y + centre - eye_y;
    for (const WallRectangle& wall : walls_) {
      const double north = wall.north - eye_y;
      const double south = wall.south - eye_y;
      if (north > std::max(row, 0.0) || south < std::min(row, 0.0)) continue;
      // How much a ray to this row is longer than its parts up to the wall's two edges.
      const double near = row < 0 ? south : north;
      const double far = row < 0 ? north : south;
      const double most = north < 0 && south > 0 ? HUGE_VAL : row / near;
      const double least = std::max(1.0, row / far);
      const double west = wall.west - eye_x;
      const double east = wall.east - eye_x;
      const double from = eye_x - centre + west * (west < 0 ? most : least);
      const double to = eye_x - centre + east * (east > 0 ? most : least);

      const auto first = std::clamp<double>(from - kTolerance, 0, map.size.x);
      const auto last = std::clamp<double>(to + kTolerance, -1, map.size.x - 1);
      for (auto x = static_cast<std::int32_t>(std::ceil(first)); x <= last; ++x) {
        std::uint8_t& is_hidden = hidden[map.index_of({x, y})];
        if (is_hidden != 0) continue;
        const bool is_sure = x > from + kTolerance && x < to - kTolerance;
        is_hidden =
            is_sure || !map.is_open({x, y}) || !has_line_of_sight(map, eye, centre_of({x, y}));
      }
    }
  }
  return hidden;
}

}  // namespace hamlet
