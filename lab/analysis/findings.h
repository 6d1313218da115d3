#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/analysis/scenes.h"

namespace hamlet::analysis {

/// The headings under which a report lists what it finds, in their order.
enum class Topic {
  kEnding,
  kOutcome,
  kFeeling,
  kConflict,
  kKeyPoint,
  kSuspicious,
  kClusters,
  kKind,
  kTies,
  kReported
};

std::string_view name_of(Topic topic);

/// Where to look for something.
struct Evidence {
  Tick tick = 0;
  std::string who;
  std::string detail;
};

/// Something that is true of a run or not.
struct Finding {
  Topic topic = Topic::kEnding;
  std::string name;
  std::vector<Evidence> cases;  ///< None if it is not true.
  bool repeats_others = false;  ///< Its cases are those of other findings.
};

/// Two deeds in a row by one character to another (Bída 2009, section 7.3.9).
struct DeedPair {
  const Interaction* first;
  const Interaction* second;
};

/// Proposals count as deeds, or else are passed over.
std::vector<DeedPair> pairs_of(const Spec& spec, const RunHistory& history, bool with_proposals);
/// Each action and proposal to someone, with the first thing other than talk that came back in
/// time, or null. Nothing that follows the next such deed counts.
std::vector<DeedPair> responses_of(const Spec& spec, const RunHistory& history);

/// The name of the first rule that finds the pair suspicious, or nothing.
std::string suspicion_of(const Spec& spec, const DeedPair& pair);
std::string suspicion_of(const Spec& spec, const SubScene& first, const SubScene& second);

/// A history with its sub-scenes.
struct Story {
  Story(const Spec& spec, RunHistory told);

  RunHistory history;
  std::vector<std::vector<SubScene>> scenes;  ///< For each life.
};

/// Adds `WHO.did.DEED.WHOM` and `WHO.felt.EVENT`, which count, and `WHO.scene.NAME` in seconds.
void add_quantities(const Story& story, Quantities& quantities);

/// Every finding that the spec asks for. Without a story, only those that need just figures.
/// The result of each named condition is added to `quantities`, so later ones can use it.
std::vector<Finding> examine(const Spec& spec, const Story* story, Tick ticks,
                             Quantities& quantities);

}  // namespace hamlet::analysis
