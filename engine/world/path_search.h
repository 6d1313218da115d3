#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/world/search_map.h"
#include "hamlet/proto/terrain.h"

namespace hamlet {

/// A* over the steps of steps_from(), run in slices; on a map of one layer it expands only jump
/// points. It holds scratch memory for one search at a time, and no state of the world's.
class PathSearch {
 public:
  explicit PathSearch(const Grid& map);

  void start(Cell from, Cell to, Travel travel);
  /// On a changed form of the map, which must stay as it is until the search is done.
  void start(const SearchMap& map, Cell from, Cell to, Travel travel);
  /// That of the latest search.
  const Grid& map() const { return map_ != nullptr ? map_->grid() : grid_; }
  /// Searches until it is done or the budget is spent, and returns whether it is done. The last
  /// expansion may overdraw the budget.
  bool advance(std::int64_t& budget);
  /// What this search has spent: about one for each cell that it looked at.
  std::int64_t work() const { return work_; }
  /// Every cell of the path that was found, from the goal to the start. Empty if there is none,
  /// which Regions tells sooner for a map with no changes.
  std::vector<Cell> path_backwards() const;

  /// A whole search at once, with no budget.
  std::vector<Cell> find_backwards(Cell from, Cell to, Travel travel);

 private:
  struct Node {
    std::int64_t cost = 0;
    std::uint32_t search = 0;  ///< The node is stale unless this is the present search.
    std::uint32_t parent = 0;
  };

  struct Candidate {
    std::int64_t estimate;
    std::int64_t cost;
    std::uint32_t node;

    /// Whether this one comes later. A total order, so that any heap gives the same path.
    bool operator<(const Candidate& other) const;
  };

  /// Nodes come in pages, made when first touched, so that memory follows what was searched.
  static constexpr std::size_t kPageNodes = 64;
  using Page = std::array<Node, kPageNodes>;

  const Node& node(std::size_t index) const {
    return (*pages_[index / kPageNodes])[index % kPageNodes];
  }
  void reach(Cell cell, std::int64_t cost, std::uint32_t parent);
  void expand_steps(Cell cell, const Candidate& best);
  void expand_jumps(Cell cell, const Candidate& best);

  const Grid& grid_;
  std::optional<SearchMap> original_;  ///< Made for the first search, which may never come.
  const SearchMap* map_ = nullptr;
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<Candidate> open_;
  std::uint32_t search_ = 0;
  std::int64_t work_ = 0;
  bool found_ = false;
  Cell from_;
  Cell to_;
  Travel travel_ = Travel::kWalking;
};

/// In cells: 1, the root of 2 or the root of 3 for each step.
double length_of(const std::vector<Cell>& path);

}  // namespace hamlet
