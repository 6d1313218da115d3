#include "teach/tournament/plan.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/grader/result_folder.h"
#include "teach/tournament/swiss.h"

namespace hamlet::course {
namespace {

constexpr int kUsualRounds = 3;
constexpr int kMostSwissRounds = 100;
constexpr double kMostMatches = 1'000'000;

const char* word_for(System system) { return system == System::kSwiss ? "swiss" : "round-robin"; }

void check_size(const TournamentPlan& plan, std::size_t teams) {
  if (plan.system == System::kSwiss) {
    if (plan.rounds <= kMostSwissRounds) return;
    throw InputError(fmt::format("--rounds: a Swiss tournament has at most {}", kMostSwissRounds));
  }
  const double matches = round_robin_matches(plan.entries.size(), teams) * plan.rounds;
  if (matches <= kMostMatches) return;
  throw InputError(fmt::format(
      "that would be {:.0f} matches, and a tournament has at most {:.0f}; try --system swiss",
      matches, kMostMatches));
}

void check_entries(const TournamentPlan& plan, const Game& game) {
  const std::size_t teams = game.world().spec.teams.size();
  const std::size_t references = game.references("").size();
  if (plan.references && references == 0) {
    throw InputError("the world has no reference bots; list some as [tournament] references");
  }
  if (plan.entries.size() >= teams) return;
  const char* advice = plan.roster.empty()                  ? "; give a folder of entries"
                       : plan.references || references == 0 ? ""
                                                            : "; add --references";
  throw InputError(fmt::format("a match needs {} entries, and there {} only {}{}", teams,
                               plan.entries.size() == 1 ? "is" : "are", plan.entries.size(),
                               advice));
}

/// Those that `now` has and `kept` lacks, or has otherwise.
std::vector<std::string> changed_names(const lab::Digests& kept, const lab::Digests& now) {
  std::vector<std::string> names;
  for (const auto& [name, digest] : now) {
    const auto found = kept.find(name);
    if (found == kept.end() || found->second != digest) names.push_back(printable(name));
  }
  return names;
}

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t kMost = 3;
  if (names.size() > kMost + 1) {
    names[kMost] = fmt::format("{} more", names.size() - kMost);
    names.resize(kMost + 1);
  }
  return names.empty() ? "" : " (" + join(names, ", ") + ')';
}

TournamentPlan plan_in(const lab::Json& manifest) {
  TournamentPlan plan{.system = parse_system(manifest.at("system")),
                      .seed = manifest.at("seed"),
                      .rounds = manifest.at("rounds"),
                      .ranking = parse_ranking(manifest.at("rank")),
                      .time_limits = {manifest.at("stall_timeout"), manifest.at("time_limit")},
                      .world = manifest.at("world"),
                      .digests = manifest.at("digests"),
                      .settings = manifest.at("set"),
                      .world_paths = manifest.at("world_paths"),
                      .roster = manifest.at("roster"),
                      .references = manifest.at("references"),
                      .entries = manifest.at("entries"),
                      .entry_digests = manifest.at("entry_digests"),
                      .draws = manifest.at("draws")};
  if (plan.system == System::kSwiss) plan.ranking = Ranking::kSwiss;
  if (plan.rounds < 1 || std::ssize(plan.draws) > plan.rounds) {
    throw InputError("it has too few rounds");
  }
  for (const Draw& draw : plan.draws) {
    const std::set<std::size_t> drawn(draw.begin(), draw.end());
    if (drawn.size() != draw.size() || drawn.lower_bound(plan.entries.size()) != drawn.end()) {
      throw InputError("a draw does not fit its entries");
    }
  }
  return plan;
}

}  // namespace

System parse_system(const std::string& word) {
  for (const System system : {System::kRoundRobin, System::kSwiss}) {
    if (equals_any_case(word, word_for(system))) return system;
  }
  throw InputError(quote(word) + " is not round-robin or swiss");
}

Ranking parse_ranking(const std::string& word) {
  if (equals_any_case(word, "points")) return Ranking::kPoints;
  if (equals_any_case(word, "wins")) return Ranking::kWins;
  throw InputError(quote(word) + " is not points or wins");
}

