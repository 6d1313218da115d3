#pragma once

#include "engine/loader/settings.h"

namespace hamlet {

/// Adds to `[cast]` the members that `seats` in a `[teams.NAME]` table stands for: Red1, Red2 and
/// so on. A member's own table lies over what it gets from its team.
void add_team_seats(Setting& root);

}  // namespace hamlet
