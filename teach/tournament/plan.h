#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/jobs/slurm.h"
#include "lab/run/json.h"
#include "teach/grader/trial.h"
#include "teach/tournament/game.h"
#include "teach/tournament/schedule.h"
#include "teach/tournament/standings.h"

namespace hamlet::course {

enum class System { kRoundRobin, kSwiss };

/// What the user asks for. What is left unset is as in the folder's tournament, if it holds one.
struct TournamentOptions {
  std::string world = "gather";
  std::vector<std::string> settings;
  std::string roster;  ///< Empty if only the reference bots play.
  bool references = false;
  std::optional<System> system;
  std::optional<std::uint64_t> seed;
  std::optional<int> rounds;
  std::optional<Ranking> ranking;
  TimeLimits time_limits;

  fs::path folder = "tournament";
  int jobs = 1;
  bool confines = true;
  SlurmOptions slurm;
};

// Each throws InputError.
System parse_system(const std::string& word);
Ranking parse_ranking(const std::string& word);

/// What `tournament.json` holds. docs/reference/tournament.md describes it.
struct TournamentPlan {
  System system = System::kRoundRobin;
  std::uint64_t seed = 0;
  int rounds = 0;
  Ranking ranking = Ranking::kPoints;
  TimeLimits time_limits;
  std::string world;  ///< The folder's own copy, from its top.
  lab::Digests digests;
  std::vector<std::string> settings;
  std::vector<std::string> world_paths;  ///< Where the original is.
  std::string roster;
  bool references = false;
  std::vector<std::string> entries;
  lab::Digests entry_digests;  ///< Of the roster's.
  std::vector<Draw> draws;     ///< Of a Swiss tournament's rounds so far.

  /// `kept` is the folder's, if it has one. Throws InputError if the options make no tournament.
  static TournamentPlan make(const TournamentOptions& options, const Game& game,
                             const std::vector<Submission>& roster,
                             const std::optional<TournamentPlan>& kept);
  /// Nothing if the folder has no manifest. Throws InputError.
  static std::optional<TournamentPlan> read(const fs::path& folder);

  lab::Json manifest() const;
  /// What keeps this plan from going on with the matches of that one.
  std::vector<std::string> differences_from(const TournamentPlan& kept) const;
};

}  // namespace hamlet::course
