#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "hamlet/proto/space.h"

// What the cells of a map mean for bodies and for sight. A layer is a storey, and a floor is a
// thin slab under its cell. docs/reference/maps.md has pictures.

namespace hamlet {

inline constexpr char kAir = '~';     ///< Open, with no floor.
inline constexpr char kLadder = 'H';  ///< Leads to a ladder straight above or below it.
/// Stairs that rise towards +x, +y, -x and -y. They lead to the next cell that way, one layer up.
inline constexpr std::string_view kStairs = ">v<^";

constexpr bool is_cell_kind(char kind) {
  return kind == kFloor || kind == kWall || kind == kAir || kind == kLadder ||
         kStairs.find(kind) != std::string_view::npos;
}

enum class Travel { kWalking, kFlying };

constexpr Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Cell above(Cell cell) { return {cell.x, cell.y, cell.z + 1}; }
constexpr Cell below(Cell cell) { return {cell.x, cell.y, cell.z - 1}; }

/// In the map's order. Both corners are included.
template <class Visit>
void for_each_in_box(Cell a, Cell b, Visit visit) {
  for (std::int32_t z = std::min(a.z, b.z); z <= std::max(a.z, b.z); ++z) {
    for (std::int32_t y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
      for (std::int32_t x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) visit(Cell{x, y, z});
    }
  }
}

/// The cell's character, or a wall outside the map.
inline char kind_at(const Grid& map, Cell cell) {
  return map.contains(cell) ? map.cells[map.index_of(cell)] : kWall;
}

/// The level step towards which stairs rise, or no step for any other kind of cell.
constexpr Cell rise_of(char kind) {
  return {(kind == '>') - (kind == '<'), (kind == 'v') - (kind == '^'), 0};
}
constexpr bool is_stairs(char kind) { return rise_of(kind) != Cell{}; }

/// Whether sight and flight pass between two open cells, one on top of the other.
constexpr bool is_shaft(char lower_kind, char upper_kind) {
  return upper_kind == kAir || (upper_kind == kLadder && lower_kind == kLadder);
}

/// Whether a walker stays up here. Air bears one only on the ground or on top of a wall.
inline bool can_stand(const Grid& map, Cell cell) {
  const char kind = kind_at(map, cell);
  return kind != kWall && (kind != kAir || kind_at(map, below(cell)) == kWall);
}

/// Whether a walker can stand here, and cross it in any direction on the level.
inline bool is_level(const Grid& map, Cell cell) {
  return can_stand(map, cell) && !is_stairs(kind_at(map, cell));
}

/// Where a walker comes to rest who is let go in an open cell.
Cell landing(const Grid& map, Cell cell);

/// Where stairs lead, if the cell holds stairs that have air above them and footing at their top.
std::optional<Cell> top_of_stairs(const Grid& map, Cell cell);

/// The cell that a walker enters by heading for the next one along x or y: that cell, or one
/// above or below it by stairs. It may be a cell to fall from. Nothing if the way is barred.
std::optional<Cell> walk_across(const Grid& map, Cell from, Cell next);

/// Whether a flyer passes from an open cell into one that shares a face with it.
bool can_fly_across(const Grid& map, Cell from, Cell next);

/// Up to 26 cells, without allocation.
class Neighbours {
 public:
  void add(Cell cell) { cells_[size_++] = cell; }
  std::size_t size() const { return size_; }
  const Cell* begin() const { return cells_.data(); }
  const Cell* end() const { return cells_.data() + size_; }

 private:
  std::array<Cell, 26> cells_;
  std::size_t size_ = 0;
};

/// The cells that a path can step to. Every step can be taken both ways, so none is a fall; none
/// cuts a corner; and a straight move from one cell's centre to the other's gets there.
Neighbours steps_from(const Grid& map, Cell from, Travel travel);

}  // namespace hamlet
