#include "teach/tournament/standings.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <gmock/gmock.h>

#include "hamlet/proto/random.h"
#include "teach/tournament/swiss.h"

namespace hamlet::course {
namespace {

using ::testing::ElementsAre;
using Entries = std::vector<std::size_t>;
using Meetings = std::map<std::pair<std::size_t, std::size_t>, int>;

Entries shuffled(std::size_t count, Random& random) {
  Entries entries(count);
  std::iota(entries.begin(), entries.end(), 0);
  for (std::size_t i = count; i > 1; --i) std::swap(entries[i - 1], entries[random.below(i)]);
  return entries;
}

/// Adds the draw's meetings, and gives how many there were among the same entries before.
int add_meetings(const Draw& draw, std::size_t teams, Meetings& meetings) {
  int repeats = 0;
  for (std::size_t i = 0; i < draw.size() / teams * teams; ++i) {
    for (std::size_t j = i / teams * teams; j < i; ++j) {
      repeats += meetings[std::minmax(draw[i], draw[j])]++;
    }
  }
  return repeats;
}

bool is_even(const std::vector<int>& byes) {
  return std::ranges::max(byes) - std::ranges::min(byes) <= 1;
}

std::vector<int> with_byes_of(const Draw& draw, std::size_t teams, std::vector<int> byes) {
  for (std::size_t i = draw.size() / teams * teams; i < draw.size(); ++i) ++byes[draw[i]];
  return byes;
}

int fewest_repeats_of_all_draws(std::size_t teams, const Meetings& meetings,
                                const std::vector<int>& byes) {
  Draw draw(byes.size());
  std::iota(draw.begin(), draw.end(), 0);
  int fewest = INT_MAX;
  for (bool more = true; more; more = std::ranges::next_permutation(draw).found) {
    int repeats = 0;
    for (std::size_t i = 0; i < draw.size() / teams * teams; ++i) {
      for (std::size_t j = i / teams * teams; j < i; ++j) {
        const auto found = meetings.find(std::minmax(draw[i], draw[j]));
        repeats += found == meetings.end() ? 0 : found->second;
      }
    }
    if (repeats < fewest && is_even(with_byes_of(draw, teams, byes))) fewest = repeats;
  }
  return fewest;
}

TEST(Swiss, RepeatsAsFewMeetingsAsAnyDrawWithFairByes) {
  Random random(1);
  for (const auto& [count, teams] :
       {std::pair<std::size_t, std::size_t>(2, 2), {5, 2}, {6, 2}, {7, 2}, {5, 3}, {7, 3}, {7, 4}}) {
    std::vector<Draw> draws;
    Meetings meetings;
    std::vector<int> byes(count);
    for (std::size_t round = 0; round < count + 2; ++round) {
      const Entries ranked = shuffled(count, random);
      const Draw draw = swiss_draw(ranked, teams, draws);
      ASSERT_TRUE(std::ranges::is_permutation(draw, ranked));
      const int fewest = fewest_repeats_of_all_draws(teams, meetings, byes);
      EXPECT_EQ(add_meetings(draw, teams, meetings), fewest) << count << " in round " << round;
      byes = with_byes_of(draw, teams, byes);
      EXPECT_TRUE(is_even(byes));
      draws.push_back(draw);
    }
  }
}

TEST(Swiss, ALargeClassNeverMeetsTwiceThoughItsOrderNeverChanges) {
  for (const std::size_t count : {41U, 1000U}) {
    Entries ranked(count);
    std::iota(ranked.begin(), ranked.end(), 0);
    std::vector<Draw> draws;
    Meetings meetings;
    for (int round = 0; round < 20; ++round) {
      draws.push_back(swiss_draw(ranked, 2, draws));
      EXPECT_EQ(add_meetings(draws.back(), 2, meetings), 0) << count << " in round " << round;
    }
  }
}

TEST(Swiss, NeighboursMeetAndTheLastHasTheBye) {
  const Draw first = swiss_draw({4, 2, 0, 1, 3}, 2, {});
  EXPECT_THAT(first, ElementsAre(4, 2, 0, 1, 3));
  EXPECT_THAT(swiss_draw({4, 2, 0, 1, 3}, 2, {first}), ElementsAre(4, 0, 2, 3, 1));
}

TEST(Schedule, InTwoRoundsThreeEntriesPlayEveryOrderOnce) {
  Schedule schedule(3);
  for (int round = 0; round < 2; ++round) schedule.add_round(round_robin_draw(5, 3));
  std::set<Entries> orders;
  for (std::size_t i = 0; i < schedule.matches(); ++i) orders.insert(schedule.entries_of(i));
  EXPECT_EQ(orders.size(), 5 * 4 * 3);
  EXPECT_EQ(schedule.matches(), orders.size());
  EXPECT_EQ(round_robin_matches(5, 3), 30);
}

Results results_of(Ranking ranking, const std::vector<std::vector<Side>>& matches) {
  Results results{.ranking = ranking};
  results.teams.resize(matches[0].size());
  for (const char* name : {"a", "b", "c", "d"}) results.entrants.push_back({name});
  for (const auto& sides : matches) results.matches.push_back({Match::State::kPlayed, 0, 1, sides});
  return results;
}

TEST(Standings, ForfeitingDoesNotPayWherePointsAreNegative) {
  const auto standings = standings_of(results_of(
      Ranking::kPoints, {{{0, -5}, {1, -9}}, {{2, 0, true}, {3, 0}}, {{0, -5}, {3, -1}}}));
  EXPECT_EQ(standings.back().entry, 2);
  EXPECT_EQ(standings.back().mean_points.value, -9);
}

TEST(Standings, EachRivalOfAMatchCounts) {
  const auto standings = standings_of(results_of(
      Ranking::kWins, {{{0, 7}, {1, 3}, {2, 3}}, {{0, 0, true}, {1, 9}, {2, 1}}}));
  std::map<std::size_t, std::vector<int>> counts;
  for (const Standing& s : standings) counts[s.entry] = {s.won, s.drawn, s.lost, s.forfeited};
  EXPECT_THAT(counts[0], ElementsAre(2, 0, 2, 1));
  EXPECT_THAT(counts[1], ElementsAre(1, 2, 1, 0));
  EXPECT_EQ(counts[1], counts[2]);
}

TEST(Standings, StrongerRivalsBreakASwissTieBeforePointsDo) {
  // a and c each win one round. a's rival has had a bye, and c's has not.
  Results results = results_of(
      Ranking::kSwiss, {{{0, 1}, {1, 0}}, {{1, 0}, {0, 1}}, {{2, 50}, {3, 0}}, {{3, 0}, {2, 50}}});
  results.entrants[1].byes = 1;
  std::vector<std::tuple<std::size_t, double, double>> rows;
  for (const Standing& s : standings_of(results)) rows.emplace_back(s.entry, s.score, s.buchholz);
  using Row = decltype(rows)::value_type;
  EXPECT_THAT(rows, ElementsAre(Row(1, 2, 4), Row(0, 2, 2), Row(2, 2, 0), Row(3, 0, 2)));
}

}  // namespace
}  // namespace hamlet::course
