#include <cstdio>
#include <memory>

#include <fmt/core.h>

#include "hamlet/cli/commands.h"
#include "hamlet/lab/replay/export.h"
#include "hamlet/lab/replay/replay.h"
#include "hamlet/lab/run/json.h"
#include "hamlet/lab/run/story.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "hamlet/server/log.h"

namespace hamlet::cli {
namespace {

struct ReplayArguments {
  std::string path;
  bool verify = false;
  bool json = false;
};

struct ExportArguments {
  std::string path;
  lab::ExportFormat format = lab::ExportFormat::kJsonLines;
};

void fail_if(const std::string& path, const std::string& fault) {
  if (!fault.empty()) throw std::runtime_error(printable(path + ": " + fault));
}

int replay(const ReplayArguments& arguments) {
  const bool retells = !arguments.json && !arguments.verify;
  const lab::ReplayResult result =
      lab::replay(arguments.path, {arguments.verify, retells ? stdout : nullptr});
  const bool verified = result.damage.empty() && result.difference.empty();
  if (arguments.json) {
    const Attributes extra = arguments.verify ? Attributes{{"verified", verified}} : Attributes();
    std::puts(lab::summary_json(result.summary, extra).c_str());
  } else {
    std::fputs(lab::summary_text(result.summary).c_str(), stdout);
    if (arguments.verify && verified) std::puts("Verified: its inputs give the same world again.");
  }
  std::fflush(stdout);
  fail_if(arguments.path, result.difference.empty() ? "" : "does not verify: " + result.difference);
  fail_if(arguments.path, result.damage);
  return kSuccess;
}

int export_rows(const ExportArguments& arguments) {
  Recording recording(arguments.path);
  lab::export_events(recording, arguments.format, stdout);
  fail_if(arguments.path, recording.damage());
  if (!recording.ending() && std::ferror(stdout) == 0) {
    log::warning("{} is incomplete; all its whole blocks were exported", arguments.path);
  }
  return kSuccess;
}

lab::ExportFormat parse_format(const std::string& text) {
  if (equals_any_case(text, "jsonl")) return lab::ExportFormat::kJsonLines;
  if (equals_any_case(text, "csv")) return lab::ExportFormat::kCsv;
  throw InputError("expected jsonl or csv, got " + quote(text));
}

}  // namespace

void add_replay_command(CommandLine& line) {
  const auto arguments = std::make_shared<ReplayArguments>();
  Subcommand command = line.add("replay", "Retell or check a recording");
  command.option("FILE", "FILE", arguments->path, "A recording", Need::kRequired);
  command.flag("--verify", arguments->verify, "Run its inputs again, and compare every tick");
  command.flag("--json", arguments->json, "Print its summary as JSON");
  command.examples({"hamlet replay town-seed1.hamlet", "hamlet replay town-seed1.hamlet --verify"});
  command.runs([arguments] { return replay(*arguments); });
}

void add_export_command(CommandLine& line) {
  const auto arguments = std::make_shared<ExportArguments>();
  Subcommand command = line.add("export", "Print a recording, a row an event");
  command.option("FILE", "FILE", arguments->path, "A recording", Need::kRequired);
  command.option(
      "--format", "jsonl|csv",
      [arguments](const std::string& text) { arguments->format = parse_format(text); },
      "JSON Lines (the default) or CSV");
  command.examples({"hamlet export town-seed1.hamlet --format csv > town.csv"});
  command.runs([arguments] { return export_rows(*arguments); });
}

}  // namespace hamlet::cli
