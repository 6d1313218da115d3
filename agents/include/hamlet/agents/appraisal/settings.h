#pragma once

namespace hamlet::appraisal {

/// The numbers that ActAffAct's paper leaves open, and the switches for its future work.
/// docs/studies/quest.md explains each.
struct Settings {
  double relevance_threshold = 0.2;
  double conformance_threshold = 0.2;
  double preference_threshold = 0.7;
  double compound_threshold = 0.45;
  double expression_threshold = 0.3;
  double half_life = 8;  ///< Of recency, in seconds.
  double preference_rate = 0.3;
  double coping_weight = 1.5;

  bool habituation = false;
  bool combined_coping = false;
  bool learning = false;
};

}  // namespace hamlet::appraisal
