#pragma once

#include <functional>
#include <string>
#include <vector>

#include "teach/tournament/plan.h"

namespace hamlet::course {

struct TournamentOutcome {
  Results results;
  std::string failure;  ///< Why some matches are not played yet, and how to go on.
};

/// Plays the matches that the folder lacks, here or on Slurm, and writes the tables. `say` gets a
/// line for each match, in order. Throws InputError if the folder holds another tournament.
TournamentOutcome play_tournament(const TournamentOptions& options,
                                  const std::vector<Submission>& roster,
                                  const std::function<void(const std::string&)>& say);

/// What a task of a Slurm array does. Throws std::runtime_error if it leaves a match unplayed.
void play_tournament_task(const TournamentOptions& options, const std::vector<Submission>& roster);

}  // namespace hamlet::course
