#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hamlet/lessons/grader/roster.h"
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

struct TournamentOptions {
  std::uint64_t seed = 1;
  int rounds = 3;
  int jobs = 1;
  fs::path folder;
  Patience patience;
};

/// In each round, every pair plays one seed twice, with sides swapped.
void play_tournament(const lab::Production& world, const std::vector<Submission>& entries,
                     const TournamentOptions& options,
                     const std::function<void(const Match&)>& on_match);

}  // namespace hamlet::course
