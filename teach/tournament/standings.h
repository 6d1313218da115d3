#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hamlet::course {

struct Side {
  std::size_t entry = 0;
  std::int64_t points = 0;
  bool forfeits = false;
};

struct Match {
  enum class State {
    kPending,  ///< It is still to be played, and counts for nothing.
    kPlayed,
    kCalledOff,  ///< One of its entries plays no more.
  };

  State state = State::kPending;
  std::size_t round = 0;  ///< From 0.
  std::uint64_t seed = 0;
  std::vector<Side> sides;  ///< By team.
  std::string fault;
  std::string account;  ///< The file, from the tournament's folder, that tells more of a forfeit.

  bool has_forfeit() const;
};

struct Entrant {
  std::string name;
  std::string fault;    ///< Why it plays no more.
  std::string account;  ///< As a match's.
  int timeouts = 0;
  int byes = 0;
};

enum class Ranking { kPoints, kWins, kSwiss };

/// A tournament as far as it has been played.
struct Results {
  struct Team {
    std::string name;
    std::string colour;
  };

  std::string world;
  std::vector<Team> teams;
  Ranking ranking = Ranking::kPoints;
  std::vector<Entrant> entrants;
  std::vector<Match> matches;  ///< Of the rounds that have been drawn.
  std::size_t rounds_to_draw = 0;
};

/// How many matches there will be, if no more entries drop out.
std::size_t planned_matches(const Results& results);

/// With its 95% interval, if there are observations enough.
struct Measure {
  double value = 0;
  std::optional<std::pair<double, double>> interval;
};

struct Standing {
  std::size_t entry = 0;
  std::size_t rank = 0;
  // These three count each rival of each match.
  int won = 0;
  int drawn = 0;
  int lost = 0;
  int forfeited = 0;  ///< Matches.
  std::size_t unplayed = 0;
  std::int64_t points = 0;
  Measure win_share;    ///< With a draw as half a win.
  Measure mean_points;  ///< Without the matches that only rivals forfeited.
  /// Wins, with a draw as half, and a bye as a round of wins.
  double score = 0;
  /// The sum of the scores of each round's rivals. In a bye, they have the entry's own.
  double buchholz = 0;
  /// Mean points by rival, in the matches that nobody forfeited.
  std::map<std::size_t, double> head_to_head;
};

/// Best first.
std::vector<Standing> standings_of(const Results& results);

}  // namespace hamlet::course
