#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/lessons/grader/tournament.h"

namespace hamlet::course {

enum class Ranking { kPoints, kWins };

/// With its 95% interval, if there are observations enough.
struct Estimate {
  double value = 0;
  std::optional<std::pair<double, double>> interval;
};

struct Standing {
  std::string name;
  std::size_t rank = 0;
  int won = 0;
  int drawn = 0;
  int lost = 0;
  int forfeited = 0;  ///< Among those lost.
  std::int64_t points = 0;
  Estimate win_share;    ///< With a draw as half a win.
  Estimate mean_points;  ///< Without the matches that the rival alone forfeited.
  /// Mean points by rival, in the matches that neither forfeited.
  std::map<std::string, double> head_to_head;
};

/// Best first.
std::vector<Standing> standings_of(const std::vector<Match>& matches, Ranking ranking);

}  // namespace hamlet::course
