#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "teach/grader/trial.h"

namespace hamlet::course {

/// How the paths of its files begin, from the tournament's folder. `number` is from 0.
std::string stem_of_match(std::size_t number);

struct Contender {
  std::string name;
  sandbox::Program program;
};

struct MatchPlan {
  std::size_t number = 0;
  std::uint64_t seed = 0;
  std::vector<Contender> contenders;  ///< By team.
  fs::path folder;                    ///< The tournament's.
  TimeLimits time_limits;
};

/// A line of a tournament's journal.
struct PlayedMatch {
  std::size_t match = 0;             ///< From 1.
  std::vector<std::string> entries;  ///< By team, as are the next two.
  std::vector<std::int64_t> points;
  std::vector<bool> forfeits;
  bool timed_out = false;
  std::string fault;
  std::string world_error;  ///< If the world's own rules failed. The match then has no result.
  std::int64_t recording_bytes = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlayedMatch, match, entries, points, forfeits, timed_out, fault,
                                   world_error, recording_bytes)

/// Each team's seats, with its contender's program.
std::vector<Player> players_of(const WorldSpec& world, const std::vector<Contender>& contenders);
std::int64_t points_of(const Team& team, const TrialResult& result);
bool has_forfeited(const Team& team, const TrialResult& result);

/// Makes what all matches share in the tournament's folder.
void prepare_matches(const fs::path& folder);

/// Writes its recording, its logs, its replay as `.html`, and the account of a forfeit as `.txt`.
/// Throws as run_trial does, but for WorldError.
PlayedMatch play_match(const lab::LoadedWorld& world, const MatchPlan& plan,
                       const sandbox::Sandbox& sandbox);

}  // namespace hamlet::course
