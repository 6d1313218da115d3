#include "server/classic/nav_graph.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <queue>
#include <set>
#include <utility>

#include "engine/loader/doors.h"
#include "engine/world/strides.h"
#include "server/classic/probes.h"

namespace hamlet::classic {
namespace {

using Points = std::vector<NavPoint>;

/// Pogamut heads for no point that is farther.
constexpr std::int32_t kFarthestPoint = 2000;
constexpr std::int64_t kAnywhere = std::numeric_limits<std::int32_t>::max();

std::size_t nearest_of(const Points& points, Vec3 location) {
  const auto found = std::ranges::min_element(points, {}, [&](const NavPoint& point) {
    return distance_squared(point.location, location);
  });
  return static_cast<std::size_t>(found - points.begin());
}

/// The points within reach, nearest first.
std::vector<std::size_t> around(const Points& points, Vec3 location, std::int64_t reach) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (within(points[i].location, location, reach)) found.push_back(i);
  }
  std::ranges::sort(found, {}, [&](std::size_t i) {
    return std::pair(distance_squared(points[i].location, location), i);
  });
  return found;
}

/// The nearest point, and any that are just as near.
std::vector<std::size_t> all_nearest(const Points& points, Vec3 location) {
  const auto gap = [&](std::size_t i) { return distance_squared(points[i].location, location); };
  std::vector<std::size_t> found{nearest_of(points, location)};
  for (std::size_t i = found[0] + 1; i < points.size(); ++i) {
    if (gap(i) == gap(found[0])) found.push_back(i);
  }
  return found;
}

/// Both ends included. Empty if every route is longer than `longest`.
std::vector<std::size_t> shortest_route(const Points& points, std::size_t from, std::size_t to,
                                        std::int64_t longest) {
  using Entry = std::pair<std::int64_t, std::size_t>;
  std::vector<std::int64_t> lengths(points.size(), longest + 1);
  std::vector<std::size_t> onward(points.size());
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(lengths[to] = 0, to);
  while (!open.empty() && open.top().second != from) {
    const auto [length, point] = open.top();
    open.pop();
    for (const std::size_t next : points[point].links) {
      const std::int64_t longer = length + distance(points[point].location, points[next].location);
      if (longer >= lengths[next]) continue;
      onward[next] = point;
      open.emplace(lengths[next] = longer, next);
    }
  }
  if (open.empty()) return {};
  std::vector<std::size_t> route{from};
  while (route.back() != to) route.push_back(onward[route.back()]);
  return route;
}

/// The cells that can be walked to from a root, nearest first, and the way back from each.
class FloodFill {
 public:
  FloodFill(const Grid& map, Cell root) : map_(map), parents_(map.cells.size(), kUnreached) {
    if (can_stand(map_, root)) reach(root, root);
    for (std::size_t i = 0; i < cells_.size() && cells_.size() < kMostCells; ++i) {
      for (const Cell next : steps_from(map_, cells_[i], Travel::kWalking)) {
        if (!reached(next)) reach(next, cells_[i]);
      }
    }
  }

  const std::vector<Cell>& cells() const { return cells_; }
  bool reached(Cell cell) const {
    return map_.contains(cell) && parents_[map_.index_of(cell)] != kUnreached;
  }
  /// A root is its own.
  Cell parent(Cell cell) const { return map_.cell_at(parents_[map_.index_of(cell)]); }

 private:
  static constexpr std::uint32_t kUnreached = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::size_t kMostCells = std::size_t{1} << 20U;

  void reach(Cell cell, Cell from) {
    parents_[map_.index_of(cell)] = static_cast<std::uint32_t>(map_.index_of(from));
    cells_.push_back(cell);
  }

  const Grid& map_;
  std::vector<std::uint32_t> parents_;
  std::vector<Cell> cells_;
};

/// Where guests start or, if that is anywhere, a cell of the largest region.
Cell root_of(const WorldSpec& world) {
  if (!world.guests.starts.empty()) return landing(*world.map, world.guests.starts.front().spot);
  return world.regions(Travel::kWalking).mainland().value_or(Cell{});
}

/// Grows the graph from the flood's root, so that it is connected at every moment.
class GraphBuilder {
 public:
  GraphBuilder(const WorldSpec& world, const Grid& map, Points& points)
      : world_(world), map_(map), flood_(map_, root_of(world)), points_(points) {}