TournamentPlan TournamentPlan::make(const TournamentOptions& options, const Game& game,
                                    const std::vector<Submission>& roster,
                                    const std::optional<TournamentPlan>& kept) {
  const std::size_t teams = game.world().spec.teams.size();
  const lab::WorldCopy copy = game.copy();
  TournamentPlan plan = kept.value_or(TournamentPlan{.seed = fresh_seed()});
  plan.system = options.system.value_or(plan.system);
  plan.seed = options.seed.value_or(plan.seed);
  plan.ranking = options.ranking.value_or(plan.ranking);
  if (plan.system == System::kSwiss) {
    if (options.ranking == Ranking::kPoints) {
      throw InputError(
          "--rank points: a Swiss tournament ranks by wins, since its entries meet different "
          "rivals");
    }
    plan.ranking = Ranking::kSwiss;
  }
  plan.time_limits = options.time_limits;
  // A built-in world brings all its files, of which its copy may read only some.
  if (!kept || !changed_names(kept->digests, lab::digests_of(copy.files)).empty()) {
    plan.digests = lab::digests_of(copy.files);
  }
  plan.world = copy.path();
  plan.settings = options.settings;
  for (const fs::path& path : game.paths()) {
    if (std::ranges::count(plan.world_paths, path.string()) == 0) plan.world_paths.push_back(path);
  }
  plan.roster = options.roster.empty() ? "" : fs::absolute(options.roster).string();
  plan.references = options.references || options.roster.empty();
  plan.entries.clear();
  plan.entry_digests.clear();
  for (const Submission& entry : roster) {
    game.refuse_if_among(entry);
    plan.entry_digests[plan.entries.emplace_back(entry.name)] = digest_of(entry);
  }
  if (plan.references) {
    for (const Submission& entry : game.references("")) plan.entries.push_back(entry.name);
  }
  check_entries(plan, game);
  if (!kept) {
    plan.rounds = plan.system == System::kSwiss ? usual_swiss_rounds(plan.entries.size(), teams)
                                                : kUsualRounds;
  }
  plan.rounds = options.rounds.value_or(plan.rounds);
  check_size(plan, teams);
  return plan;
}

std::optional<TournamentPlan> TournamentPlan::read(const fs::path& folder) {
  const lab::Json manifest = ResultFolder::read_plan(folder, "tournament", "tournament");
  if (manifest.is_null()) return std::nullopt;
  try {
    return plan_in(manifest);
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("{}: {}", printable((folder / "tournament.json").string()), error.what()));
  }
}

lab::Json TournamentPlan::manifest() const {
  return {{"system", word_for(system)},
          {"seed", seed},
          {"rounds", rounds},
          {"rank", ranking == Ranking::kPoints ? "points" : "wins"},
          {"stall_timeout", time_limits.answer_seconds},
          {"time_limit", time_limits.run_seconds},
          {"world", world},
          {"digests", digests},
          {"set", settings},
          {"world_paths", world_paths},
          {"roster", roster},
          {"references", references},
          {"entries", entries},
          {"entry_digests", entry_digests},
          {"draws", draws}};
}

std::vector<std::string> TournamentPlan::differences_from(const TournamentPlan& kept) const {
  std::vector<std::string> differences;
  const auto differs = [&](bool does, const std::string& what) {
    if (does) differences.push_back(what);
  };
  std::vector<std::string> changed = changed_names(kept.entry_digests, entry_digests);
  for (const auto& [name, digest] : kept.entry_digests) {
    if (!entry_digests.contains(name)) changed.push_back(printable(name));
  }
  differs(entries != kept.entries || !changed.empty(), "its entries" + first_few(changed));
  differs(world != kept.world, "--world (it has " + printable(kept.world) + ')');
  differs(world == kept.world && digests != kept.digests,
          "the world's files" + first_few(changed_names(kept.digests, digests)));
  differs(settings != kept.settings, "--set");
  differs(system != kept.system, fmt::format("--system (it has {})", word_for(kept.system)));
  differs(seed != kept.seed, fmt::format("--seed (it has {})", kept.seed));
  differs(rounds < kept.rounds, fmt::format("--rounds (it has {})", kept.rounds));
  return differences;
}

}  // namespace hamlet::course
