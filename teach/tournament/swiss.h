#pragma once

#include <cstddef>
#include <vector>

#include "teach/tournament/schedule.h"

namespace hamlet::course {

/// Two more than it takes to leave one entry unbeaten, but no more than the entries have rivals for.
int usual_swiss_rounds(std::size_t entries, std::size_t teams);

/// Groups neighbours of `ranked`, which has the best entry first, so that as few as possible meet
/// again. Byes go to the lowest among those who have had the fewest. The search is cut short by a
/// count of steps, so the same arguments always give the same draw.
Draw swiss_draw(const std::vector<std::size_t>& ranked, std::size_t teams,
                const std::vector<Draw>& earlier);

}  // namespace hamlet::course
