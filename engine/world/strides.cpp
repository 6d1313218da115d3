#include "engine/world/strides.h"

#include <algorithm>
#include <cstdlib>

namespace hamlet {
namespace {

/// The step of at most `stride` units towards a target, rounded to whole units.
Vec3 step_towards(Vec3 from, Vec3 to, std::int32_t stride) {
  const std::int64_t length = distance(from, to);
  const Vec3 gap = to - from;
  if (length <= stride) return gap;
  const auto scaled = [&](std::int64_t part) {
    return static_cast<std::int32_t>((2 * part * stride + (part < 0 ? -length : length)) /
                                     (2 * length));
  };
  return {scaled(gap.x), scaled(gap.y), scaled(gap.z)};
}

bool in_one_column(Vec3 a, Vec3 b) { return cell_of({a.x, a.y, 0}) == cell_of({b.x, b.y, 0}); }

/// The height on a ladder that is nearest to a layer.
std::int32_t nearest_rung(const Grid& map, Cell ladder, std::int32_t layer) {
  const Cell step{0, 0, layer > ladder.z ? 1 : -1};
  while (ladder.z != layer && kind_at(map, ladder + step) == kLadder) ladder = ladder + step;
  return centre_of(ladder).z;
}

std::optional<Cell> cross(const Grid& map, Cell from, Cell next, Travel travel) {
  if (travel == Travel::kWalking) return walk_across(map, from, next);
  return can_fly_across(map, from, next) ? std::optional(next) : std::nullopt;
}

}  // namespace

Vec3 on_foot(const Grid& map, Vec3 location) {
  const Cell cell = cell_of(location);
  const Vec3 centre = centre_of(cell);
  location.z = centre.z;
  if (const Cell rise = rise_of(kind_at(map, cell)); rise != Cell{}) {
    // The ramp stays inside its cell; the rest of the height is the last step, onto the landing.
    const std::int32_t past_centre =
        (location.x - centre.x) * rise.x + (location.y - centre.y) * rise.y;
    location.z += (past_centre + kCellSize / 2 - 1) / 2;
  }
  return location;
}

Vec3 at_rest(const Grid& map, Vec3 location) {
  return on_foot(map, {location.x, location.y, centre_of(landing(map, cell_of(location))).z});
}

Vec3 slide(const Grid& map, Vec3 from, Vec3 step, Travel travel) {
  const bool walks = travel == Travel::kWalking;
  if (walks) step.z = 0;
  // In pieces no longer than a cell, one axis at a time, so that nothing jumps a wall or a corner.
  const std::int32_t pieces =
      std::max({std::abs(step.x), std::abs(step.y), std::abs(step.z)}) / kCellSize + 1;
  for (std::int32_t piece = 0; piece < pieces; ++piece) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      if (step.*axis == 0) continue;
      const Cell here = cell_of(from);
      const std::int32_t border = from.*axis / kCellSize * kCellSize;
      from.*axis += step.*axis * (piece + 1) / pieces - step.*axis * piece / pieces;
      const Cell next = cell_of(from);
      if (next == here) continue;
      if (const auto entered = cross(map, here, next, travel)) {
        from.z += (entered->z - next.z) * kCellSize;
        if (walks && !can_stand(map, *entered)) return on_foot(map, from);
      } else {
        from.*axis = step.*axis > 0 ? border + kCellSize - 1 : border;
      }
    }
  }
  return walks ? on_foot(map, from) : from;
}

Vec3 stride_towards(const Grid& map, Vec3 from, Vec3 goal, std::int32_t stride, Travel travel) {
  if (travel == Travel::kWalking) {
    if (kind_at(map, cell_of(from)) == kLadder) {
      const Vec3 rung{from.x, from.y, nearest_rung(map, cell_of(from), cell_of(goal).z)};
      if (rung != from) return from + step_towards(from, rung, stride);
    }
    goal.z = from.z;
  }
  return slide(map, from, step_towards(from, goal, stride), travel);
}

bool may_be_plain_between(Cell a, Cell b) {
  constexpr std::int32_t kLargestSide = 8;
  return a.z == b.z && std::abs(a.x - b.x) < kLargestSide && std::abs(a.y - b.y) < kLargestSide;
}

bool is_plain_between(const Grid& map, Cell a, Cell b, Travel travel) {
  if (a == b) return true;
  if (!may_be_plain_between(a, b)) return false;
  for (std::int32_t y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
    for (std::int32_t x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) {
      const Cell cell{x, y, a.z};
      if (!(travel == Travel::kWalking ? is_level(map, cell) : map.is_open(cell))) return false;
    }
  }
  return true;
}

Vec3 approach(const Grid& map, Vec3 from, Vec3 waypoint, std::int32_t& stride, Travel travel) {
  const bool holds_height = travel == Travel::kFlying || (in_one_column(from, waypoint) &&
                                                          kind_at(map, cell_of(from)) == kLadder);
  const Vec3 target = holds_height ? waypoint : Vec3{waypoint.x, waypoint.y, from.z};
  Vec3 to = from + step_towards(from, target, stride);
  stride -= distance(from, target);
  if (holds_height) return to;
  if (in_one_column(to, waypoint)) to.z = waypoint.z;
  return on_foot(map, to);
}

}  // namespace hamlet
