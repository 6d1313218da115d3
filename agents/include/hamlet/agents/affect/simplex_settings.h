#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/agents/affect/model.h"

namespace hamlet::affect {

struct Goal {
  std::string name;
  double relevance = 1;      ///< From 0 to 1.
  double realization = 0.5;  ///< How much of it is achieved, from 0 to 1.
};

/// ALMA's table, but fear and distress have negative dominance: they lead to an anxious mood.
ByEmotion<Pad> simplex_pad_table();

/// docs/reference/simplex.md explains each.
struct SimplexSettings {
  static constexpr std::size_t kMostGoals = 256;

  Personality personality;
  std::vector<Goal> goals;

  double pessimism = 0.3;
  double enthusiasm = 0.2;
  double volatility = 0.5;
  double brooding = 0;
  double strictness = 0.1;
  double leniency = 0.15;
  double partiality = 0.2;
  double others_weight = 0.5;
  double cost_weight = 0.25;
  double mood_threshold = 0.03;
  double relationship_threshold = 0.03;
  double relationship_pull = 0.15;
  double emotion_decay_ms = 20'000;
  double mood_pull_ms = 10'000;
  double mood_return_ms = 60'000;
  double goal_return_ms = 20'000;
  ByEmotion<Pad> pad = simplex_pad_table();

  /// The keys are the numbers above, the five traits, `personality` ("O,C,E,A,N"), `pad.EMOTION`
  /// ("P,A,D") and `goal.NAME` ("RELEVANCE" or "RELEVANCE,REALIZATION"), which adds the goal if
  /// it is new. Throws InputError with the cause.
  void set(std::string_view key, std::string_view value);
  /// Throws InputError if a value is out of range.
  void check() const;
  /// In any letter case. Throws InputError if there is no such goal.
  std::size_t index_of_goal(std::string_view name) const;
};

}  // namespace hamlet::affect
