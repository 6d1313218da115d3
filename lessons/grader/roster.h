#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hamlet/lessons/grader/grader.h"

namespace hamlet::course {

struct Submission {
  std::string name;
  fs::path path;
};

/// A folder's files and folders, in order of name. Throws InputError.
std::vector<Submission> read_roster(const fs::path& folder);

/// A row of marks.csv, in short.
struct RosterMark {
  std::string student;
  std::string score;
  std::string remark;
};

/// Writes marks.csv, and a folder for each student, into the options' folder.
void grade_roster(const Lesson& lesson, const std::vector<Submission>& roster,
                  const GradingOptions& options, int jobs,
                  const std::function<void(const RosterMark&)>& on_mark);

}  // namespace hamlet::course
