#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/loader/tiled/document.h"

namespace hamlet::tiled {

struct Point {
  double x = 0;
  double y = 0;
};

struct Outline {
  std::vector<Point> points;  ///< At least one.
  bool is_line = false;       ///< It is not closed, and has no inside.
};

/// Where a layer's pixels lie on the grid.
struct Placement {
  Point offset;         ///< In pixels.
  Point tile = {1, 1};  ///< A cell's size in pixels.
  std::int32_t level = 0;
};

Outline rectangle(Point corner, Point size);

/// Whether an object that is no tile has a length or an area, unlike a point or a text.
bool has_extent(const Element& object);
/// Of an object that is no tile, in pixels from its position, before it is turned.
/// Throws InputError.
Outline outline_of(const Element& object);
/// The top left corner of a tile object, from its position. `alignment` is its tileset's.
Point aligned_corner(Point size, std::string_view alignment);
/// Turns and moves an outline as its object is turned and moved. The result is in cells.
Outline placed(Outline outline, const Element& object, const Placement& placement);

/// The cell along one axis in which a coordinate lies, or one far outside any map.
std::int32_t index_at(double cells);

}  // namespace hamlet::tiled
