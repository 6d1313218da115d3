#include "engine/world/planning_maps.h"

#include <algorithm>
#include <utility>

namespace hamlet {
namespace {

constexpr std::size_t kMostCellsInAllSlots = std::size_t{1} << 24U;

}  // namespace

PlanningMaps::PlanningMaps(const Grid& original)
    : original_(original),
      most_slots_(static_cast<AgentId>(
          std::max<std::size_t>(kMostCellsInAllSlots / (original.cells.size() + 1), 1))) {}

void PlanningMaps::set(Slot& slot, std::uint32_t index, char kind) const {
  if (slot.map.grid().cells[index] == kind) return;
  slot.map.set(index, kind);
  if (kind == original_.cells[index]) {
    slot.changed.erase(index);
  } else {
    slot.changed.insert(index);
  }
}

const SearchMap& PlanningMaps::of(const Actor& actor, const ChangedCells& exceptions) {
  Slot& slot = slots_.try_emplace(actor.body.id % most_slots_, original_).first->second;
  const ChangedCells& known = actor.known_cells;
  if (std::exchange(slot.owner, actor.body.id) != actor.body.id) {
    slot.stale = slot.changed;
    for (const auto& [index, kind] : known) set(slot, index, kind);
  }
  for (const std::uint32_t index : std::exchange(slot.stale, {})) {
    if (exceptions.contains(index)) continue;
    const auto cell = known.find(index);
    set(slot, index, cell != known.end() ? cell->second : original_.cells[index]);
  }
  for (const auto& [index, kind] : exceptions) {
    set(slot, index, kind);
    slot.stale.insert(index);
  }
  return slot.map;
}

PlanningMaps::Slot* PlanningMaps::slot_owned_by(AgentId agent) {
  const auto slot = slots_.find(agent % most_slots_);
  return slot != slots_.end() && slot->second.owner == agent ? &slot->second : nullptr;
}

void PlanningMaps::note_change(AgentId agent, std::uint32_t index) {
  if (Slot* slot = slot_owned_by(agent)) slot->stale.insert(index);
}

void PlanningMaps::forget(AgentId agent) {
  if (Slot* slot = slot_owned_by(agent)) slot->owner = 0;
}

}  // namespace hamlet
