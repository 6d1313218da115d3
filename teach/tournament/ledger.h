#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "teach/tournament/match.h"
#include "teach/tournament/plan.h"

namespace hamlet::course {

/// Which of a tournament's matches have been drawn and played, and what follows from them. It
/// settles them in order, so how many are played at once, and where, changes no result.
class MatchLedger {
 public:
  /// `entrants` are the plan's entries. The plan must outlive it.
  MatchLedger(const TournamentPlan& plan, const WorldSpec& world, std::vector<Entrant> entrants);

  const Schedule& schedule() const { return schedule_; }
  /// The matches from the first, up to one that is not played yet.
  const Results& settled() const { return settled_; }
  /// With the other matches that have been drawn.
  Results results() const;
  std::size_t planned() const;

  /// Passes over a line that is not of this schedule.
  void take(const PlayedMatch& played);
  /// False if the next match is not played yet, or not drawn.
  bool settle_next();
  /// Whether it has been drawn, and still needs playing.
  bool is_missing(std::size_t match) const;
  std::vector<std::size_t> missing() const;
  /// Draws the next Swiss round, if there is one and all earlier ones are settled.
  bool draw_next_round();

 private:
  void add_round(Draw draw);
  /// It counts timeouts in `entrants`.
  Match match_of(std::size_t number, std::vector<Entrant>& entrants) const;

  const TournamentPlan& plan_;
  Schedule schedule_;
  std::map<std::size_t, PlayedMatch> played_;
  Results settled_;
};

}  // namespace hamlet::course
