#pragma once

#include <string>
#include <vector>

#include "engine/match/moment.h"
#include "engine/questions/cause_index.h"

namespace hamlet {

struct TrailStep {
  Tick tick = 0;
  std::string who;
  /// speech, event, command, reason, no_reason, state, feeling, appraisal, sight, loss or silence.
  std::string kind;
  std::string text;
  /// 0 on the main trail, where each step is a cause of the one before. A deeper step is a lesser
  /// cause of the last one above it that is less deep.
  int depth = 0;
  bool is_stated = true;  ///< False if it only held at the time, and no mind named it as a cause.
};

struct Trail {
  std::vector<TrailStep> steps;  ///< From the moment itself backwards.
  std::string end;               ///< Why it goes no further.
};

/// The past must reach this far beyond a moment, for the levels that are reported late.
inline constexpr Tick kTrailLookAhead = kTicksPerSecond;

/// What led to a moment of that past, by what minds reported and what was delivered.
Trail trail_of(const CauseIndex& past, const Moment& moment);

}  // namespace hamlet
