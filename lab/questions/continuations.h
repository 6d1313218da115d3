#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/process/interruption.h"
#include "engine/match/pattern.h"
#include "engine/record/header.h"
#include "lab/replay/changes.h"

/// Plays a recording on from some tick, many times over, to see whether a match still comes. Each
/// worker lives the past once, and each continuation is a copy of that process.
namespace hamlet::lab {

/// What all the continuations of one question share.
struct ContinuationTerms {
  std::string path;
  Pattern pattern;
  Tick counts_after = 0;  ///< A match up to this tick is an earlier one, and does not count.
  Tick last_tick = 0;
  Era era;                            ///< The match's. No continuation begins before it.
  std::vector<std::string> mindless;  ///< The cast members whom no built-in mind may play.
  int jobs = 1;
};

struct Continuation {
  const Change* change = nullptr;
  /// Starts at the change's tick but leaves things as recorded, a message's fate included.
  bool is_baseline = false;
  std::optional<std::uint64_t> seed;  ///< Nothing is the recorded one.
};

struct ContinuationResult {
  bool match_comes = false;
  std::string failure;  ///< Why it could not be played to its end, if it could not.
};

/// In the order given. Equal ones are played once. `show` is told how many are done, and of how
/// many. Throws std::runtime_error if the interruption comes.
std::vector<ContinuationResult> play_continuations(
    const ContinuationTerms& terms, const std::vector<Continuation>& continuations,
    Interruption& interruption, const std::function<void(std::size_t, std::size_t)>& show);

/// Goes on from `fork` with no change at all, and gives the first tick up to `last` in which the
/// world is not the recorded one.
std::optional<Tick> first_unrepeated_tick(const ContinuationTerms& terms, Tick fork, Tick last,
                                          Interruption& interruption);

}  // namespace hamlet::lab
