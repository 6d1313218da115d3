#pragma once

#include <string>

#include "teach/grader/lesson.h"
#include "teach/grader/moments.h"

namespace hamlet::course {

/// One check of one run. If the share is below 1, the rest tells of the first miss.
struct Verdict {
  double share = 1;
  Tick tick = 0;
  std::string expected;
  std::string happened;
};

/// Its words call `own_seat` "your bot", unless that is empty.
Verdict judge(const Check& check, const Chronicle& chronicle, const std::string& own_seat);

}  // namespace hamlet::course
