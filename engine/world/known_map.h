#pragma once

#include <cstddef>

#include "engine/world/step_context.h"

// The map as one agent knows it: as it was at the start, with the changes that the agent has seen.

namespace hamlet {

/// So that a batch stays small. The rest follow in the next ticks.
inline constexpr std::size_t kMostCellsLearnedATick = 1024;

/// A wall outside the map.
char known_kind(const StepContext& context, const Actor& actor, Cell cell);
/// As at_rest.
Vec3 known_rest(const StepContext& context, const Actor& actor, Vec3 location);
/// As is_plain_between.
bool is_known_plain(const StepContext& context, const Actor& actor, Cell a, Cell b);

/// Whether it has what the door asks for.
bool opens_for(const Door& door, const WorldState& state, const Actor& actor);
/// As known_kind, but a door that opens for it is floor.
char expected_kind(const StepContext& context, const Actor& actor, Cell cell);
/// The cells for which expected_kind differs from known_kind.
ChangedCells doors_expected_open(const StepContext& context, const Actor& actor);

/// Whether that cell, as it is now, may bar the actor's route or shorten it.
bool bears_on_route(const Grid& map, const Actor& actor, Cell cell);

/// How a batch tells of a change.
Event cell_event(const Grid& map, CellChange change);

}  // namespace hamlet
