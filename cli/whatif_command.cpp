#include <algorithm>
#include <cstdio>
#include <memory>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/printing.h"
#include "cli/shared_options.h"
#include "lab/questions/whatif.h"
#include "lab/run/json.h"
#include "lab/run/story.h"

namespace hamlet::cli {
namespace {

struct WhatIfArguments {
  lab::WhatIfQuestion question;
  std::optional<Tick> within_seconds;
  bool json = false;
};

std::string share_text(const analysis::Estimate& share) {
  return fmt::format("{:.0f}% ({:.0f} to {:.0f})", 100 * share.value, 100 * share.low,
                     100 * share.high);
}

std::string judged_text(const lab::JudgedChange& judged) {
  return fmt::format("\n  {}\n    a match comes in {}, against {} with no change\n    {}\n",
                     judged.change.text(), share_text(judged.share), share_text(judged.baseline),
                     printable(judged.command));
}

std::string verdict_text(const lab::WhatIfAnswer& answer) {
  if (answer.tried == 0) return "No single change matters: there is none to try before it.\n";
  const auto count = std::ranges::count(answer.best, true, &lab::JudgedChange::matters);
  if (count > 0) return fmt::format("Of {} single changes, these make it rarer:\n", answer.tried);
  return fmt::format("No single change matters: of {}, none makes it rarer beyond chance.\n",
                     answer.tried);
}

std::string notes_text(const lab::WhatIfAnswer& answer) {
  std::string text;
  for (const std::string& note : answer.notes) text += note + '\n';
  return text;
}

std::string answer_text(const lab::WhatIfAnswer& answer) {
  const Tick tick = answer.match.moment.tick;
  std::string text = fmt::format("{} (tick {})  {}\n\n{}", lab::clock_time(tick), tick,
                                 printable(answer.match.sentence), verdict_text(answer));
  bool has_heading = false;
  for (const lab::JudgedChange& judged : answer.best) {
    if (!judged.matters && !std::exchange(has_heading, true)) {
      text += "\nThe next best, which make no clear difference:\n";
    }
    text += judged_text(judged);
  }
  if (!answer.best.empty()) {
    text += fmt::format("\nEach share is of {} continuations up to {}, with its 95% interval.\n",
                        answer.best.front().continuations, lab::clock_time(answer.last_tick));
  }
  return text + notes_text(answer);
}

lab::Json judged_document(const lab::JudgedChange& judged, const lab::WhatIfAnswer& answer) {
  const lab::Change& change = judged.change;
  lab::Json document{
      {"change", change.text()}, {"kind", change.kind_name()}, {"fork", change.fork}};
  if (change.is_of_message()) document["message"] = change.message;
  if (!change.name.empty()) document["without"] = change.name;
  if (!change.setting.empty()) document["set"] = change.setting;
  document.update({{"share", judged.share.value},
                   {"share_interval", {judged.share.low, judged.share.high}},
                   {"baseline", judged.baseline.value},
                   {"baseline_interval", {judged.baseline.low, judged.baseline.high}},
                   {"continuations", judged.continuations},
                   {"p", judged.chance},
                   {"matters", judged.matters},
                   {"command", judged.command},
                   {"command_prevents", judged.command_prevents},
                   {"match_tick", answer.match.moment.tick},
                   {"tried", answer.tried}});
  return document;
}

int try_changes(WhatIfArguments arguments) {
  if (arguments.within_seconds) {
    arguments.question.within = *arguments.within_seconds * kTicksPerSecond;
  }
  const lab::WhatIfAnswer answer = lab::ask_what_if(arguments.question);
  if (!arguments.json) {
    print_now(answer_text(answer));
    return kSuccess;
  }
  for (const lab::JudgedChange& judged : answer.best) {
    print_line(lab::line_of(judged_document(judged, answer)));
  }
  const bool matters = !answer.best.empty() && answer.best.front().matters;
  std::fputs(((matters ? "" : verdict_text(answer)) + notes_text(answer)).c_str(), stderr);
  return kSuccess;
}

}  // namespace

void add_whatif_command(CommandLine& line) {
  constexpr int kMostEffort = 100;
  const auto arguments = std::make_shared<WhatIfArguments>();
  lab::WhatIfQuestion& question = arguments->question;
  Subcommand command =
      line.add("whatif", "Find the one change that would have prevented something");
  command.option("FILE", "FILE", question.path, "A recording", Need::kRequired);
  command.option(
      "PATTERN", "PATTERN",
      [&question](const std::string& text) { question.pattern = parse_pattern(text); },
      "What to prevent, as for find; the first match counts", Need::kRequired);
  command.integer("--tick", question.from, 0, WorldSpec::kMostTicks,
                  "Take the first match from this tick on");
  command.integer(
      "--within", arguments->within_seconds, 0, WorldSpec::kMostTicks / kTicksPerSecond,
      "A match up to so many seconds after the recorded one still counts (default: 600)");
  command.integer("--effort", question.effort, 1, kMostEffort,
                  "Try so many times as many changes and continuations (default: 1)");
  command.integer("--seed", question.seed, 0, lab::kGreatestSeed,
                  "What the continuations' seeds follow from (default: 1)");
  add_jobs_option(command, question.jobs, "continuations to play");
  command.flag("--json", arguments->json, "Print JSON, a change a line");
  command.examples(
      {"hamlet whatif town-seed1.hamlet 'action text=SLAP'",
       "hamlet whatif town-seed1.hamlet 'action to=Bruno text=SLAP' --within 30 --json"});
  command.runs([arguments] { return try_changes(*arguments); });
}

}  // namespace hamlet::cli
