#include "teach/tournament/standings.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/statistics.h"

namespace hamlet::course {
namespace {

struct Mean {
  double sum = 0;
  int count = 0;

  void add(double number) {
    sum += number;
    ++count;
  }
  double value() const { return count == 0 ? 0 : sum / count; }
};

/// What is added up for one entry.
struct EntryTotals {
  Standing standing;
  int matches = 0;
  std::map<std::size_t, Mean> points_by_round;
  std::map<std::size_t, Mean> points_by_rival;
};

/// 0, unless teams have ended below that: forfeiting must never pay.
std::int64_t points_of_a_forfeit(const std::vector<Match>& matches) {
  std::int64_t least = 0;
  for (const Match& match : matches) {
    if (match.has_forfeit()) continue;
    for (const Side& side : match.sides) least = std::min(least, side.points);
  }
  return least;
}

void count_match(const Match& match, const Side& side, std::int64_t forfeit_points,
                 EntryTotals& totals) {
  Standing& standing = totals.standing;
  const bool is_void = match.has_forfeit();
  ++totals.matches;
  if (side.forfeits) ++standing.forfeited;
  if (side.forfeits || !is_void) {
    const std::int64_t points = side.forfeits ? forfeit_points : side.points;
    // A script chooses the points, so the sum may overflow. Unsigned, it wraps.
    standing.points = static_cast<std::int64_t>(static_cast<std::uint64_t>(standing.points) +
                                                static_cast<std::uint64_t>(points));
    totals.points_by_round[match.round].add(static_cast<double>(points));
  }
  for (const Side& rival : match.sides) {
    if (&rival == &side) continue;
    if (!is_void) totals.points_by_rival[rival.entry].add(static_cast<double>(side.points));
    if (side.forfeits || (!is_void && side.points < rival.points)) {
      ++standing.lost;
    } else {
      ++(rival.forfeits || (!is_void && side.points > rival.points) ? standing.won
                                                                    : standing.drawn);
    }
  }
}

/// Wilson's interval. A group's matches on one seed are alike, so they count as one observation.
Measure win_share_of(const EntryTotals& totals, double teams) {
  if (totals.matches == 0) return {};
  const double wins = totals.standing.won + (totals.standing.drawn / 2.0);
  const auto [share, low, high] =
      analysis::proportion(wins / (teams * (teams - 1)), totals.matches / teams);
  return {share, std::pair(low, high)};
}

/// Only the seed is chance, so a round is one observation.
Measure mean_points_of(const std::map<std::size_t, Mean>& rounds, std::int64_t least) {
  Mean all;  // From a plain sum, so that equal totals tie.
  analysis::Moments spread;
  for (const auto& [number, round] : rounds) {
    all.add(round.value());
    spread.add(round.value());
  }
  if (all.count < 2) return {all.value()};
  const analysis::Estimate mean = spread.mean();
  return {all.value(), std::pair(least < 0 ? mean.low : std::max(0.0, mean.low), mean.high)};
}

/// Scores are halves, so their sums are exact, and equal ones tie.
void add_buchholz(const Results& results, std::vector<Standing>& by_entry) {
  const auto teams = static_cast<double>(results.teams.size());
  for (const Match& match : results.matches) {
    if (match.state == Match::State::kPending) continue;
    double all = 0;
    for (const Side& side : match.sides) all += by_entry[side.entry].score;
    for (const Side& side : match.sides) {
      by_entry[side.entry].buchholz += all - by_entry[side.entry].score;
    }
  }
  for (Standing& standing : by_entry) {
    standing.buchholz = (standing.buchholz / teams) +
                        (results.entrants[standing.entry].byes * (teams - 1) * standing.score);
  }
}

void rank(const Results& results, std::vector<Standing>& standings) {
  const auto merit = [&](const Standing& s) -> std::array<double, 3> {
    if (results.ranking == Ranking::kSwiss) return {s.score, s.buchholz, s.mean_points.value};
    if (results.ranking == Ranking::kWins) return {s.win_share.value, s.mean_points.value};
    return {s.mean_points.value, s.win_share.value};
  };
  std::ranges::sort(standings, {}, [&](const Standing& s) -> const std::string& {
    return results.entrants[s.entry].name;
  });
  std::ranges::stable_sort(standings, std::greater<>(), merit);
  for (std::size_t i = 0; i < standings.size(); ++i) {
    const bool tied = i > 0 && merit(standings[i]) == merit(standings[i - 1]);
    standings[i].rank = tied ? standings[i - 1].rank : i + 1;
  }
}

}  // namespace

bool Match::has_forfeit() const { return std::ranges::any_of(sides, &Side::forfeits); }

std::size_t planned_matches(const Results& results) {
  const auto playing = static_cast<std::size_t>(std::ranges::count_if(
      results.entrants, [](const Entrant& entrant) { return entrant.fault.empty(); }));
  return results.matches.size() +
         (results.rounds_to_draw * (playing - (playing % results.teams.size())));
}

std::vector<Standing> standings_of(const Results& results) {
  const auto teams = static_cast<double>(results.teams.size());
  const std::int64_t forfeit_points = points_of_a_forfeit(results.matches);
  std::vector<EntryTotals> all_totals(results.entrants.size());
  for (const Match& match : results.matches) {
    for (const Side& side : match.sides) {
      if (match.state == Match::State::kPending) {
        ++all_totals[side.entry].standing.unplayed;
      } else {
        count_match(match, side, forfeit_points, all_totals[side.entry]);
      }
    }
  }
  std::vector<Standing> standings;
  for (EntryTotals& totals : all_totals) {
    Standing& standing = totals.standing;
    standing.entry = standings.size();
    const Entrant& entrant = results.entrants[standing.entry];
    if (entrant.fault.empty()) standing.unplayed += results.rounds_to_draw * results.teams.size();
    standing.win_share = win_share_of(totals, teams);
    standing.mean_points = mean_points_of(totals.points_by_round, forfeit_points);
    standing.score = standing.won + (standing.drawn / 2.0) + (entrant.byes * teams * (teams - 1));
    for (const auto& [rival, mean] : totals.points_by_rival) {
      standing.head_to_head[rival] = mean.value();
    }
    standings.push_back(std::move(standing));
  }
  add_buchholz(results, standings);
  rank(results, standings);
  return standings;
}

}  // namespace hamlet::course
