#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "engine/world/step_context.h"

namespace hamlet {

/// Finds the changed cells that an agent sees and does not know of. The changes are kept by square
/// of the map, so that a square costs nothing that is out of range, or that the agent knows whole.
/// It holds no state of the world's.
class ChangeIndex {
 public:
  explicit ChangeIndex(const StepContext& context);

  /// Call it for each change of the map.
  void add(std::uint32_t index);
  /// Call it when the agent has left.
  void forget(AgentId agent) { known_.erase(agent); }

  /// At most kMostCellsLearnedATick.
  std::vector<Cell> news_in_sight(const Actor& actor);

 private:
  static constexpr std::int32_t kSide = 16;

  struct Square {
    std::uint64_t changes = 0;  ///< A count.
    std::set<std::uint32_t> cells;
  };

  /// Returns whether the actor knows the whole square already.
  bool look_at(const Square& square, const Actor& actor, std::vector<Cell>& news) const;

  const StepContext& context_;
  Grid shape_;  ///< Of the map, with a square for a cell.
  std::map<std::size_t, Square> squares_;
  /// By agent and square, the count of changes when it last knew them all.
  std::unordered_map<AgentId, std::unordered_map<std::size_t, std::uint64_t>> known_;
};

}  // namespace hamlet
