#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "engine/world/search_map.h"
#include "engine/world/state.h"

namespace hamlet {

/// The maps on which agents' routes are searched. Each agent has its own as far as memory allows,
/// so that a search need only add what the agent has learned since its last. It holds no state of
/// the world's.
class PlanningMaps {
 public:
  /// The original must outlive it.
  explicit PlanningMaps(const Grid& original);

  /// The map as the actor knows it, with `exceptions` on top. It stays so until the next call.
  const SearchMap& of(const Actor& actor, const ChangedCells& exceptions);
  /// Call it whenever one of the agent's known cells changes.
  void note_change(AgentId agent, std::uint32_t index);
  /// Call it when the agent has left.
  void forget(AgentId agent);

 private:
  struct Slot {
    explicit Slot(const Grid& original) : map(original) {}

    SearchMap map;
    AgentId owner = 0;
    std::set<std::uint32_t> changed;  ///< The cells that differ from the original.
    std::set<std::uint32_t> stale;    ///< The cells that may differ from what the owner knows.
  };

  void set(Slot& slot, std::uint32_t index, char kind) const;
  Slot* slot_owned_by(AgentId agent);

  const Grid& original_;
  AgentId most_slots_;
  std::map<AgentId, Slot> slots_;  ///< By seat, modulo most_slots_.
};

}  // namespace hamlet
