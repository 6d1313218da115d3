#include "teach/tournament/ledger.h"

#include <algorithm>
#include <utility>

#include "hamlet/proto/random.h"
#include "teach/tournament/swiss.h"

namespace hamlet::course {

MatchLedger::MatchLedger(const TournamentPlan& plan, const WorldSpec& world,
                         std::vector<Entrant> entrants)
    : plan_(plan),
      schedule_(world.teams.size()),
      settled_{.world = world.name,
               .ranking = plan.ranking,
               .entrants = std::move(entrants),
               .rounds_to_draw = static_cast<std::size_t>(plan.rounds)} {
  for (const Team& team : world.teams) settled_.teams.push_back({team.name, team.colour});
  if (plan.system == System::kSwiss) {
    for (const Draw& draw : plan.draws) add_round(draw);
    return;
  }
  const Draw everyone = round_robin_draw(plan.entries.size(), world.teams.size());
  while (settled_.rounds_to_draw != 0) add_round(everyone);
}

void MatchLedger::add_round(Draw draw) {
  for (std::size_t i = draw.size() - (draw.size() % settled_.teams.size()); i < draw.size(); ++i) {
    ++settled_.entrants[draw[i]].byes;
  }
  schedule_.add_round(std::move(draw));
  --settled_.rounds_to_draw;
}

Results MatchLedger::results() const {
  Results all = settled_;
  while (all.matches.size() < schedule_.matches()) {
    all.matches.push_back(match_of(all.matches.size(), all.entrants));
  }
  return all;
}

std::size_t MatchLedger::planned() const {
  return planned_matches(settled_) + schedule_.matches() - settled_.matches.size();
}

void MatchLedger::take(const PlayedMatch& played) {
  const std::size_t number = played.match - 1;
  if (number >= schedule_.matches()) return;
  std::vector<std::string> names;
  for (const std::size_t entry : schedule_.entries_of(number)) {
    names.push_back(plan_.entries[entry]);
  }
  if (played.entries == names && played.points.size() == names.size() &&
      played.forfeits.size() == names.size()) {
    played_[number] = played;
  }
}

bool MatchLedger::settle_next() {
  const std::size_t number = settled_.matches.size();
  if (number == schedule_.matches() || is_missing(number)) return false;
  settled_.matches.push_back(match_of(number, settled_.entrants));
  return true;
}

bool MatchLedger::is_missing(std::size_t match) const {
  return match >= settled_.matches.size() && match < schedule_.matches() &&
         !played_.contains(match) &&
         std::ranges::all_of(schedule_.entries_of(match), [&](std::size_t entry) {
           return settled_.entrants[entry].fault.empty();
         });
}

std::vector<std::size_t> MatchLedger::missing() const {
  std::vector<std::size_t> numbers;
  for (std::size_t match = settled_.matches.size(); match < schedule_.matches(); ++match) {
    if (is_missing(match)) numbers.push_back(match);
  }
  return numbers;
}

bool MatchLedger::draw_next_round() {
  if (settled_.rounds_to_draw == 0 || settled_.matches.size() < schedule_.matches()) return false;
  std::vector<Standing> standings = standings_of(settled_);
  // Among equals, as all are at first, a lot decides.
  std::ranges::sort(standings, {}, [&](const Standing& standing) {
    return std::pair(standing.rank, mix(plan_.seed, plan_.entries[standing.entry]));
  });
  std::vector<std::size_t> ranked;
  for (const Standing& standing : standings) {
    if (settled_.entrants[standing.entry].fault.empty()) ranked.push_back(standing.entry);
  }
  add_round(swiss_draw(ranked, settled_.teams.size(), schedule_.rounds()));
  return true;
}

Match MatchLedger::match_of(std::size_t number, std::vector<Entrant>& entrants) const {
  constexpr int kMostTimeouts = 2;
  const std::size_t round = schedule_.round_of(number);
  Match match{.round = round, .seed = plan_.seed + round, .fault = "not played yet"};
  for (const std::size_t entry : schedule_.entries_of(number)) {
    const Entrant& entrant = entrants[entry];
    match.sides.push_back({.entry = entry, .forfeits = !entrant.fault.empty()});
    if (entrant.fault.empty() || match.state == Match::State::kCalledOff) continue;
    match.state = Match::State::kCalledOff;
    match.fault = entrant.fault;
    match.account = entrant.account;
  }
  const auto found = played_.find(number);
  if (match.state == Match::State::kCalledOff || found == played_.end()) return match;

  const PlayedMatch& played = found->second;
  match.state = Match::State::kPlayed;
  match.fault = played.fault;
  for (std::size_t team = 0; team < match.sides.size(); ++team) {
    Side& side = match.sides[team];
    side = {side.entry, played.points[team], played.forfeits[team]};
    if (!side.forfeits) continue;
    match.account = stem_of_match(number) + ".txt";
    Entrant& entrant = entrants[side.entry];
    if (played.timed_out && ++entrant.timeouts == kMostTimeouts) {
      entrant.fault = "it ran out of time twice";
      entrant.account = match.account;
    }
  }
  return match;
}

}  // namespace hamlet::course
