#include "teach/tournament/match.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/output/csv.h"
#include "base/output/files.h"
#include "hamlet/proto/text.h"
#include "lab/replay/viewing.h"

namespace hamlet::course {
namespace {

/// Each seat with the name of the entry that plays it.
using SeatedEntries = std::vector<std::pair<std::string, std::string>>;

std::string account_of_forfeit(const Trial& trial, const TrialResult& result,
                               const SeatedEntries& seated) {
  constexpr std::size_t kMostLines = 200;
  // By the mark, a browser knows that a text file is UTF-8.
  std::string text = fmt::format("{}At tick {}: {}\n{}\n", kByteOrderMark, result.tick,
                                 printable(result.fault), result.hint);
  for (std::size_t i = 0; i < seated.size(); ++i) {
    const auto& [seat, entry] = seated[i];
    if (!is_listed(result.culprits, seat)) continue;
    const fs::path log = trial.log_of(trial.players[i]);
    const std::string tail = log_tail(log, kMostLines);
    text +=
        fmt::format("\n{}, as {}, printed {}\n", entry, seat,
                    tail.empty() ? "nothing."
                                 : "this last. " + log.filename().string() + " has it all." + tail);
  }
  return text;
}

}  // namespace

std::string stem_of_match(std::size_t number) { return fmt::format("matches/{}", number + 1); }

std::vector<Player> players_of(const WorldSpec& world, const std::vector<Contender>& contenders) {
  std::vector<Player> players;
  for (std::size_t team = 0; team < world.teams.size(); ++team) {
    for (const std::string& seat : world.teams[team].members) {
      players.push_back({seat, contenders.at(team).program});
    }
  }
  return players;
}

std::int64_t points_of(const Team& team, const TrialResult& result) {
  const auto* points = find_attribute<std::int64_t>(result.summary.ending.outcome, team.figure());
  return points != nullptr ? *points : 0;
}

bool has_forfeited(const Team& team, const TrialResult& result) {
  return std::ranges::any_of(
      team.members, [&](const std::string& seat) { return is_listed(result.culprits, seat); });
}

void prepare_matches(const fs::path& folder) {
  lab::write_shared_viewer(folder / "matches/viewer");
}

PlayedMatch play_match(const lab::LoadedWorld& world, const MatchPlan& plan,
                       const sandbox::Sandbox& sandbox) {
  const std::vector<Team>& teams = world.spec.teams;
  PlayedMatch played{.match = plan.number + 1};
  const Trial trial{plan.seed,
                    {},
                    players_of(world.spec, plan.contenders),
                    plan.folder / stem_of_match(plan.number),
                    plan.time_limits};
  SeatedEntries seated;
  for (std::size_t team = 0; team < teams.size(); ++team) {
    const Contender& contender = plan.contenders[team];
    played.entries.push_back(contender.name);
    for (const std::string& seat : teams[team].members) seated.emplace_back(seat, contender.name);
  }
  // What an earlier try left may be cut off anywhere.
  for (const char* extension : {".hamlet", ".html", ".txt"}) fs::remove(trial.stem + extension);
  TrialResult result;
  try {
    result = run_trial(world, trial, sandbox);
  } catch (const WorldError& error) {
    played.world_error = error.what();
    return played;
  }
  for (const Team& team : teams) {
    played.points.push_back(points_of(team, result));
    played.forfeits.push_back(has_forfeited(team, result));
  }
  played.timed_out = result.timed_out;
  played.fault = result.fault;
  played.recording_bytes = size_of_file(trial.recording());
  if (!result.culprits.empty()) {
    write_whole_file(trial.stem + ".txt", account_of_forfeit(trial, result, seated));
  }
  lab::write_linked_page(trial.recording(), trial.stem + ".html", "viewer", seated);
  return played;
}

}  // namespace hamlet::course
