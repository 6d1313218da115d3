#pragma once

#include <optional>
#include <string>
#include <vector>

#include "teach/grader/judge.h"
#include "teach/grader/lesson.h"
#include "teach/grader/trial.h"

namespace hamlet::course {

/// A moment at which a run fell short.
struct Miss {
  std::size_t run = 0;  ///< Among the grade's.
  Verdict verdict;
  std::string hint;
  std::string refusal;  ///< The first command that the world refused, if any.
};

/// Why a check failed, on the first seed that it did.
struct Failure {
  std::string cause;    ///< In one line.
  std::string account;  ///< With the seed, a hint, and what the program printed.
  /// As much as can be told without the seed. A program that has joined could print it.
  std::string without_seed;
  bool was_judged = true;  ///< False if the program did not play to the end.
  /// What the account is made of, if it tells of a moment.
  std::optional<Miss> miss;
};

/// One check over all the seeds.
struct CheckMark {
  std::string name;
  double score = 0;
  double points = 0;
  std::optional<Failure> failure;

  bool passed() const { return !failure; }
};

struct GradedRun {
  std::uint64_t seed = 0;
  fs::path recording;
  std::vector<Print> prints;
};

struct Grade {
  std::string lesson;
  std::vector<std::uint64_t> seeds;
  std::vector<CheckMark> marks;  ///< The first says whether the program played to the end.
  std::string remark;            ///< What first went wrong, in one line.
  std::vector<GradedRun> runs;

  double score() const;
  double points() const;
  bool passed() const;
};

struct GradingOptions {
  std::vector<std::uint64_t> seeds;
  fs::path folder;  ///< For recordings, and for what the program prints. None is replaced.
  TimeLimits time_limits;
  sandbox::Sandbox sandbox;
  /// Whether feedback calls the only seat of a lesson "your bot", and not by its name.
  bool addresses_author = false;
  /// With it, the submission is not looked at.
  std::optional<RemoteSeats> remote;
};

/// Throws only for what is not the submission's fault, and then gives no mark.
Grade grade(const Lesson& lesson, const Submission& submission, const GradingOptions& options);

}  // namespace hamlet::course
