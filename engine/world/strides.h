#pragma once

#include <cstdint>

#include "hamlet/proto/terrain.h"

// Where one tick's stride takes a body. Bodies are points.

namespace hamlet {

/// The location at a walker's height: the middle of its layer, and higher on stairs.
Vec3 on_foot(const Grid& map, Vec3 location);
/// Where a walker or an item lands when it is dropped in an open cell.
Vec3 at_rest(const Grid& map, Vec3 location);

/// Where a body ends up that tries to move by `step`: it keeps the part that nothing blocks.
/// A walker takes the stairs that it meets, and stops where there is no floor.
Vec3 slide(const Grid& map, Vec3 from, Vec3 step, Travel travel);

/// One stride of a straight move. A walker heeds the goal's height only on a ladder.
Vec3 stride_towards(const Grid& map, Vec3 from, Vec3 goal, std::int32_t stride, Travel travel);

/// Whether two cells are near enough for is_plain_between.
bool may_be_plain_between(Cell a, Cell b);
/// Whether a straight line from anywhere in one cell to anywhere in the other is sure to be safe.
/// Only cells near each other qualify.
bool is_plain_between(const Grid& map, Cell a, Cell b, Travel travel);

/// Moves towards a waypoint that is a path's step away, or has plain ground before it, and takes
/// the way covered off the stride.
Vec3 approach(const Grid& map, Vec3 from, Vec3 waypoint, std::int32_t& stride, Travel travel);

}  // namespace hamlet
