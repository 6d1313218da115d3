#include <memory>
#include <random>

#include <fmt/format.h>

#include "hamlet/cli/commands.h"
#include "hamlet/cli/shared_options.h"
#include "hamlet/lab/output/files.h"
#include "hamlet/lessons/grader/roster.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "hamlet/server/log.h"

namespace hamlet::cli {
namespace {

struct GradeArguments {
  std::string lesson;
  course::Arguments command;
  std::string roster;
  std::string out = "grades";
  std::string junit;
  std::string gradescope;
  course::GradingOptions options;
  int jobs = 1;
  bool json = false;
};

std::vector<std::uint64_t> parse_seeds(const std::string& text) {
  std::vector<std::uint64_t> seeds;
  for (const std::string_view part : split(text, ',')) {
    seeds.push_back(static_cast<std::uint64_t>(
        Subcommand::integer_in_range(std::string(part), 0, std::int64_t{1} << 52U)));
  }
  return seeds;
}

int grade_class(const course::Lesson& lesson, GradeArguments arguments) {
  const auto roster = course::read_roster(arguments.roster);
  const course::fs::path out = arguments.out;
  if (course::fs::exists(out / "marks.csv")) {
    throw InputError(printable((out / "marks.csv").string()) + " is there; choose another --out");
  }
  course::GradingOptions& options = arguments.options;
  if (options.seeds.empty()) {
    std::random_device entropy;
    options.seeds = {entropy(), entropy(), entropy()};
  }
  options.folder = out;
  log::set_level(log::Level::kError);
  course::grade_roster(lesson, roster, options, arguments.jobs, [](const course::RosterMark& mark) {
    const std::string line = fmt::format("{:<24} {:>8}  {}", mark.student, mark.score, mark.remark);
    fmt::print("{}\n", printable(trim(line)));
    std::fflush(stdout);
  });
  fmt::print("Marks are in {}\n", printable((out / "marks.csv").string()));
  return kSuccess;
}

int grade_lesson(GradeArguments arguments) {
  log::set_level(log::Level::kWarning);
  const course::Lesson lesson = course::find_lesson(arguments.lesson);
  if (arguments.command.empty() == arguments.roster.empty()) {
    throw InputError("give either a bot, as in 'hamlet grade 2 -- bot.py', or --roster FOLDER");
  }
  if (!arguments.roster.empty()) {
    if (arguments.json || !arguments.junit.empty() || !arguments.gradescope.empty()) {
      throw InputError("--roster writes JUnit and JSON for each student by itself, under --out");
    }
    return grade_class(lesson, arguments);
  }
  if (arguments.options.seeds.empty()) arguments.options.seeds = {1, 2, 3};
  arguments.options.folder = arguments.out;
  const course::Grade grade = course::grade(
      lesson, [&] { return course::prepare_command(arguments.command); }, arguments.options);
  fmt::print("{}", arguments.json ? course::gradescope_json(grade) : course::feedback_text(grade));
  if (!arguments.junit.empty()) lab::write_in_place(arguments.junit, course::junit_xml(grade));
  if (!arguments.gradescope.empty()) {
    lab::write_in_place(arguments.gradescope, course::gradescope_json(grade));
  }
  return grade.passed() ? kSuccess : kFailure;
}

}  // namespace

void add_grade_command(CommandLine& line) {
  const auto arguments = std::make_shared<GradeArguments>();
  course::GradingOptions& options = arguments->options;
  Subcommand command = line.add("grade", "Grade a bot, or a class, by what it does in a lesson");
  command.option("LESSON", "LESSON", arguments->lesson, "A number, a name or a folder",
                 Need::kRequired);
  command.list("COMMAND", "WORD", arguments->command,
               "After --: a bot's source or folder, or any command. It runs with no sandbox");
  command.option("--roster", "FOLDER", arguments->roster,
                 "Grade each file or folder in it, and write marks.csv");
  command.option(
      "--seeds", "A,B,...",
      [&options](const std::string& text) { options.seeds = parse_seeds(text); },
      "Default: 1,2,3; for a roster, three fresh ones");
  command.option("--out", "FOLDER", arguments->out, "For recordings and logs (default: grades)");
  add_jobs_option(command, arguments->jobs, "of a roster to grade");
  command.option("--junit", "FILE", arguments->junit, "Write JUnit XML");
  command.option("--gradescope", "FILE", arguments->gradescope, "Write Gradescope's results.json");
  add_patience_options(command, options.patience, "the whole of one seed");
  command.flag("--json", arguments->json, "Print the results as Gradescope reads them");
  command.examples({"hamlet grade 2 -- bot.py", "hamlet grade paths -- java -jar bot.jar",
                    "hamlet grade 4 --roster submissions --seeds 71,72,73"});
  command.runs([arguments] { return grade_lesson(*arguments); });
}

}  // namespace hamlet::cli
