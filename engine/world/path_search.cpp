#include "engine/world/path_search.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <tuple>

namespace hamlet {
namespace {

// Whole numbers, so that equal paths tie exactly on every machine.
constexpr std::int64_t kOneAxisCost = 10'000'000'000;
constexpr std::int64_t kTwoAxesCost = 14'142'135'624;
constexpr std::int64_t kThreeAxesCost = 17'320'508'076;

/// The cost of the shortest path between two cells with nothing in the way.
std::int64_t free_cost(Cell a, Cell b) {
  const std::int64_t x = std::abs(a.x - b.x);
  const std::int64_t y = std::abs(a.y - b.y);
  const std::int64_t z = std::abs(a.z - b.z);
  const std::int64_t least = std::min({x, y, z});
  const std::int64_t most = std::max({x, y, z});
  const std::int64_t middle = x + y + z - least - most;
  return least * kThreeAxesCost + (middle - least) * kTwoAxesCost + (most - middle) * kOneAxisCost;
}

Cell direction_between(Cell from, Cell to) {
  const auto sign = [](std::int32_t gap) { return std::clamp(gap, -1, 1); };
  return {sign(to.x - from.x), sign(to.y - from.y), sign(to.z - from.z)};
}

}  // namespace

bool PathSearch::Candidate::operator<(const Candidate& other) const {
  // Among equal estimates the deepest goes first, which crosses open ground without spreading.
  return std::tie(other.estimate, cost, other.node) < std::tie(estimate, other.cost, node);
}

PathSearch::PathSearch(const Grid& map) : grid_(map), pages_(map.cells.size() / kPageNodes + 1) {}

void PathSearch::start(Cell from, Cell to, Travel travel) {
  if (!original_) original_.emplace(grid_);
  start(*original_, from, to, travel);
}

void PathSearch::start(const SearchMap& map, Cell from, Cell to, Travel travel) {
  map_ = &map;
  if (++search_ == 0) {
    for (auto& page : pages_) page.reset();
    search_ = 1;
  }
  from_ = from;
  to_ = to;
  travel_ = travel;
  work_ = 0;
  found_ = false;
  open_.clear();
  if (!map.grid().is_open(to)) return;
  reach(from, 0, static_cast<std::uint32_t>(map.grid().index_of(from)));
}

void PathSearch::reach(Cell cell, std::int64_t cost, std::uint32_t parent) {
  const auto index = static_cast<std::uint32_t>(map().index_of(cell));
  std::unique_ptr<Page>& page = pages_[index / kPageNodes];
  if (!page) page = std::make_unique<Page>();
  Node& reached = (*page)[index % kPageNodes];
  if (reached.search == search_ && reached.cost <= cost) return;
  reached = {cost, search_, parent};
  open_.push_back({cost + free_cost(cell, to_), cost, index});
  std::push_heap(open_.begin(), open_.end());
}

void PathSearch::expand_steps(Cell cell, const Candidate& best) {
  for (const Cell next : steps_from(map(), cell, travel_)) {
    ++work_;
    reach(next, best.cost + free_cost(cell, next), best.node);
  }
}

void PathSearch::expand_jumps(Cell cell, const Candidate& best) {
  const auto jump = [&](Cell direction) {
    const std::int32_t steps = map_->jumps()->jump(cell, direction, to_, work_);
    const Cell next = cell + Cell{direction.x * steps, direction.y * steps};
    if (steps != 0) reach(next, best.cost + free_cost(cell, next), best.node);
  };
  if (cell == from_) {
    for (const Cell next : steps_from(map(), cell, travel_)) jump(direction_between(cell, next));
    return;
  }
  const Cell heading = direction_between(map().cell_at(node(best.node).parent), cell);
  jump(heading);
  if (heading.x != 0 && heading.y != 0) {
    jump({heading.x, 0});
    jump({0, heading.y});
    return;
  }
  for (const Cell side : {Cell{heading.y, heading.x}, Cell{-heading.y, -heading.x}}) {
    if (map().is_open(cell + side + Cell{-heading.x, -heading.y})) continue;
    jump(side);
    jump(heading + side);
  }
}

bool PathSearch::advance(std::int64_t& budget) {
  while (budget > 0) {
    if (open_.empty()) return true;
    std::pop_heap(open_.begin(), open_.end());
    const Candidate best = open_.back();
    open_.pop_back();
    const Cell cell = map().cell_at(best.node);
    found_ = cell == to_;
    if (found_) return true;
    const std::int64_t before = work_++;
    if (best.cost == node(best.node).cost) {
      map_->jumps() ? expand_jumps(cell, best) : expand_steps(cell, best);
    }
    budget -= work_ - before;
  }
  return false;
}

std::vector<Cell> PathSearch::path_backwards() const {
  if (!found_) return {};
  std::vector<Cell> path{to_};
  while (path.back() != from_) {
    const Cell parent = map().cell_at(node(map().index_of(path.back())).parent);
    const Cell step = direction_between(path.back(), parent);
    while (path.back() != parent) path.push_back(path.back() + step);
  }
  return path;
}

std::vector<Cell> PathSearch::find_backwards(Cell from, Cell to, Travel travel) {
  std::int64_t budget = std::numeric_limits<std::int64_t>::max();
  start(from, to, travel);
  advance(budget);
  return path_backwards();
}

double length_of(const std::vector<Cell>& path) {
  std::array<double, 4> steps_by_axes{};
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Cell step = direction_between(path[i - 1], path[i]);
    const int axes = std::abs(step.x) + std::abs(step.y) + std::abs(step.z);
    ++steps_by_axes[static_cast<std::size_t>(axes)];
  }
  return steps_by_axes[1] + steps_by_axes[2] * std::numbers::sqrt2 +
         steps_by_axes[3] * std::numbers::sqrt3;
}

}  // namespace hamlet
