#pragma once

#include "engine/loader/world_spec.h"
#include "engine/world/changed_map.h"
#include "hamlet/proto/batch.h"

namespace hamlet {

/// Whether no wall or floor lies between two locations in open cells. The same in both directions.
/// A line may graze a corner, but not pass between two walls that touch.
bool has_line_of_sight(const Grid& map, Vec3 from, Vec3 to);

/// A world's senses, applied to its map.
class Sight {
 public:
  /// The map must outlive it.
  Sight(const Senses& senses, const ChangedMap& map);

  bool is_clear(Vec3 from, Vec3 to) const {
    return map_.has_changed() ? is_clear_on_changed_map(from, to)
                              : !had_obstacles_ || has_line_of_sight(map_.grid(), from, to);
  }
  /// In range, in the view cone or very near, and behind no wall or floor.
  bool sees(const Body& observer, Vec3 location) const;
  /// The middle of an open cell, or any face of a wall.
  bool sees_cell(const Body& observer, Cell cell) const;

 private:
  bool is_clear_on_changed_map(Vec3 from, Vec3 to) const;

  const ChangedMap& map_;
  Senses senses_;
  bool had_obstacles_;
};

}  // namespace hamlet
