#include <memory>

#include <fmt/core.h>

#include "base/log.h"
#include "base/output/ownership.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/student_code.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/tournament/tables.h"
#include "teach/tournament/tournament.h"

namespace hamlet::cli {
namespace {

/// A match takes seconds, and a Swiss round has only one for each entry.
constexpr std::size_t kUsualMatchesPerTask = 10;

struct TournamentArguments {
  course::TournamentOptions options{.slurm = {.runs_per_task = kUsualMatchesPerTask}};
  bool no_sandbox = false;
};

/// A student may hand in a file of either name, but a hidden one does not reach a roster by chance.
bool is_tournament_folder(const course::fs::path& path) {
  return !path.empty() && exists(path / "tournament.json") && exists(path / FolderLock::kFile);
}

/// ROSTER names a tournament, which goes on as it was planned, from its own copy of the world.
void resume_tournament(const Subcommand& command, course::TournamentOptions& options) {
  command.refuse({"--world", "--set", "--references", "--out"},
                 "does not go with " + quote(options.roster) + ", which is a tournament");
  options.folder = options.roster;
  const course::TournamentPlan plan = course::TournamentPlan::read(options.folder).value();
  options.world = options.folder / plan.world;
  options.settings = plan.settings;
  options.roster = plan.roster;
  options.references = plan.references;
  if (!command.was_given("--stall-timeout")) {
    options.time_limits.answer_seconds = plan.time_limits.answer_seconds;
  }
  if (!command.was_given("--time-limit"))
    options.time_limits.run_seconds = plan.time_limits.run_seconds;
}

int run_tournament(const Subcommand& command, const TournamentArguments& arguments) {
  log::set_level(log::Level::kError);
  course::TournamentOptions options = arguments.options;
  options.confines = !arguments.no_sandbox;
  check_slurm_options(command, options.slurm);
  if (is_tournament_folder(options.roster)) {
    resume_tournament(command, options);
  } else {
    command.refuse({"--task"}, "needs the folder of a tournament");
  }
  std::vector<course::Submission> roster;
  if (!options.roster.empty()) roster = read_submissions(options.roster, options.folder);
  if (!options.slurm.task.empty()) {
    course::play_tournament_task(options, roster);
    return kSuccess;
  }
  const course::TournamentOutcome outcome = course::play_tournament(
      options, roster, [](const std::string& line) { fmt::print(stderr, "{}\n", line); });
  fmt::print("{}The page is {}\n", course::standings_text(outcome.results),
             printable((options.folder / "standings.html").string()));
  if (!outcome.failure.empty()) throw std::runtime_error(outcome.failure);
  return kSuccess;
}

}  // namespace

void add_tournament_command(CommandLine& line) {
  const auto arguments = std::make_shared<TournamentArguments>();
  course::TournamentOptions& options = arguments->options;
  Subcommand command = line.add("tournament", "Play bots against each other in a world with teams");
  command.option("ROSTER,--roster", "FOLDER", options.roster,
                 "A file or a folder for each entry. Or a tournament's folder, to go on with it");
  command.option("--world", "WORLD", options.world,
                 "A built-in world, a world folder or a .toml (default: " + options.world + ')');
  add_set_option(command, options.settings);
  command.flag("--references", options.references, "Add the world's reference bots");
  command.option(
      "--system", "round-robin|swiss",
      [&options](const std::string& word) { options.system = course::parse_system(word); },
      "In a round, an entry meets all others (the default), or one that is near it in the "
      "standings");
  command.integer("--rounds", options.rounds, 1, 1000,
                  "Each has its own seed, played from every side (default: 3, and for swiss "
                  "enough for the number of entries)");
  command.integer("--seed", options.seed, 0, std::int64_t{1} << 52U,
                  "The first seed (default: a fresh one)");
  command.option(
      "--rank", "points|wins",
      [&options](const std::string& word) { options.ranking = course::parse_ranking(word); },
      "Rank a round robin by points a match (the default), or by share of wins");
  add_jobs_option(command, options.jobs, "matches to play");
  command.option(
      "--out", "FOLDER", [&options](const std::string& path) { options.folder = path; },
      "For the results (default: tournament)");
  add_time_limit_options(command, options.time_limits, "one match");
  add_no_sandbox_flag(command, arguments->no_sandbox);
  add_slurm_options(command, options.slurm, "matches");
  command.examples({"hamlet tournament", "hamlet tournament entries --references --rounds 10",
                    "hamlet tournament entries --world mines --system swiss --references"});
  command.runs([command, arguments] { return run_tournament(command, *arguments); });
}

}  // namespace hamlet::cli
