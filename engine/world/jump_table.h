#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/world/changed_map.h"

namespace hamlet {

/// The jumps of jump point search on a map of one layer, without cutting corners (Harabor and
/// Grastien, 2012). A bit marks each cell where a straight run must stop, so that a run is scanned
/// 64 cells at a time.
class JumpTable {
 public:
  explicit JumpTable(const ChangedMap& map);

  /// Follows a change of that cell.
  void update(Cell cell);

  /// How many steps in that direction lead to the goal or to a cell where a shortest path may
  /// turn, or 0 if a wall comes first. Adds the words that it read to `work`.
  std::int32_t jump(Cell from, Cell direction, Cell goal, std::int64_t& work) const;

 private:
  /// The map as lanes that all run in one direction.
  struct Lanes {
    Cell direction;
    Cell origin;  ///< The corner where the first lane begins.
    std::size_t words_in_lane = 0;
    std::vector<std::uint64_t> stops;

    std::int32_t lane_of(Cell cell) const { return direction.x != 0 ? cell.y : cell.x; }
    std::int32_t position_of(Cell cell) const {
      return (cell.x - origin.x) * direction.x + (cell.y - origin.y) * direction.y;
    }
    void mark(std::int32_t lane, std::int32_t position, bool stops_here = true);
  };

  Lanes lanes_along(Cell direction) const;
  const Lanes& lanes_for(Cell direction) const;
  std::int32_t run(const Lanes& lanes, Cell from, Cell goal, std::int64_t& work) const;

  const Grid& map() const { return map_.grid(); }

  const ChangedMap& map_;
  std::array<Lanes, 4> lanes_;
};

}  // namespace hamlet
