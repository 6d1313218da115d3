#include <cstdio>
#include <memory>

#include <fmt/core.h>

#include "base/process/forked.h"
#include "cli/commands.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/report/report.h"
#include "lab/report/writers.h"

namespace hamlet::cli {
namespace {

constexpr int kMostReaders = 64;
/// Adding the runs up takes one thread, which more readers than this would only wait for.
constexpr int kMostUsefulReaders = 4;

struct ReportArguments {
  report::Request request;
  std::string page;
  std::string csv;
  bool json = false;
};

int run_report(ReportArguments arguments) {
  if (arguments.page.empty() && arguments.csv.empty() && !arguments.json) {
    throw InputError("give --out, --csv or --json (see 'hamlet report --help')");
  }
  if (!arguments.page.empty()) {
    // A slip of the shell must not turn a recording into a page.
    const std::string name = lower(arguments.page);
    if (!name.ends_with(".html") && !name.ends_with(".htm")) {
      throw InputError("--out: expected a name that ends in .html, got " + quote(arguments.page));
    }
    report::check_page_path(arguments.page);
    if (arguments.csv.empty())
      arguments.csv = arguments.page.substr(0, name.rfind('.')) + "-tables";
  }
  const report::Report report = report::make_report(arguments.request);
  for (const std::string& warning : report.warnings) {
    std::fputs(fmt::format("hamlet: warning: {}\n", printable(warning)).c_str(), stderr);
  }
  if (!arguments.csv.empty()) report::write_files(report, arguments.page, arguments.csv);
  if (arguments.json) {
    report::print_json(report);
    return kSuccess;
  }
  const std::string page = arguments.page.empty() ? "" : arguments.page + " and ";
  std::puts(printable(fmt::format("Wrote {}{} tables in {}, on {} {}", page, report.tables.size(),
                                  arguments.csv, report.runs, report.runs == 1 ? "run" : "runs"))
                .c_str());
  return kSuccess;
}

}  // namespace

void add_report_command(CommandLine& line) {
  const auto arguments = std::make_shared<ReportArguments>();
  report::Request& request = arguments->request;
  request.jobs = std::min(usable_cores(), kMostUsefulReaders);
  Subcommand command = line.add("report", "Analyse a batch or one recording, as a page with plots");
  command.option("SOURCE", "DIR|FILE", request.source, "A batch's folder, or a recording",
                 Need::kRequired);
  command.option("--out", "FILE.html", arguments->page, "Where to write the page");
  command.option("--csv", "DIR", arguments->csv,
                 "Where to write the tables (default: FILE-tables, beside the page)");
  command.flag("--json", arguments->json, "Print the tables as JSON");
  command.list("--only", "KEY=A,B", request.only, "Count only the runs with these varied values");
  command.option("--analysis", "FILE.toml", request.analysis_file,
                 "Use this file's [analysis] table in place of the world's");
  command.list("--set", "analysis.KEY=VALUE", request.settings,
               "Replace one setting of [analysis]");
  command.integer("--tick", request.tick, 0, WorldSpec::kMostTicks,
                  "Where the page starts to show a long run moment by moment (default: 0)");
  command.integer("--jobs", request.jobs, 1, kMostReaders,
                  "How many recordings to read at once (default: one a core, up to 4)");
  command.examples({"hamlet report study --out study.html",
                    "hamlet report study/runs/seed7.hamlet --out seed7.html",
                    "hamlet report loss --only loss=0.5 --json"});
  command.runs([arguments] { return run_report(*arguments); });
}

}  // namespace hamlet::cli
