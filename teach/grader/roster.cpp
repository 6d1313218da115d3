#include "teach/grader/roster.h"

#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files.h"
#include "base/output/csv.h"
#include "base/output/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/grader/feedback.h"
#include "teach/grader/result_folder.h"

namespace hamlet::course {
namespace {

using lab::Json;

constexpr const char* kFeedbackFile = "feedback.txt";

struct Student {
  std::string folder;
  const Submission* submission = nullptr;  ///< Null if it has left the roster.
  std::string digest;
  Json mark;  ///< Its line of the journal, or null.
};

std::string lesson_digest(const Lesson& lesson) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20U;
  const lab::LoadedWorld world = lab::load_world(WorldSource::open(lesson.folder));
  return world_digest(world.source, read_file(lesson.folder / "lesson.toml", kMostBytes));
}

class RosterGrading {
 public:
  RosterGrading(const Lesson& lesson, const std::vector<Submission>& roster, GradingOptions options)
      : lesson_(lesson),
        options_(std::move(options)),
        folder_(options_.folder, "roster", "grade", {{"marks.csv", [this] { return sheet(); }}}) {
    const std::string digest = lesson_digest(lesson);
    if (!folder_.plan().is_null()) resume(digest);
    if (options_.seeds.empty()) options_.seeds = {fresh_seed(), fresh_seed(), fresh_seed()};
    for (const Submission& submission : roster) enrol(submission);
    // One who has left the roster keeps a mark, but gets none.
    std::erase_if(students_, [](const auto& each) {
      return each.second.submission == nullptr && each.second.mark.is_null();
    });
    folder_.keep_plan({{"lesson", lesson.name},
                       {"lesson_digest", digest},
                       {"seeds", options_.seeds},
                       {"folders", folders_}});
  }

  void run(int jobs, const std::function<void(const RosterMark&)>& on_mark) {
    std::vector<std::string> waiting;
    for (const auto& [name, student] : students_) {
      if (student.mark.is_null()) waiting.push_back(name);
    }
    auto shown = students_.begin();
    const auto show_marks = [&] {
      for (; shown != students_.end() && !shown->second.mark.is_null(); ++shown) {
        const Json& mark = shown->second.mark;
        on_mark({shown->first,
                 fmt::format("{:g}/{:g}", mark.at("score").get<double>(), lesson_.points()),
                 mark.at("remark")});
      }
    };
    show_marks();
    std::size_t begun = 0;
    std::size_t left = waiting.size();
    const std::string failure = folder_.run(
        {.next = [&] { return begun < waiting.size() ? std::optional(begun++) : std::nullopt; },
         .play = [&](std::size_t task) { return grade_student(waiting[task]); },
         .take =
             [&](const Json& mark) {
               students_.at(mark.at("student")).mark = mark;
               --left;
               show_marks();
             },
         .describe = [&](std::size_t task) { return waiting[task] + "'s mark"; }},
        jobs);
    if (left == 0) return;
    throw std::runtime_error(
        fmt::format("{}\nstopped with {} of {} students not graded; the same command goes on",
                    failure, left, students_.size()));
  }

 private:
  void resume(const std::string& digest) {
    const Json& plan = folder_.plan();
    const std::vector<std::uint64_t> seeds = plan.at("seeds");
    std::vector<std::string> differences;
    if (plan.at("lesson_digest") != digest) {
      differences.push_back("the lesson (it has " +
                            printable(plan.at("lesson").get<std::string>()) + ')');
    }
    if (!options_.seeds.empty() && options_.seeds != seeds) {
      differences.push_back(fmt::format("--seeds (it has {})", fmt::join(seeds, ",")));
    }
    folder_.refuse_differences(differences);
    options_.seeds = seeds;
    plan.at("folders").get_to(folders_);
    for (const auto& [name, folder] : folders_) {
      students_[name].folder = folder;
      taken_.insert(lower(folder));
    }
    folder_.read_results([&](const Json& mark) {
      const auto student = students_.find(mark.at("student"));
      if (student != students_.end() && fs::exists(feedback_of(student->second))) {
        student->second.mark = mark;
      }
    });
  }

