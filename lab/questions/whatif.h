#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/statistics.h"
#include "lab/questions/search.h"
#include "lab/replay/changes.h"

/// Which one change would have kept something from happening; see docs/reference/whatif.md.
namespace hamlet::lab {

struct WhatIfQuestion {
  std::string path;
  Pattern pattern;
  Tick from = 0;                        ///< The first match from this tick on is meant.
  Tick within = 600 * kTicksPerSecond;  ///< A match so long after that one still counts.
  std::uint64_t seed = 1;               ///< The continuations' seeds follow from it.
  int effort = 1;                       ///< Multiplies the changes and the continuations.
  int jobs = 1;
};

/// One of the most promising changes, as it did on seeds that played no part in choosing it.
struct JudgedChange {
  Change change;
  int continuations = 0;  ///< With the change, and as many without.
  analysis::Estimate share;
  analysis::Estimate baseline;
  /// How likely chance alone is to favour any of the judged changes as much.
  double chance = 1;
  bool matters = false;
  std::string command;
  bool command_prevents = false;  ///< Whether the branch that the command plays has no match.
};

struct WhatIfAnswer {
  Match match;
  Tick last_tick = 0;  ///< Of each continuation.
  std::size_t tried = 0;
  std::vector<JudgedChange> best;  ///< The best first.
  std::vector<std::string> notes;  ///< What was left out, and why.
};

/// Shows its progress on standard error. It forks, so no other thread may be running. Throws
/// InputError if nothing matches or nothing can be played again.
WhatIfAnswer ask_what_if(const WhatIfQuestion& question);

}  // namespace hamlet::lab
