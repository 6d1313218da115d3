#pragma once

#include <string>
#include <vector>

#include "lab/analysis/history.h"

namespace hamlet::analysis {

/// A sub-scene (Bída 2009, section 6.2.4). Its ticks are counted as a Stretch's.
struct SubScene {
  Tick from = 0;
  Tick to = 0;
  Facts facts;       ///< Its parts, and `who`.
  std::string name;  ///< Empty for a gap, where the character is present and no rule holds.
  std::string sentence;

  Tick length() const { return to - from; }
};

/// Covers all the time that the character was present. No two that touch have the same name.
std::vector<SubScene> scenes_of(const Spec& spec, const Life& life);

/// Everyone's deeds during one of the character's scenes.
std::vector<const Interaction*> deeds_during(const RunHistory& history, const Life& life,
                                             const SubScene& scene);

/// A scene in the character's own words: where it was, what was done, and what it came to feel.
std::string retell(const Spec& spec, const RunHistory& history, const Life& life,
                   const SubScene& scene);

}  // namespace hamlet::analysis