  void build() {
    const std::vector<Cell>& cells = flood_.cells();
    add_point(cells.empty() ? Cell{} : cells.front());
    constexpr double kPointsInTheOpen = 80;
    constexpr std::int64_t kLeastSpacing = 4;
    const double area = static_cast<double>(cells.size()) / kPointsInTheOpen;
    spacing_ = std::max<std::int64_t>(kLeastSpacing, std::llround(std::sqrt(area))) * kCellSize;

    for (const Door& door : world_.doors) add_landmark(door.cells[door.cells.size() / 2]);
    for (const Place& place : world_.places) add_landmark(place.spot);
    for (const Item& item : world_.items) add_landmark(cell_of(item.location));
    for_samples(
        [&](Cell cell) { return within(nearest_to(cell), at(cell), spacing_) || add(cell); });
    // A new point may become the nearest of a cell behind a wall, so this takes a few rounds.
    for (std::size_t before = 0; before != points_.size() && !full_;) {
      before = points_.size();
      for_samples([&](Cell cell) { return give_access(cell); });
      // Loops are judged by the nearest points, so those must be right first.
      if (before == points_.size()) for_samples([&](Cell cell) { return close_loops(cell); });
    }
  }

 private:
  Vec3 at(Cell cell) const { return on_foot(map_, centre_of(cell)); }
  Vec3 nearest_to(Cell cell) const { return points_[nearest_of(points_, at(cell))].location; }
  bool can_run_to(Cell cell, std::size_t point) const {
    return can_run(map_, at(cell), points_[point].location);
  }
  std::int64_t longest_link() const { return 2 * spacing_ + kCellSize; }

  /// Until the visit says that the graph is full.
  template <class Visit>
  void for_samples(Visit visit) {
    constexpr std::size_t kMostSamples = 8192;
    const std::vector<Cell>& cells = flood_.cells();
    for (std::size_t i = 0; i < cells.size() && !full_; i += cells.size() / kMostSamples + 1) {
      full_ = !visit(cells[i]);
    }
  }

  /// One step of a path, or a level line with room on both sides.
  bool is_link(Cell a, Cell b) const {
    constexpr std::int32_t kRoom = 45;
    if (a == b) return true;
    if (std::abs(a.x - b.x) <= 1 && std::abs(a.y - b.y) <= 1) {
      const Neighbours steps = steps_from(map_, a, Travel::kWalking);
      return std::ranges::find(steps, b) != steps.end();
    }
    if (a.z != b.z) return false;
    const Vec3 from = centre_of(a);
    const std::int64_t pieces = distance(from, centre_of(b)) / (2 * kRoom - 2) + 1;
    for (std::int64_t piece = 0; piece <= pieces; ++piece) {
      const Vec3 on_line = between(from, centre_of(b), piece, pieces);
      for (const Vec3 side : {Vec3{kRoom, kRoom}, Vec3{kRoom, -kRoom}}) {
        if (!is_level(map_, cell_of(on_line + side))) return false;
        if (!is_level(map_, cell_of(on_line - side))) return false;
      }
    }
    return true;
  }

  bool links_to_graph(Cell cell) const {
    return std::ranges::any_of(around(points_, at(cell), longest_link()), [&](std::size_t point) {
      return is_link(cell, cell_of(points_[point].location));
    });
  }

  /// Adds a point, with each link that saves more than a little of the way.
  void add_point(Cell cell) {
    const std::vector<std::size_t> near = around(points_, at(cell), longest_link());
    if (!near.empty() && points_[near.front()].location == at(cell)) return;
    const std::size_t added = points_.size();
    points_.push_back({at(cell), {}});
    for (const std::size_t other : near) {
      const std::int64_t length = distance(at(cell), points_[other].location);
      if (!is_link(cell, cell_of(points_[other].location)) ||
          !shortest_route(points_, other, added, length * 6 / 5).empty()) {
        continue;
      }
      points_[added].links.push_back(other);
      points_[other].links.push_back(added);
    }
  }

