#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/loader/reader.h"
#include "hamlet/proto/space.h"
#include "lab/analysis_spec/match.h"

namespace hamlet::analysis {

/// One part of a sub-scene's name. The first rule that holds gives it.
struct ScenePart {
  struct Rule {
    Match when;
    std::string is;
    std::string tell;  ///< Its share of a sentence.
  };

  std::string name;
  bool kept = false;  ///< A change in it makes a sub-scene, however short.
  std::vector<Rule> rules;
};

/// A range of feeling, such as love.
struct Band {
  std::string name;
  Bound bound;
  std::string tell;
};

enum class ConditionKind { kEnding, kKeyPoint, kSuspicious };

struct NamedCondition {
  std::string name;
  ConditionKind group = ConditionKind::kEnding;
  Condition when;
};

/// Two sub-scenes in a row, or the facts before and after a change.
struct SuspiciousPair {
  std::string name;
  Match first;
  Match second;
};

struct SuspiciousActions {
  std::string name;
  TextPattern first;
  TextPattern second;
};

struct SuspiciousStretch {
  std::string name;
  Match when;
  Tick lasts = 0;
  bool standing = false;
};

struct SuspiciousAppraisal {
  std::string name;
  TextPattern event;
  TextPattern emotions;  ///< If given, one of those elicited must fit.
  TextPattern after;     ///< If given, the character did such a deed to the cause...
  Tick within = 0;       ///< ...so recently.
};

/// Sorts the characters by the shares of some deeds, afresh in each period.
struct Clustering {
  static constexpr std::size_t kMostDeeds = 16;

  std::vector<std::string> deeds;  ///< Patterns. With none, nobody is clustered.
  Tick period = 0;
  double apart = 0;
};

/// A bond between two characters, such as friendship, that one deed makes and another breaks.
struct TieRule {
  std::string name;
  TextPattern made;
  TextPattern broken;   ///< If it has no alternatives, nothing does.
  bool mutual = false;  ///< It counts only while both have made it.
};

/// What a report shows first.
struct Lead {
  std::string question;
  std::vector<std::string> figures;   ///< Patterns for the names of rates and means.
  std::vector<std::string> sections;  ///< By the ids that the page gives them.
};

/// A world's `[analysis]` table, with the defaults. docs/reference/analysis.md explains it.
struct Spec {
  static constexpr std::size_t kUsualCharacters = 12;
  static constexpr std::size_t kMostCharacters = 32;

  /// Whether to follow a newcomer, when so many are followed already.
  bool follows(std::string_view name, std::size_t followed) const;

  std::vector<std::string> characters;  ///< None takes the first to join.
  std::size_t most_characters = kUsualCharacters;
  // The parts that `without` can leave out.
  bool with_feelings = true;
  bool with_scenes = true;
  bool with_movement = true;

  Lead lead;
  TextPattern distinct;  ///< Outcomes whose texts only tell runs apart.

  std::vector<std::string> timelines;
  std::set<std::string, std::less<>> facts;  ///< All that the rest mentions.
  Words words;

  Tick shortest_scene = 0;
  std::vector<ScenePart> parts;
  /// For a character who never reports a state, whose story would else be one long sub-scene.
  bool keeps_all_parts_if_stateless = false;
  Tick pair_within = 0;
  TextPattern plot;
  double similar = 0;

  std::vector<Band> bands;
  double conflict = 0;
  double recovery = 0;
  Tick too_fast = 0;

  std::vector<NamedCondition> conditions;
  std::vector<SuspiciousPair> scene_pairs;
  std::vector<SuspiciousPair> changes;
  std::vector<SuspiciousActions> action_pairs;
  std::vector<SuspiciousStretch> stretches;
  std::vector<SuspiciousAppraisal> appraisals;

  Clustering clustering;
  std::vector<TieRule> ties;

  std::string reference_source;
  std::map<std::string, double> references;  ///< Percentages, by their names in lower case.
};

/// Errors are collected by the section's SettingsReader.
Spec read_spec(const Section& root);

}  // namespace hamlet::analysis
