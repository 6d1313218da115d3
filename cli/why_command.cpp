#include <memory>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/printing.h"
#include "lab/questions/search.h"
#include "lab/replay/viewing.h"
#include "lab/run/json.h"
#include "lab/run/story.h"
#include "server/viewer/trails.h"

namespace hamlet::cli {
namespace {

struct WhyArguments {
  std::string path;
  Pattern pattern;
  Tick tick = 0;
  bool json = false;
};

std::string trail_text(const Trail& trail) {
  std::string text;
  for (const TrailStep& step : trail.steps) {
    const auto indent = static_cast<std::size_t>(2 * step.depth);
    std::string link = step.depth == 1 ? "partly " : "";
    if (!text.empty()) link += step.is_stated ? "<- " : "(at the time) ";
    text += fmt::format("{:>7} {:>6}  {}{}{}\n", lab::clock_time(step.tick), step.tick,
                        std::string(indent, ' '), link, printable(step.text));
  }
  return "   time   tick\n" + text + "The trail ends here. " + printable(trail.end) + '\n';
}

int explain_match(const WhyArguments& arguments) {
  const Moment moment = lab::first_match(arguments.path, arguments.pattern, arguments.tick).moment;
  const auto archive = lab::open_archive(arguments.path);
  const Trail trail = trail_of(web::past_before(*archive, moment.tick), moment);
  print_now(arguments.json ? lab::line_of(web::trail_document(trail)) + '\n' : trail_text(trail));
  return kSuccess;
}

}  // namespace

void add_why_command(CommandLine& line) {
  const auto arguments = std::make_shared<WhyArguments>();
  Subcommand command = line.add("why", "Follow what happened back to its causes");
  command.option("FILE", "FILE", arguments->path, "A recording", Need::kRequired);
  command.option(
      "PATTERN", "PATTERN",
      [arguments](const std::string& text) { arguments->pattern = parse_pattern(text); },
      "What to explain, as for find; the first match counts", Need::kRequired);
  command.integer("--tick", arguments->tick, 0, WorldSpec::kMostTicks,
                  "Take the first match from this tick on");
  command.flag("--json", arguments->json, "Print JSON");
  command.examples({"hamlet why town-seed1.hamlet 'action text=SLAP'",
                    "hamlet why town-seed1.hamlet 'feeling by=Anne to=Bruno above=1.5' --tick 60"});
  command.runs([arguments] { return explain_match(*arguments); });
}

}  // namespace hamlet::cli
