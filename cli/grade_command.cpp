#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "base/log.h"
#include "base/output/files.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/student_code.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/grader/feedback.h"
#include "teach/grader/result_folder.h"
#include "teach/grader/roster.h"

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
  bool no_sandbox = false;
};

std::vector<std::uint64_t> parse_seeds(const std::string& text) {
  std::vector<std::uint64_t> seeds;
  for (const std::string_view part : split(text, ',')) {
    seeds.push_back(static_cast<std::uint64_t>(
        lab::integer_in_range(std::string(part), 0, std::int64_t{1} << 52U)));
    if (std::ranges::count(seeds, seeds.back()) > 1)
      throw InputError(quote(part) + " is given twice");
  }
  return seeds;
}

void open_sandbox(const course::Lesson& lesson, const std::vector<course::Submission>& submissions,
                  GradeArguments& arguments) {
  std::vector<course::fs::path> hidden = course::course_folders(lesson);
  hidden.insert(hidden.end(), {arguments.out, arguments.roster});
  arguments.options.folder = arguments.out;
  arguments.options.sandbox = course::open_sandbox(submissions, hidden, !arguments.no_sandbox);
}

int grade_class(const course::Lesson& lesson, GradeArguments arguments) {
  const auto roster = read_submissions(arguments.roster, arguments.out);
  open_sandbox(lesson, roster, arguments);
  const course::GradingOptions& options = arguments.options;
  log::set_level(log::Level::kError);
  course::grade_roster(lesson, roster, options, arguments.jobs, [](const course::RosterMark& mark) {
    const std::string line = fmt::format("{:<24} {:>8}  {}", mark.student, mark.score, mark.remark);
    fmt::print("{}\n", printable(trim(line)));
    std::fflush(stdout);
  });
  fmt::print("Marks are in {}\n", printable((options.folder / "marks.csv").string()));
  return kSuccess;
}

void check_result_files(const GradeArguments& arguments) {
  std::vector<std::string> in_use = arguments.command;
  if (!arguments.junit.empty()) {
    check_replaceable(arguments.junit, course::kJunitSignature, in_use);
    in_use.push_back(arguments.junit);
  }
  if (!arguments.gradescope.empty()) {
    check_replaceable(arguments.gradescope, course::kResultsSignature, in_use);
  }
}

int grade_bot(const course::Lesson& lesson, GradeArguments arguments) {
  check_result_files(arguments);
  std::vector<std::uint64_t>& seeds = arguments.options.seeds;
  if (seeds.empty() && arguments.gradescope.empty()) seeds = {1, 2, 3};
  if (seeds.empty()) seeds = {course::fresh_seed(), course::fresh_seed(), course::fresh_seed()};
  const course::Submission submission = course::find_submission(arguments.command);
  open_sandbox(lesson, {submission}, arguments);
  const course::Grade grade = course::grade(lesson, submission, arguments.options);
  fmt::print("{}", arguments.json ? course::results_json(grade) : course::feedback_text(grade));
  std::fflush(stdout);
  if (!arguments.junit.empty()) write_whole_file(arguments.junit, course::junit_xml(grade));
  if (!arguments.gradescope.empty()) {
    write_whole_file(arguments.gradescope, course::gradescope_json(grade));
  }
  return grade.passed() ? kSuccess : kFailure;
}

int grade_lesson(const GradeArguments& arguments) {
  log::set_level(log::Level::kWarning);
  const course::Lesson lesson = course::find_lesson(arguments.lesson);
  if (arguments.command.empty() == arguments.roster.empty()) {
    throw InputError("give either a bot, as in 'hamlet grade 2 -- bot.py', or --roster FOLDER");
  }
  if (arguments.roster.empty()) return grade_bot(lesson, arguments);
  if (arguments.json || !arguments.junit.empty() || !arguments.gradescope.empty()) {
    throw InputError("--roster writes JUnit and JSON for each student by itself, under --out");
  }
  return grade_class(lesson, arguments);
}

}  // namespace

void add_grade_command(CommandLine& line) {
  const auto arguments = std::make_shared<GradeArguments>();
  course::GradingOptions& options = arguments->options;
  Subcommand command = line.add("grade", "Grade a bot, or a class, by what it does in a lesson");
  command.option("LESSON", "LESSON", arguments->lesson, "A number, a name or a folder",
                 Need::kRequired);
  command.list("COMMAND", "WORD", arguments->command,
               "After --: a bot's source or folder, or any command");
  command.option("--roster", "FOLDER", arguments->roster,
                 "Grade each file or folder in it, and write marks.csv");
  command.option(
      "--seeds", "A,B,...",
      [&options](const std::string& text) { options.seeds = parse_seeds(text); },
      "Default: 1,2,3; for a roster or Gradescope, three fresh ones");
  command.option("--out", "FOLDER", arguments->out, "For recordings and logs (default: grades)");
  add_jobs_option(command, arguments->jobs, "of a roster to grade");
  command.option("--junit", "FILE", arguments->junit, "Write JUnit XML");
  command.option("--gradescope", "FILE", arguments->gradescope, "Write Gradescope's results.json");
  add_time_limit_options(command, options.time_limits, "the whole of one seed");
  add_no_sandbox_flag(command, arguments->no_sandbox);
  command.flag("--json", arguments->json, "Print the results, with all the feedback, as JSON");
  command.examples({"hamlet grade 2 -- bot.py", "hamlet grade paths -- java -jar bot.jar",
                    "hamlet grade 4 --roster submissions --seeds 71,72,73"});
  command.runs([arguments] { return grade_lesson(*arguments); });
}

}  // namespace hamlet::cli
