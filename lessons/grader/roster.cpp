#include "hamlet/lessons/grader/roster.h"

#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "hamlet/lab/output/csv.h"
#include "hamlet/lab/output/files.h"
#include "hamlet/lab/run/json.h"
#include "hamlet/lessons/grader/parallel.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::course {
namespace {

constexpr std::size_t kMostSubmissions = 1000;

std::vector<std::string> heading_of(const Lesson& lesson) {
  std::vector<std::string> heading{"student", "lesson", "score", "out_of", "passed", "seeds"};
  for (const Check& check : lesson.checks) {
    if (check.points > 0) heading.push_back(check.name);
  }
  heading.insert(heading.end(), {"feedback", "remark"});
  return heading;
}

/// Writes the student's own files, and returns their row.
std::vector<std::string> grade_student(const Lesson& lesson, const Submission& submission,
                                       GradingOptions options,
                                       const std::function<Arguments()>& prepare) {
  options.folder /= submission.name;
  const Grade result = grade(lesson, prepare, options);
  lab::write_in_place(options.folder / "feedback.txt", feedback_text(result));
  lab::write_in_place(options.folder / "junit.xml", junit_xml(result));
  lab::write_in_place(options.folder / "results.json", gradescope_json(result));
  std::vector<std::string> row{submission.name,
                               lesson.name,
                               fmt::format("{:g}", result.score()),
                               fmt::format("{:g}", result.points()),
                               result.passed() ? "yes" : "no",
                               fmt::format("{}", fmt::join(result.seeds, " "))};
  for (const CheckMark& mark : result.marks) {
    if (mark.points > 0) row.push_back(fmt::format("{:g}", mark.score));
  }
  row.insert(row.end(), {options.folder / "feedback.txt", result.remark});
  return row;
}

}  // namespace

std::vector<Submission> read_roster(const fs::path& folder) {
  std::vector<Submission> roster;
  std::map<std::string, fs::path> taken;
  for (const fs::path& path : visible_entries(folder)) {
    const std::string name = fs::is_directory(path) ? path.filename() : path.stem();
    if (const auto [first, fresh] = taken.emplace(lower(name), path); !fresh) {
      throw InputError(fmt::format("{} and {} are both {}'s; keep one",
                                   printable(first->second.string()), printable(path.string()),
                                   printable(name)));
    }
    roster.push_back({name, path});
  }
  if (roster.empty() || roster.size() > kMostSubmissions) {
    throw InputError(fmt::format("{} must hold from 1 to {} submissions, a file or a folder each",
                                 printable(folder.string()), kMostSubmissions));
  }
  return roster;
}

void grade_roster(const Lesson& lesson, const std::vector<Submission>& roster,
                  const GradingOptions& options, int jobs,
                  const std::function<void(const RosterMark&)>& on_mark) {
  std::string sheet = lab::csv_line(heading_of(lesson));
  const auto work = [&](std::size_t i) {
    return lab::line_of(
        grade_student(lesson, roster[i], options, [&] { return command_of(roster[i].path); }));
  };
  const auto take = [&](std::size_t i, const std::optional<std::string>& graded) {
    const auto row = graded ? lab::Json::parse(*graded).get<std::vector<std::string>>()
                            : grade_student(lesson, roster[i], options, []() -> Arguments {
                                throw InputError("the grader was killed while this program ran");
                              });
    sheet += lab::csv_line(row);
    lab::write_in_place(options.folder / "marks.csv", sheet);
    on_mark({roster[i].name, row[2] + '/' + row[3], row.back()});
  };
  in_parallel(roster.size(), jobs, work, take);
}

}  // namespace hamlet::course
