#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "hamlet/cli/commands.h"
#include "hamlet/cli/shared_options.h"
#include "hamlet/lessons/grader/results.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "hamlet/server/log.h"

namespace hamlet::cli {
namespace {

struct TournamentArguments {
  std::string roster;
  std::string out = "tournament";
  std::vector<std::string> settings;
  course::TournamentOptions options;
  course::Ranking ranking = course::Ranking::kPoints;
  bool references = false;
};

std::vector<course::Submission> entries_of(const TournamentArguments& arguments) {
  std::vector<course::Submission> entries;
  if (!arguments.roster.empty()) entries = course::read_roster(arguments.roster);
  if (arguments.references || arguments.roster.empty()) {
    for (const std::string name : {"novice", "forager", "caller"}) {
      // No file's name holds a slash, so no student can have this one.
      entries.push_back({"reference/" + name, course::shared_path("gather") / (name + ".asl")});
    }
  }
  if (entries.size() < 2) throw InputError("one entry makes no tournament; add --references");
  return entries;
}

course::Ranking parse_ranking(const std::string& word) {
  if (equals_any_case(word, "points")) return course::Ranking::kPoints;
  if (equals_any_case(word, "wins")) return course::Ranking::kWins;
  throw InputError(quote(word) + " is not points or wins");
}

void publish(const TournamentArguments& arguments, const std::vector<course::Match>& matches) {
  constexpr std::string_view kColumns =
      "{:>3} {:<24} {:>6} {:<16} {:>5} {:<13} {:>4} {:>5} {:>4}\n";
  course::write_results(arguments.out, matches, arguments.ranking);
  fmt::print(kColumns, "", "entry", "points", "95% interval", "wins", "95% interval", "won",
             "drawn", "lost");
  for (const course::Standing& s : course::standings_of(matches, arguments.ranking)) {
    fmt::print(kColumns, s.rank, printable(s.name), fmt::format("{:.1f}", s.mean_points.value),
               course::interval_text(s.mean_points, 1), fmt::format("{:.2f}", s.win_share.value),
               course::interval_text(s.win_share, 2), s.won, s.drawn, s.lost);
  }
  fmt::print("The page is {}\n", printable((arguments.options.folder / "standings.html").string()));
}

int hold_tournament(TournamentArguments arguments) {
  log::set_level(log::Level::kError);
  const auto entries = entries_of(arguments);
  arguments.settings.emplace_back("seats=4");  // So that no entry can bring a third player.
  const lab::Production world =
      lab::load_production(WorldSource::open("gather", arguments.settings));
  if (world.spec.ticks == 0) throw InputError("--set: a match needs a time limit");
  const course::fs::path folder = arguments.options.folder = arguments.out;
  if (course::fs::exists(folder / "standings.csv")) {
    throw InputError(printable(arguments.out) + " holds a tournament; choose another --out");
  }
  std::vector<course::Match> matches;
  const std::size_t total =
      entries.size() * (entries.size() - 1) * static_cast<std::size_t>(arguments.options.rounds);
  try {
    course::play_tournament(world, entries, arguments.options, [&](const course::Match& match) {
      matches.push_back(match);
      fmt::print(stderr, "{}/{}: {} {} - {} {}{}\n", matches.size(), total, printable(match.red),
                 match.red_points, match.blue_points, printable(match.blue),
                 match.fault.empty() ? "" : " (" + printable(match.fault) + ')');
    });
  } catch (const std::runtime_error&) {
    if (matches.empty()) throw;
    fmt::print("After {} of {} matches:\n", matches.size(), total);
    publish(arguments, matches);
    throw;
  }
  publish(arguments, matches);
  return kSuccess;
}

}  // namespace

void add_tournament_command(CommandLine& line) {
  const auto arguments = std::make_shared<TournamentArguments>();
  course::TournamentOptions& options = arguments->options;
  Subcommand command = line.add("tournament", "Play bots against each other in the world gather");
  command.option("ROSTER,--roster", "FOLDER", arguments->roster,
                 "A file or a folder for each entry. They run with no sandbox");
  command.flag("--references", arguments->references, "Add the three reference bots");
  command.integer("--rounds", options.rounds, 1, 1000,
                  "How many seeds each pair plays, once from each side (default: 3)");
  command.integer("--seed", options.seed, 0, std::int64_t{1} << 52U, "The first seed (default: 1)");
  command.option(
      "--rank", "points|wins",
      [&ranking = arguments->ranking](const std::string& word) { ranking = parse_ranking(word); },
      "By points a match, under which deals pay (the default), or by share of wins");
  add_jobs_option(command, options.jobs, "matches to play");
  add_set_option(command, arguments->settings);
  command.option("--out", "FOLDER", arguments->out, "For the results (default: tournament)");
  add_patience_options(command, options.patience, "one match");
  command.examples({"hamlet tournament", "hamlet tournament entries --references --rounds 10"});
  command.runs([arguments] { return hold_tournament(*arguments); });
}

}  // namespace hamlet::cli
