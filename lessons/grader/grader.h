#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hamlet/lessons/grader/lesson.h"
#include "hamlet/lessons/grader/trial.h"

namespace hamlet::course {

/// One check over all the seeds.
struct CheckMark {
  std::string name;
  double score = 0;
  double points = 0;
  bool passed = true;
  std::string feedback;  ///< On the first seed that it failed on.
};

struct Grade {
  std::string lesson;
  std::vector<std::uint64_t> seeds;
  std::vector<CheckMark> marks;  ///< The first says whether the program played to the end.
  std::string remark;            ///< What first went wrong, in one line.

  double score() const;
  double points() const;
  bool passed() const;
};

struct GradingOptions {
  std::vector<std::uint64_t> seeds;
  fs::path folder;  ///< For recordings, and for what the program prints.
  Patience patience;
};

/// `prepare` gives the program's command. If it throws InputError, that is the feedback.
Grade grade(const Lesson& lesson, const std::function<Arguments()>& prepare,
            const GradingOptions& options);

std::string feedback_text(const Grade& grade);
std::string junit_xml(const Grade& grade);
std::string gradescope_json(const Grade& grade);

}  // namespace hamlet::course
