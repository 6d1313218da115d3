#include <cstdio>
#include <memory>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "base/output/shell.h"
#include "cli/commands.h"
#include "cli/printing.h"
#include "cli/shared_options.h"
#include "hamlet/proto/input_error.h"
#include "lab/questions/find.h"
#include "lab/questions/spelling.h"
#include "lab/run/json.h"
#include "lab/run/story.h"

namespace hamlet::cli {
namespace {

struct FindArguments {
  std::vector<std::string> paths_and_pattern;
  lab::Query query;
  int jobs = 1;
  bool json = false;
};

std::string command_to_show(const lab::ListedRun& run, Tick tick) {
  return fmt::format("hamlet replay {} --watch --tick {}", shell_path(run.path), tick);
}

std::string match_json(const lab::RunList& list, const lab::ListedRun& run,
                       const lab::Match& match) {
  const Moment& moment = match.moment;
  lab::Json row{{"run", run.name},
                {"tick", moment.tick},
                {"sentence", match.sentence},
                {"command", command_to_show(run, moment.tick)},
                {"kind", moment.kind},
                {"by", moment.by},
                {"to", moment.to},
                {"text", moment.text},
                {"in", moment.place}};
  if (match.message) row["message"] = *match.message;
  if (match.after_tick) row["after_tick"] = *match.after_tick;
  for (std::size_t i = 0; i < list.varied.size(); ++i)
    row["settings"][list.varied[i]] = run.settings[i];
  return lab::line_of(row);
}

std::string match_text(const lab::ListedRun& run, const lab::Match& match) {
  const Tick tick = match.moment.tick;
  return printable(fmt::format("{}  tick {} ({})  {}", run.name, tick, lab::clock_time(tick),
                               match.sentence)) +
         "\n    " + printable(command_to_show(run, tick)) + '\n';
}

int find_matches(FindArguments arguments) {
  std::vector<std::string>& paths = arguments.paths_and_pattern;
  if (paths.size() < 2) throw InputError("find needs recordings or a batch, and then a pattern");
  arguments.query.pattern = parse_pattern(paths.back());
  paths.pop_back();
  lab::check_query(arguments.query);
  const lab::RunList list = lab::list_runs(paths);
  for (const std::string& warning : list.warnings) log::warning("{}", warning);
  end_with_reader();

  const lab::FindResult result = lab::find_in_runs(
      list, arguments.query, arguments.jobs,
      [&](const lab::ListedRun& run, const lab::Match& match) {
        return arguments.json ? match_json(list, run, match) + '\n' : match_text(run, match);
      },
      [](const std::string& text) { print_now(text); });
  log::info("{} match{} in {} of {} run{}{}", result.matches, result.matches == 1 ? "" : "es",
            result.runs_with_matches, list.runs.size(), list.runs.size() == 1 ? "" : "s",
            result.matches == 0 ? lab::hint_for_no_match(arguments.query.pattern) : "");
  return result.unreadable > 0 ? kFailure : kSuccess;
}

}  // namespace

void add_find_command(CommandLine& line) {
  const auto arguments = std::make_shared<FindArguments>();
  Subcommand command = line.add("find", "Find where something happened, in recordings or a batch");
  command.list("PATH", "PATH... PATTERN", arguments->paths_and_pattern,
               "Recordings, batches or folders; and last, in quotes, a kind with any of by=, to=, "
               "text=, in= and from=",
               Need::kRequired);
  command.option(
      "--after", "PATTERN",
      [arguments](const std::string& text) { arguments->query.after = parse_pattern(text); },
      "Only what follows a match of this, whose agents are $by and $to");
  command.option(
      "--within", "SECONDS",
      [arguments](const std::string& text) {
        arguments->query.within = parse_number(text);
        if (arguments->query.within.value_or(0) <= 0)
          throw InputError("expected seconds above 0, got " + quote(text));
      },
      "How soon after it");
  add_jobs_option(command, arguments->jobs, "recordings to read");
  command.flag("--json", arguments->json, "Print JSON");
  command.examples(
      {"hamlet find study 'action by=Anne text=SLAP'",
       "hamlet find study 'action text=SLAP to=$by' --after 'action text=KISS' --within 30",
       "hamlet find town-seed1.hamlet 'feeling by=Anne below=-1' --json"});
  command.runs([arguments] { return find_matches(*arguments); });
}

}  // namespace hamlet::cli
