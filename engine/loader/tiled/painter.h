#pragma once

#include <cstdint>
#include <vector>

#include "engine/loader/faults.h"
#include "engine/loader/tiled/raster.h"
#include "engine/loader/tiled/tile.h"

namespace hamlet::tiled {

/// The cells that a tile takes, counted from the one in which it is put.
struct Footprint {
  std::vector<Strip> floor;
  std::vector<Strip> walls;
  char special = 0;  ///< Stairs, a ladder or air, which are one cell whatever their size.
  /// Beyond the one that its layer has been counted for.
  std::int64_t extra_cells = 0;
};

/// Draws tiles and shapes on a grid, within a limit on the work. Nothing is drawn over a wall.
/// `cause` is the element to blame at the limit.
class Painter {
 public:
  Painter(Grid& grid, Faults& faults) : grid_(grid), faults_(faults) {}

  /// Ends the reading if so many more cells pass the limit.
  void count(const Element& cause, std::int64_t cells);

  /// For a tile that is drawn as that kind of cell. The frame's offset is less than a cell.
  Footprint footprint(const Element& cause, const Tile& tile, std::uint32_t number, char kind,
                      const Placement& placement);
  void draw(const Element& cause, const Footprint& footprint, Cell at);
  /// Returns whether any of it lies on the map.
  bool draw_wall(const Element& cause, const Outline& outline, std::int32_t level);

  bool has_drawn_walls() const { return has_drawn_walls_; }

 private:
  void fill(const std::vector<Strip>& strips, Cell at, char kind);

  Grid& grid_;
  Faults& faults_;
  std::int64_t counted_ = 0;
  bool has_drawn_walls_ = false;
};

}  // namespace hamlet::tiled
