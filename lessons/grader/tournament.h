#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hamlet/lessons/grader/trial.h"

namespace hamlet::course {

struct Match {
  std::string red;
  std::string blue;
  std::uint64_t seed = 0;
  std::int64_t red_points = 0;
  std::int64_t blue_points = 0;
  bool red_forfeits = false;
  bool blue_forfeits = false;
  std::string fault;
  std::string recording;  ///< From the tournament's folder. Empty if it was not played.
};

struct Standing {
  std::string name;
  int won = 0;
  int drawn = 0;
  int lost = 0;
  int forfeited = 0;  ///< Among those lost.
  std::int64_t points = 0;
  double share = 0;  ///< Of its matches, with a draw as half a win.
  double low = 0;    ///< The 95% interval of that.
  double high = 0;

  int played() const { return won + drawn + lost; }
};

struct TournamentOptions {
  std::uint64_t seed = 1;
  int rounds = 3;
  fs::path folder;
  Patience patience;
};

/// In each round, every pair plays one seed twice, with sides swapped.
std::vector<Match> play_tournament(const lab::Production& world,
                                   const std::vector<Submission>& entries,
                                   const TournamentOptions& options,
                                   const std::function<void(const Match&)>& on_match);

/// Best first.
std::vector<Standing> standings_of(const std::vector<Match>& matches);

/// standings.csv, matches.csv and standings.html.
void write_results(const fs::path& folder, const std::vector<Match>& matches);

}  // namespace hamlet::course