  /// The farthest cell on the way back to the root that one link leads to.
  Cell one_link_back(Cell from) const {
    Cell back = flood_.parent(from);
    for (Cell next = flood_.parent(back);
         next != back && within(at(from), at(next), longest_link()) && is_link(from, next);
         next = flood_.parent(back)) {
      back = next;
    }
    return back;
  }

  /// Adds a point and those that tie it to the graph, or nothing if they would be too many.
  bool add(Cell cell, std::size_t most = NavGraph::kMostPoints) {
    std::vector<Cell> chain{cell};
    while (points_.size() + chain.size() <= most) {
      if (links_to_graph(chain.back())) {
        for (; !chain.empty(); chain.pop_back()) add_point(chain.back());
        return true;
      }
      chain.push_back(one_link_back(chain.back()));
    }
    return false;
  }

  /// Doors, places and items get points of their own, but may not crowd out the rest.
  void add_landmark(Cell cell) {
    constexpr std::size_t kMostForLandmarks = NavGraph::kMostPoints / 3;
    if (flood_.reached(cell)) add(cell, kMostForLandmarks);
  }

  /// Adds points until each of those nearest to the cell can be run to. Pogamut may take any of
  /// them, and measures through floors.
  bool give_access(Cell cell) {
    for (const std::size_t point : all_nearest(points_, at(cell))) {
      if (can_run_to(cell, point)) continue;
      const Cell other = cell_of(points_[point].location);
      // A point in line with the other storey's is nearer than that one to all of this storey.
      const Cell in_line{other.x, other.y, cell.z};
      const bool helps =
          other.z != cell.z && flood_.reached(in_line) && can_run(map_, at(cell), at(in_line));
      return add(helps ? in_line : cell);
    }
    return true;
  }

  /// Joins neighbouring cells between which the graph goes a long way round.
  bool close_loops(Cell cell) {
    const std::size_t here = nearest_of(points_, at(cell));
    for (const Cell next : steps_from(map_, cell, Travel::kWalking)) {
      const std::size_t there = nearest_of(points_, at(next));
      if (there <= here || !flood_.reached(next) || !can_run_to(cell, here) ||
          !can_run_to(next, there) || !compared_.emplace(here, there).second) {
        continue;
      }
      const std::int64_t direct = distance(points_[here].location, at(cell)) + kCellSize +
                                  distance(points_[there].location, at(next));
      if (shortest_route(points_, here, there, 2 * direct + 2 * kCellSize).empty()) {
        return add(cell) && add(next);
      }
    }
    return true;
  }

  const WorldSpec& world_;
  const Grid& map_;
  FloodFill flood_;
  Points& points_;
  std::int64_t spacing_ = 0;
  std::set<std::pair<std::size_t, std::size_t>> compared_;
  bool full_ = false;
};

}  // namespace

NavGraph::NavGraph(const WorldSpec& world)
    : map_(world.doors.empty() ? world.map : std::make_shared<Grid>(with_open_doors(world))) {
  GraphBuilder(world, *map_, points_).build();
}

std::size_t NavGraph::nearest(Vec3 location) const { return nearest_of(points_, location); }

bool NavGraph::is_in_reach(Vec3 location) const {
  return std::ranges::all_of(all_nearest(points_, location), [&](std::size_t point) {
    const Vec3 there = points_[point].location;
    return within(location, there, kFarthestPoint) && can_run(*map_, location, there);
  });
}

std::vector<std::size_t> NavGraph::path(const Grid& map, Vec3 from, Vec3 to) const {
  const auto access = [&](Vec3 location, bool leaving) -> std::optional<std::size_t> {
    for (const std::size_t point : around(points_, location, kAnywhere)) {
      const Vec3 there = points_[point].location;
      if (leaving ? can_run(map, location, there) : can_run(map, there, location)) return point;
    }
    return std::nullopt;
  };
  const auto first = access(from, true);
  const auto last = access(to, false);
  if (!first || !last) return {};
  if (&map == map_.get()) return shortest_route(points_, *first, *last, kAnywhere);
  Points open = points_;
  for (NavPoint& point : open) {
    std::erase_if(point.links, [&](std::size_t link) {
      return !can_run(map, points_[link].location, point.location);
    });
  }
  return shortest_route(open, *first, *last, kAnywhere);
}

}  // namespace hamlet::classic
