#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "engine/world/step_context.h"

namespace hamlet {

/// Finds the changed cells that an agent sees and does not know of. The changes are kept by square
/// of the map, so that those out of range cost nothing, and one that the agent knows is looked at
/// only once. It holds no state of the world's.
class ChangeIndex {
 public:
  explicit ChangeIndex(const StepContext& context);

  /// Call it for each change of the map.
  void add(std::uint32_t index);
  /// Call it when the agent has left.
  void forget(AgentId agent) { backlogs_.erase(agent); }

  /// At most kMostCellsLearnedATick.
  std::vector<Cell> news_in_sight(const Actor& actor);

 private:
  static constexpr std::int32_t kSide = 16;

  /// Its changed cells, by the number of each one's latest change.
  using Square = std::map<std::uint64_t, std::uint32_t>;

  /// What one agent has yet to learn of one square.
  struct Backlog {
    std::uint64_t last_change = 0;  ///< That `cells` takes account of.
    std::set<std::uint32_t> cells;
  };

  void look_at(const Square& square, const Actor& actor, Backlog& backlog,
               std::vector<Cell>& news) const;

  const StepContext& context_;
  Grid shape_;  ///< Of the map, with a square for a cell.
  std::map<std::size_t, Square> squares_;
  std::uint64_t changes_ = 0;
  std::unordered_map<std::uint32_t, std::uint64_t> latest_changes_;  ///< By cell.
  std::unordered_map<AgentId, std::unordered_map<std::size_t, Backlog>> backlogs_;
};

}  // namespace hamlet
