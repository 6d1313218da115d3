#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "hamlet/cli/commands.h"
#include "hamlet/lessons/grader/tournament.h"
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

int hold_tournament(TournamentArguments arguments) {
  log::set_level(log::Level::kWarning);
  const auto entries = entries_of(arguments);
  arguments.settings.emplace_back("seats=4");  // So that no entry can bring a third player.
  const lab::Production world =
      lab::load_production(WorldSource::open("gather", arguments.settings));
  if (world.spec.ticks == 0) throw InputError("--set: a match needs a time limit");
  const course::fs::path folder = arguments.options.folder = arguments.out;
  if (course::fs::exists(folder / "standings.csv")) {
    throw InputError(printable(arguments.out) + " holds a tournament; choose another --out");
  }
  const auto matches =
      course::play_tournament(world, entries, arguments.options, [](const course::Match& match) {
        fmt::print(stderr, "seed {}: {} {} - {} {}{}\n", match.seed, printable(match.red),
                   match.red_points, match.blue_points, printable(match.blue),
                   match.fault.empty() ? "" : " (" + printable(match.fault) + ')');
      });
  course::write_results(folder, matches);
  fmt::print("{:<24} {:>9} {:>14} {:>5} {:>6} {:>5}\n", "entry", "win share", "95% interval", "won",
             "drawn", "lost");
  for (const course::Standing& s : course::standings_of(matches)) {
    fmt::print("{:<24} {:>9.2f} {:>6.2f} to {:.2f} {:>5} {:>6} {:>5}\n", printable(s.name), s.share,
               s.low, s.high, s.won, s.drawn, s.lost);
  }
  fmt::print("The page is {}\n", printable((folder / "standings.html").string()));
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
  command.list("--set", "KEY=VALUE", arguments->settings, "Replace one of the world's settings");
  command.option("--out", "FOLDER", arguments->out, "For the results (default: tournament)");
  command.integer("--stall-timeout", options.patience.answer_seconds, 1, 86400,
                  "Seconds to wait for a join or an answer (default: 10)");
  command.integer("--time-limit", options.patience.run_seconds, 1, 86400,
                  "Seconds for one match (default: 120)");
  command.examples({"hamlet tournament", "hamlet tournament entries --references --rounds 10"});
  command.runs([arguments] { return hold_tournament(*arguments); });
}

}  // namespace hamlet::cli
