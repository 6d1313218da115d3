#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "hamlet/worlds/loader/map_file.h"
#include "hamlet/worlds/loader/tiled/document.h"

namespace hamlet::tiled {

struct Point {
  double x = 0;
  double y = 0;
};

/// Where a layer's pixels lie on the grid.
struct Frame {
  Point offset;  ///< In pixels.
  Point tile;    ///< A tile's size in pixels.
  std::int32_t level = 0;
};

/// An object's outline, in cells.
class Shape {
 public:
  /// `alignment` is that of its tileset, if the object is a tile.
  Shape(const Element& object, const Frame& frame, std::string_view alignment);

  /// The box of the cells whose centres it may cover, or the one cell under a small shape.
  Cell from() const { return from_; }
  Cell to() const { return to_; }
  Cell middle() const { return middle_; }
  /// Whether it covers the centre of a cell of its box.
  bool covers(Cell cell) const;

 private:
  std::vector<Point> outline_;
  Cell from_;
  Cell to_;
  Cell middle_;
};

/// What an object is to a world, by its class, its layer's name or its own. Nothing for scenery.
std::optional<MapObject> interpret(const Element& object, std::string_view layer,
                                   const Shape& shape);

}  // namespace hamlet::tiled