  void enrol(const Submission& submission) {
    constexpr std::size_t kMostNameBytes = 200;
    Student& student = students_[submission.name];
    student.submission = &submission;
    student.digest = digest_of(submission);
    if (!student.mark.is_null() && student.mark.at("digest") != student.digest) {
      throw InputError(fmt::format(
          "{}'s submission has changed since it was graded; move {} away to have it graded again, "
          "or choose another --out",
          submission.name, printable((options_.folder / student.folder).string())));
    }
    if (!student.folder.empty()) return;
    student.folder = submission.name.size() > kMostNameBytes ? "student" : submission.name;
    const std::string stem = student.folder;
    for (int number = 2;
         folder_.is_reserved(student.folder) || taken_.contains(lower(student.folder)); ++number) {
      student.folder = fmt::format("{}-{}", stem, number);
    }
    folder_.refuse_if_taken(student.folder);
    taken_.insert(lower(student.folder));
    folders_[submission.name] = student.folder;
  }

  fs::path feedback_of(const Student& student) const {
    return options_.folder / student.folder / kFeedbackFile;
  }

  /// Writes the student's own files, and gives their line of the journal.
  Json grade_student(const std::string& name) const {
    const Student& student = students_.at(name);
    GradingOptions options = options_;
    options.folder /= student.folder;
    const Grade result = grade(lesson_, *student.submission, options);
    write_whole_file(options.folder / "junit.xml", junit_xml(result));
    write_whole_file(options.folder / "results.json", results_json(result));
    write_whole_file(feedback_of(student), feedback_text(result));
    std::vector<double> checks;
    for (const CheckMark& mark : result.marks) {
      if (mark.points > 0) checks.push_back(mark.score);
    }
    return {{"student", name},           {"digest", student.digest}, {"score", result.score()},
            {"passed", result.passed()}, {"checks", checks},         {"remark", result.remark}};
  }

  std::string sheet() const {
    std::vector<std::string> heading{"student", "lesson", "score", "out_of", "passed", "seeds"};
    for (const Check& check : lesson_.checks) {
      if (check.points > 0) heading.push_back(check.name);
    }
    heading.insert(heading.end(), {"feedback", "remark"});
    std::string text = std::string(kByteOrderMark) + csv_line(heading);
    for (const auto& [name, student] : students_) {
      std::vector<std::string> row{name, lesson_.name,
                                   "",   fmt::format("{:g}", lesson_.points()),
                                   "",   fmt::format("{}", fmt::join(options_.seeds, " "))};
      if (const Json& mark = student.mark; mark.is_null()) {
        row.resize(heading.size() - 1);
        row.emplace_back("not graded yet");
      } else {
        row[2] = fmt::format("{:g}", mark.at("score").get<double>());
        row[4] = mark.at("passed").get<bool>() ? "yes" : "no";
        for (const double score : mark.at("checks")) row.push_back(fmt::format("{:g}", score));
        row.insert(row.end(),
                   {feedback_of(student).string(), mark.at("remark").get<std::string>()});
      }
      text += csv_line(row);
    }
    return text;
  }

  const Lesson& lesson_;
  GradingOptions options_;
  ResultFolder folder_;
  std::map<std::string, Student> students_;
  std::map<std::string, std::string> folders_;  ///< By student: every folder that is the roster's.
  std::set<std::string> taken_;                 ///< The same folders, in lower case.
};

}  // namespace

void grade_roster(const Lesson& lesson, const std::vector<Submission>& roster,
                  const GradingOptions& options, int jobs,
                  const std::function<void(const RosterMark&)>& on_mark) {
  RosterGrading(lesson, roster, options).run(jobs, on_mark);
}

}  // namespace hamlet::course
