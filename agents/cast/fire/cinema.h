#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "hamlet/proto/space.h"

namespace hamlet::cast::fire {

/// The first four are straight, and the others cross a corner.
inline constexpr std::size_t kDirections = 8;
inline constexpr float kUnreachable = 1e6F;

/// A step across a corner takes no longer. It counts for a little more, so that ways do not zigzag.
constexpr float length_of_step(std::size_t direction) { return direction < 4 ? 1 : 1.1F; }

/// What a filmgoer knows before the film: the room, and the way to each exit. Cells go by index.
struct Cinema {
  struct Spot {
    float x = 0;
    float y = 0;
  };

  /// From one cell to one exit.
  struct Way {
    float length = kUnreachable;
    std::uint32_t steps = 0;
    std::uint32_t next = 0;  ///< The cell to step to. In the exit, that is the same cell.
  };

  struct Exit {
    std::string name;
    Cell spot;
    std::vector<Way> ways;  ///< From each cell.
  };

  /// The map has one layer.
  Cinema(Grid room, const std::vector<Place>& doors);

  Grid map;
  std::vector<Spot> spots;
  /// Where a step from each cell leads: to the same cell, if a wall is in the way.
  std::vector<std::array<std::uint32_t, kDirections>> beside;
  std::vector<Exit> exits;
};

}  // namespace hamlet::cast::fire
