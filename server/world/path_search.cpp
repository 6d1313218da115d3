#include "hamlet/server/world/path_search.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>

namespace hamlet {
namespace {

constexpr std::int64_t kStraightCost = 1'000'000'000;
constexpr std::int64_t kDiagonalCost = 1'414'213'562;

constexpr std::array<Cell, 8> kSteps{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

Cell beside(Cell cell, Cell step) { return {cell.x + step.x, cell.y + step.y, cell.z + step.z}; }

bool can_step(const Grid& map, Cell from, Cell to) {
  return map.is_open(to) && map.is_open({from.x, to.y, to.z}) && map.is_open({to.x, from.y, to.z});
}

std::int64_t octile_distance(Cell a, Cell b) {
  const std::int64_t across = std::abs(a.x - b.x);
  const std::int64_t down = std::abs(a.y - b.y);
  return std::min(across, down) * kDiagonalCost + std::abs(across - down) * kStraightCost;
}

}  // namespace

bool PathSearch::Candidate::operator<(const Candidate& other) const {
  // Among equal estimates the deepest goes first, which crosses open ground without spreading.
  return std::tie(other.estimate, cost, other.node) < std::tie(estimate, other.cost, node);
}

void PathSearch::label_regions() {
  regions_.assign(map_.cells.size(), 0);
  std::int32_t region = 0;
  std::vector<Cell> frontier;
  for (std::size_t seed = 0; seed < regions_.size(); ++seed) {
    if (regions_[seed] != 0 || map_.cells[seed] == kWall) continue;
    regions_[seed] = ++region;
    frontier.push_back(map_.cell_at(seed));
    while (!frontier.empty()) {
      const Cell cell = frontier.back();
      frontier.pop_back();
      for (const Cell step : kSteps) {
        const Cell next = beside(cell, step);
        if (!can_step(map_, cell, next) || regions_[map_.index_of(next)] != 0) continue;
        regions_[map_.index_of(next)] = region;
        frontier.push_back(next);
      }
    }
  }
}

bool PathSearch::connected(Cell a, Cell b) {
  if (!map_.is_open(a) || !map_.is_open(b)) return false;
  if (regions_.empty()) label_regions();
  return regions_[map_.index_of(a)] == regions_[map_.index_of(b)];
}

void PathSearch::start(Cell from, Cell to) {
  if (++search_ == 1 || search_ == 0) {
    nodes_.assign(map_.cells.size(), {});
    search_ = 1;
  }
  from_ = from;
  to_ = to;
  open_.clear();
  reach(from, 0, 0);
}

void PathSearch::reach(Cell cell, std::int64_t cost, std::uint32_t parent) {
  const auto index = static_cast<std::uint32_t>(map_.index_of(cell));
  Node& node = nodes_[index];
  if (node.search == search_ && node.cost <= cost) return;
  node = {cost, search_, parent};
  open_.push_back({cost + octile_distance(cell, to_), cost, index});
  std::push_heap(open_.begin(), open_.end());
}

bool PathSearch::advance(std::int64_t& budget) {
  while (budget > 0) {
    std::pop_heap(open_.begin(), open_.end());
    const Candidate best = open_.back();
    open_.pop_back();
    if (best.cost != nodes_[best.node].cost) continue;
    --budget;
    const Cell cell = map_.cell_at(best.node);
    if (cell == to_) return true;
    for (const Cell step : kSteps) {
      const Cell next = beside(cell, step);
      if (can_step(map_, cell, next))
        reach(next, best.cost + octile_distance(cell, next), best.node);
    }
  }
  return false;
}

std::vector<Cell> PathSearch::path_backwards() const {
  std::vector<Cell> path;
  for (Cell cell = to_; cell != from_; cell = map_.cell_at(nodes_[map_.index_of(cell)].parent)) {
    path.push_back(cell);
  }
  return path;
}

}  // namespace hamlet
