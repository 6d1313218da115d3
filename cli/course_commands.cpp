#include <algorithm>
#include <memory>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "hamlet/cli/commands.h"
#include "hamlet/lab/batch/output.h"
#include "hamlet/lab/batch/workers.h"
#include "hamlet/lab/run/child.h"
#include "hamlet/lab/run/json.h"
#include "hamlet/lessons/grader/roster.h"
#include "hamlet/proto/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "hamlet/server/log.h"

namespace hamlet::cli {
namespace {

struct BotArguments {
  std::string file;
  std::string url;
  std::string name;
  bool only_build = false;
};

int start_bot(const BotArguments& arguments) {
  course::Arguments command = course::build_bot(arguments.file);
  if (arguments.only_build) return kSuccess;
  if (!arguments.url.empty()) ::setenv("HAMLET_URL", arguments.url.c_str(), 1);
  if (!arguments.name.empty()) ::setenv("HAMLET_NAME", arguments.name.c_str(), 1);
  ::setenv("HAMLET_URL", "gamebots://127.0.0.1:3000", 0);
  course::become(std::move(command));
}

struct LessonsArguments {
  std::string lesson;
  std::string handout;
  bool json = false;
};

lab::Json command_for(const std::vector<course::fs::path>& sources) {
  if (sources.empty()) return nullptr;
  return course::Arguments{lab::own_program(), "bot", sources[0]};
}

void hand_out(const std::vector<course::Lesson>& lessons, const course::fs::path& folder) {
  if (course::fs::exists(folder)) {
    throw InputError(quote(folder.string()) + " is there already; choose another name");
  }
  course::fs::create_directories(folder);
  for (const course::Lesson& lesson : lessons) {
    course::fs::create_directory(folder / lesson.name);
    for (const auto& entry : course::fs::directory_iterator(lesson.folder)) {
      if (entry.path().filename().string().starts_with("solution")) continue;
      course::fs::copy(entry.path(), folder / lesson.name / entry.path().filename(),
                       course::fs::copy_options::recursive);
    }
  }
  fmt::print("Copied without solutions. To use the copy: export HAMLET_LESSONS={}\n",
             printable(course::shell_word(course::fs::absolute(folder).string())));
}

int show_lessons(const LessonsArguments& arguments) {
  const auto lessons = arguments.lesson.empty()
                           ? course::all_lessons()
                           : std::vector{course::find_lesson(arguments.lesson)};
  if (!arguments.handout.empty()) {
    hand_out(lessons, arguments.handout);
    return kSuccess;
  }
  for (const course::Lesson& lesson : lessons) {
    std::vector<std::string> languages;
    for (const auto& file : lesson.sources("starter")) {
      languages.push_back(file.extension() == ".py" ? "python"
                                                    : file.extension().string().substr(1));
    }
    if (arguments.json) {
      fmt::print("{}\n", lab::line_of({{"name", lesson.name},
                                       {"title", lesson.title},
                                       {"points", lesson.points()},
                                       {"seats", lesson.seats},
                                       {"folder", lesson.folder.string()},
                                       {"languages", languages},
                                       {"starter", command_for(lesson.sources("starter"))},
                                       {"solution", command_for(lesson.sources("solution"))}}));
    } else if (!arguments.lesson.empty()) {
      fmt::print("{}", read_text_file(lesson.folder / "README.md", std::size_t{1} << 20U));
    } else {
      fmt::print("{:<14}{:<34}{}\n", printable(lesson.name), printable(lesson.title),
                 join(languages, ", "));
    }
  }
  if (!arguments.json && arguments.lesson.empty()) {
    fmt::print(
        "\nRead one:  hamlet lessons 1\nStart it:  hamlet new first --lesson 1 --lang python\n");
  }
  return kSuccess;
}

struct GradeArguments {
  std::string lesson;
  course::Arguments command;
  std::string roster;
  std::string out = "grades";
  std::string junit;
  std::string gradescope;
  course::GradingOptions options;
  int jobs = lab::usable_cores();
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
  if (!arguments.junit.empty()) course::write_file(arguments.junit, course::junit_xml(grade));
  if (!arguments.gradescope.empty()) {
    course::write_file(arguments.gradescope, course::gradescope_json(grade));
  }
  return grade.passed() ? kSuccess : kFailure;
}

}  // namespace

void add_bot_command(CommandLine& line) {
  const auto arguments = std::make_shared<BotArguments>();
  Subcommand command = line.add("bot", "Start a bot from its source, building it if need be");
  command.option("FILE", "FILE", arguments->file, "A .cpp, .py or .asl file", Need::kRequired);
  command.option("--connect", "URL", arguments->url,
                 "The server (default: $HAMLET_URL, or gamebots://127.0.0.1:3000)");
  command.option("--name", "NAME", arguments->name, "Whom to join as (default: $HAMLET_NAME)");
  command.flag("--build", arguments->only_build, "Only build it");
  command.examples(
      {"hamlet bot bot.cpp --name Ada", "hamlet run town --cast 'Bruno=hamlet bot bot.py'"});
  command.runs([arguments] { return start_bot(*arguments); });
}

void add_lessons_command(CommandLine& line) {
  const auto arguments = std::make_shared<LessonsArguments>();
  Subcommand command = line.add("lessons", "List the lessons, or print one");
  command.option("LESSON", "LESSON", arguments->lesson, "A number, a name or a folder");
  command.option("--handout", "FOLDER", arguments->handout, "Copy them there, without solutions");
  command.flag("--json", arguments->json, "Print JSON, a document a line");
  command.examples({"hamlet lessons", "hamlet lessons paths", "hamlet lessons --handout course"});
  command.runs([arguments] { return show_lessons(*arguments); });
}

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
  command.integer("--jobs", arguments->jobs, 1, 1024,
                  "How many of a roster to grade at once (default: one for each core)");
  command.option("--junit", "FILE", arguments->junit, "Write JUnit XML");
  command.option("--gradescope", "FILE", arguments->gradescope, "Write Gradescope's results.json");
  command.integer("--stall-timeout", options.patience.answer_seconds, 1, 86400,
                  "Seconds to wait for a join or an answer (default: 10)");
  command.integer("--time-limit", options.patience.run_seconds, 1, 86400,
                  "Seconds for the whole of one seed (default: 120)");
  command.flag("--json", arguments->json, "Print the results as Gradescope reads them");
  command.examples({"hamlet grade 2 -- bot.py", "hamlet grade paths -- java -jar bot.jar",
                    "hamlet grade 4 --roster submissions --seeds 71,72,73"});
  command.runs([arguments] { return grade_lesson(*arguments); });
}

}  // namespace hamlet::cli
