#pragma once

#include <cstdint>
#include <vector>

#include "hamlet/proto/space.h"

namespace hamlet {

/// A* over eight neighbours that never cuts a corner, run in slices of so many expansions.
/// It holds scratch memory for one search at a time, and no state of the world's.
class PathSearch {
 public:
  explicit PathSearch(const Grid& map) : map_(map) {}

  /// Whether both are open and some path joins them. Costs no search.
  bool connected(Cell a, Cell b);

  /// The cells must be connected.
  void start(Cell from, Cell to);
  /// Spends expansions from the budget. Returns whether the path is found.
  bool advance(std::int64_t& budget);
  /// The cells after the start, goal first.
  std::vector<Cell> path_backwards() const;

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

  void label_regions();
  void reach(Cell cell, std::int64_t cost, std::uint32_t parent);

  const Grid& map_;
  std::vector<std::int32_t> regions_;
  std::vector<Node> nodes_;
  std::vector<Candidate> open_;
  std::uint32_t search_ = 0;
  Cell from_;
  Cell to_;
};

}  // namespace hamlet
