#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/match/pattern.h"
#include "hamlet/proto/loss.h"
#include "teach/grader/kit.h"

namespace hamlet::course {

/// How many moments of a pattern there must be.
struct Quota {
  Pattern pattern;
  std::int64_t at_least = 0;
  std::int64_t at_most = 0;
};

/// Without `each`, `expect` is counted over the whole run. With it, after each such moment.
struct Check {
  std::string name;
  std::string hint;
  double points = 0;  ///< A check with none is a rule: to break it costs the seed's points.
  std::optional<Pattern> each;
  std::optional<Quota> given;  ///< Of the `given_seconds` before it.
  double given_seconds = 0;
  std::optional<Pattern> unless;
  Quota expect;
  double after = 0;    ///< The window opens so many seconds later, or earlier if negative.
  double within = 0;   ///< And closes so many seconds later.
  double detour = 0;   ///< Adds this multiple of the time of the shortest walk to the place.
  bool first = false;  ///< Only the first moment of that kind and agent counts.
  double enough = 1;   ///< The share that earns all the points.
};

struct Lesson {
  std::string name;  ///< Its folder's, such as "04-paths".
  std::string title;
  fs::path folder;
  std::vector<std::string> seats;
  LossRates loss;
  std::vector<Check> checks;

  double points() const;
  /// `role` is "starter" or "solution". C++ comes first.
  std::vector<fs::path> sources(const std::string& role) const;
};

/// Those in HAMLET_LESSONS, or else the built-in ones, in order. Throws InputError.
std::vector<Lesson> all_lessons();

/// Its own folder, and those of the lessons beside it.
std::vector<fs::path> course_folders(const Lesson& lesson);

/// By its number, its name with or without the number, or its folder. Throws InputError.
Lesson find_lesson(const std::string& name);

}  // namespace hamlet::course
