#pragma once

#include <vector>

/// Mark Glickman's rating system, from "Parameter estimation in large dynamic paired comparison
/// experiments", Applied Statistics 48 (1999). A bot's strength never changes, so its deviation
/// does not grow with time.
namespace hamlet::classroom {

struct Rating {
  double value = 1500;
  double deviation = 350;
};

struct RatedGame {
  Rating rival;
  double score = 0;  ///< 1 for a win, and a half for a draw.
};

/// After one rating period with those games.
Rating rating_after(Rating before, const std::vector<RatedGame>& games);

}  // namespace hamlet::classroom
