#pragma once

#include <algorithm>
#include <vector>

#include "engine/world/step_context.h"

// The map as one agent knows it: as it was at the start, with the changes that the agent has seen.

namespace hamlet {

/// So that a batch stays small. The rest follow in the next ticks.
inline constexpr std::size_t kMostCellsLearnedATick = 1024;

template <class Visit>
void for_each_in_box(Cell a, Cell b, Visit visit) {
  for (std::int32_t z = std::min(a.z, b.z); z <= std::max(a.z, b.z); ++z) {
    for (std::int32_t y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
      for (std::int32_t x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) visit(Cell{x, y, z});
    }
  }
}

/// A wall outside the map.
char known_kind(const StepContext& context, const Actor& actor, Cell cell);
/// Whether it knows every cell of the box as it is.
bool knows_box(const StepContext& context, const Actor& actor, Cell a, Cell b);

/// Whether it has what the door asks for.
bool opens_for(const Door& door, const WorldState& state, const Actor& actor);
/// As known_kind, but a door that opens for it is floor.
char expected_kind(const StepContext& context, const Actor& actor, Cell cell);
/// The cells for which expected_kind may differ from the map at the start.
ChangedCells expected_cells(const StepContext& context, const Actor& actor);

/// The cells that it sees, and knows otherwise.
std::vector<Cell> news_in_sight(const StepContext& context, const Actor& actor);
/// Whether that cell, as it is now, may bar the actor's route or shorten it.
bool bears_on_route(const Grid& map, const Actor& actor, Cell cell);

/// How a batch tells of a change.
Event cell_event(const Grid& map, CellChange change);

}  // namespace hamlet
