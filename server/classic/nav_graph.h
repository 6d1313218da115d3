#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/loader/world_spec.h"

namespace hamlet::classic {

struct NavPoint {
  Vec3 location;
  std::vector<std::size_t> links;  ///< Each can be run in a straight line, both ways.
};

/// A sparse, connected graph over the part of a map that guests can walk to. Where the limit on
/// points allows, the point nearest to any cell can be run to from it, which is how Pogamut gets
/// onto the graph. On a map too intricate for that, it covers what lies nearest the start.
/// It is of the map at the start with every door open, since Pogamut reads it only once.
class NavGraph {
 public:
  /// Pogamut plans all pairs of points before it starts, in cubic time.
  static constexpr std::size_t kMostPoints = 300;

  explicit NavGraph(const WorldSpec& world);

  const std::vector<NavPoint>& points() const { return points_; }
  /// In a straight line. There is always at least one point.
  std::size_t nearest(Vec3 location) const;
  /// Whether Pogamut gets onto the graph from here, whichever nearest point it runs at.
  bool is_in_reach(Vec3 location) const;
  /// The points to pass between two locations. Empty if the graph does not join them.
  std::vector<std::size_t> path(Vec3 from, Vec3 to) const { return path(*map_, from, to); }
  /// The same by the links that a changed map leaves open.
  std::vector<std::size_t> path(const Grid& map, Vec3 from, Vec3 to) const;

 private:
  std::shared_ptr<const Grid> map_;
  std::vector<NavPoint> points_;
};

}  // namespace hamlet::classic
