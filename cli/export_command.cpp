#include <cstdio>
#include <memory>

#include <fmt/core.h>
#include <unistd.h>

#include "base/log.h"
#include "base/output/files.h"
#include "cli/commands.h"
#include "cli/printing.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/export/export.h"
#include "lab/export/learned.h"
#include "lab/replay/viewing.h"

namespace hamlet::cli {
namespace {

using lab::ExportFormat;

struct ExportArguments {
  std::vector<std::string> paths;
  lab::ExportOptions options;
  bool html = false;
  std::string learner;

  bool is_one_file() const { return paths.size() == 1 && !path_exists(paths[0] + "/."); }

  const std::string& only_file(const std::string& option) const {
    if (!is_one_file()) throw InputError(option + " takes one recording");
    return paths[0];
  }
};

int export_tables(const ExportArguments& arguments) {
  lab::ExportOptions options = arguments.options;
  const bool is_sqlite = options.format == ExportFormat::kSqlite;
  if (options.bom && options.format != ExportFormat::kCsv) {
    throw InputError("--bom needs --format csv");
  }
  if (!is_sqlite && !options.out.empty()) {
    throw InputError("--out needs --format sqlite; the other formats go to standard output");
  }
  if (!is_sqlite && options.tables.size() > 1) {
    throw InputError("--table: only --format sqlite holds several tables");
  }
  if (is_sqlite && options.out.empty() && ::isatty(STDOUT_FILENO) != 0) {
    throw InputError("--format sqlite needs --out FILE");
  }
  if (options.tables.empty()) {
    options.tables = is_sqlite ? lab::export_table_names() : std::vector<std::string>{"events"};
  }
  options.names_runs = options.names_runs || is_sqlite || !arguments.is_one_file();

  const lab::RunList list = lab::list_runs(arguments.paths);
  for (const std::string& warning : list.warnings) log::warning("{}", warning);
  const std::size_t faults = lab::export_runs(list, options);
  if (faults != 0 && list.runs.size() > 1) {
    throw std::runtime_error(
        fmt::format("{} of {} recordings could not be read to the end; all the rest was exported",
                    faults, list.runs.size()));
  }
  return faults == 0 ? kSuccess : kFailure;
}

int export_learned(const std::string& path, const std::string& learner) {
  Recording recording(path);
  std::fputs(lab::learned_by(learner, recording).c_str(), stdout);
  fail_if(path, recording.damage());
  if (!recording.ending()) log::warning("{} is incomplete, and was read as far as it goes", path);
  return kSuccess;
}

ExportFormat parse_format(const std::string& text) {
  if (equals_any_case(text, "jsonl")) return ExportFormat::kJsonLines;
  if (equals_any_case(text, "csv")) return ExportFormat::kCsv;
  if (equals_any_case(text, "sqlite")) return ExportFormat::kSqlite;
  throw InputError("expected jsonl, csv, sqlite or html, got " + quote(text));
}

}  // namespace

void add_export_command(CommandLine& line) {
  const auto arguments = std::make_shared<ExportArguments>();
  lab::ExportOptions& options = arguments->options;
  Subcommand command = line.add("export", "Print recordings or a batch as a table");
  command.list("PATH", "PATH", arguments->paths, "Recordings, batches or folders of recordings",
               Need::kRequired);
  command.option(
      "--format", "jsonl|csv|sqlite|html",
      [arguments](const std::string& text) {
        arguments->html = equals_any_case(text, "html");
        if (!arguments->html) arguments->options.format = parse_format(text);
      },
      "JSON Lines (the default), CSV, a database, or the viewer as one file");
  command.option(
      "--table", "NAME",
      [&options](const std::string& text) { options.tables = lab::parse_table_names(text); },
      "One of: " + join(lab::export_table_names(), ", ") +
          " (default: events). SQLite takes a list with commas (default: all)");
  command.option("--out", "FILE", options.out, "Where to write the SQLite database");
  command.flag("--with-run", options.names_runs,
               "Give one recording's rows a run column, as those of several have");
  command.option("--learned", "NAME", arguments->learner,
                 "Print what that agent has learned, for --set cast.NAME.learned=@FILE.toml");
  command.flag("--bom", options.bom, "Start CSV with the mark by which Excel knows UTF-8");
  command.examples({"hamlet export town-seed1.hamlet > town.jsonl",
                    "hamlet export study --format csv --table actions > actions.csv",
                    "hamlet export study --format sqlite --out study.db",
                    "hamlet export town-seed1.hamlet --format html > town.html",
                    "hamlet export school-seed1.hamlet --learned Ada > ada.toml"});
  command.runs([command, arguments] {
    if (!arguments->learner.empty()) {
      command.refuse({"--format", "--table", "--bom", "--out", "--with-run"},
                     "does not go with --learned");
      return export_learned(arguments->only_file("--learned"), arguments->learner);
    }
    if (!arguments->html) return export_tables(*arguments);
    command.refuse({"--table", "--bom", "--out", "--with-run"}, "does not go with --format html");
    const std::string& path = arguments->only_file("--format html");
    fail_if(path, lab::export_page(path, stdout));
    return int{kSuccess};
  });
}

}  // namespace hamlet::cli
