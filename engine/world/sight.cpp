#include "engine/world/sight.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <tuple>

#include "engine/world/angles.h"
#include "hamlet/proto/terrain.h"

namespace hamlet {
namespace {

/// A ray's progress along one axis, in half units: a location stands for the middle of its unit
/// cube, so that it never lies on a cell's border.
struct Axis {
  std::int64_t length;
  std::int64_t to_border;
  std::ptrdiff_t stride;

  Axis(std::int32_t from, std::int32_t to, std::ptrdiff_t cells_apart)
      : length(2 * std::abs(to - from)),
        to_border(to > from ? 2 * (kCellSize - from % kCellSize) - 1 : 2 * (from % kCellSize) + 1),
        stride(to > from ? cells_apart : -cells_apart) {}
};

/// A bit for each axis whose next border the ray reaches first.
unsigned nearest_borders(const std::array<Axis, 3>& axes) {
  std::size_t nearest = 0;
  unsigned bits = 1;
  for (std::size_t i = 1; i < axes.size(); ++i) {
    const std::int64_t later =
        axes[i].to_border * axes[nearest].length - axes[nearest].to_border * axes[i].length;
    if (later < 0) {
      nearest = i;
      bits = 0;
    }
    if (later <= 0) bits |= 1U << i;
  }
  return bits;
}

bool can_cross(const char* cell, const std::array<Axis, 3>& axes, std::size_t axis) {
  const std::ptrdiff_t stride = axes[axis].stride;
  const char next = cell[stride];
  if (next == kWall) return false;
  return axis != 2 || (stride > 0 ? is_shaft(*cell, next) : is_shaft(next, *cell));
}

/// Whether the borders that the ray reaches at once can be crossed in some order.
bool can_cross_all(const char* cell, const std::array<Axis, 3>& axes, unsigned borders) {
  for (unsigned bits = borders; bits != 0; bits &= bits - 1) {
    const auto axis = static_cast<std::size_t>(std::countr_zero(bits));
    const unsigned rest = borders & ~(1U << axis);
    if (can_cross(cell, axes, axis) &&
        (rest == 0 || can_cross_all(cell + axes[axis].stride, axes, rest))) {
      return true;
    }
  }
  return false;
}

/// The same walk for a ray that stays on its layer, as nearly all do.
bool is_clear_on_layer(const char* cell, const char* last, const Axis& x, const Axis& y) {
  // Below 0, the next border is one between rows; at 0, it is a corner.
  std::int64_t lead = y.to_border * x.length - x.to_border * y.length;
  const std::int64_t after_x = -2 * kCellSize * y.length;
  const std::int64_t after_y = 2 * kCellSize * x.length;
  while (cell != last) {
    if (lead == 0) {
      if (cell[x.stride] == kWall && cell[y.stride] == kWall) return false;
      cell += x.stride + y.stride;
      lead = after_x + after_y;
    } else {
      cell += lead > 0 ? x.stride : y.stride;
      lead += lead > 0 ? after_x : after_y;
    }
    if (*cell == kWall) return false;
  }
  return true;
}

}  // namespace

// The voxel traversal of Amanatides and Woo (1987), in integers.
bool has_line_of_sight(const Grid& map, Vec3 from, Vec3 to) {
  if (std::tie(to.x, to.y, to.z) < std::tie(from.x, from.y, from.z)) std::swap(from, to);
  const Axis x(from.x, to.x, 1);
  const Axis y(from.y, to.y, map.size.x);
  const Cell start = cell_of(from);
  const Cell end = cell_of(to);
  const char* cell = &map.cells[map.index_of(start)];
  const char* const last = &map.cells[map.index_of(end)];
  if (start.z == end.z) return is_clear_on_layer(cell, last, x, y);
  std::array<Axis, 3> axes{x, y, Axis(from.z, to.z, map.size.x * map.size.y)};
  while (cell != last) {
    const unsigned borders = nearest_borders(axes);
    if (!can_cross_all(cell, axes, borders)) return false;
    for (unsigned bits = borders; bits != 0; bits &= bits - 1) {
      Axis& axis = axes[static_cast<std::size_t>(std::countr_zero(bits))];
      cell += axis.stride;
      axis.to_border += 2 * kCellSize;
    }
  }
  return true;
}

Sight::Sight(const Senses& senses, const ChangedMap& map)
    : map_(map),
      senses_(senses),
      had_obstacles_(map.grid().size.z > 1 || map.grid().cells.find(kWall) != std::string::npos) {}

bool Sight::is_clear_on_changed_map(Vec3 from, Vec3 to) const {
  // A wall may have been put over an item.
  return map_.grid().is_open(cell_of(to)) && has_line_of_sight(map_.grid(), from, to);
}

bool Sight::sees_cell(const Body& observer, Cell cell) const {
  const Grid& map = map_.grid();
  if (map.is_open(cell) && sees(observer, centre_of(cell))) return true;
  // From just outside each face, so that an opening shows wherever its wall did.
  constexpr std::int32_t kOut = kCellSize / 2 + 1;
  for (const Vec3 out :
       {Vec3{kOut}, Vec3{-kOut}, Vec3{0, kOut}, Vec3{0, -kOut}, Vec3{0, 0, kOut}}) {
    const Vec3 face = centre_of(cell) + out;
    const char outside = kind_at(map, cell_of(face));
    if ((out.z == 0 ? outside != kWall : outside == kAir) && sees(observer, face)) return true;
  }
  return false;
}

bool Sight::sees(const Body& observer, Vec3 location) const {
  if (!within(observer.location, location, senses_.sight)) return false;
  const bool in_cone = senses_.field_of_view >= kFullTurn ||
                       within(observer.location, location, senses_.all_round) ||
                       2 * angle_between(yaw_of(location - observer.location), observer.yaw) <=
                           senses_.field_of_view;
  return in_cone && is_clear(observer.location, location);
}

}  // namespace hamlet
