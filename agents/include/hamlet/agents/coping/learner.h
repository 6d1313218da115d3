#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "hamlet/agents/coping/personality.h"
#include "hamlet/proto/random.h"

namespace hamlet::coping {

/// What the characters of one world have in common.
struct Settings {
  std::vector<std::string> variables;  ///< What an outcome is measured by, in lower case.
  bool adapts = true;                  ///< If not, preferences and weights stay as they are.
  int least_first_preference = 5;      ///< The range from which a new situation draws.
  int most_first_preference = 5;
  int initial_period = 15;       ///< The evaluations after which the weights are fixed.
  bool reactions_teach = false;  ///< Whether what merely happens counts among those.
  double noise = 0.3;            ///< The most that chance adds to, or takes from, each of those.
  int first_stage = 20;          ///< The trials in a situation of which each one counts.
  int patience = 3;              ///< After those, how many alike in a row move a preference.
  double impression = 0.5;       ///< The share of a result that goes into an opinion.
};

/// By variable, each from -1 to 1. One that is left out is 0.
using Outcome = std::map<std::string, double>;

/// A character who learns how to cope. It only names plans, so any kind of mind can carry them
/// out. What it holds of the world are opinions; knowledge stays with the mind.
class Learner {
 public:
  Learner(Settings settings, Personality personality, std::uint64_t seed);

  /// The index of the most preferred of these plans, which must not be none. Ties go by lot.
  /// Throws InputError beyond the limit of situations.
  std::size_t choose(const std::string& situation, std::span<const std::string> plans);
  /// Weighs an outcome, feels it, and moves the opinions of those `subjects`. Returns the emotion
  /// event: the result times the uptake.
  double evaluate(const Outcome& outcome, std::span<const std::string> subjects = {});
  /// The same for something that merely happened, which shapes the weights only if the settings
  /// say so.
  double react(const Outcome& outcome, std::span<const std::string> subjects = {});
  /// Lets the emotion event that a plan led to move the preference for it.
  void learn(const std::string& situation, const std::string& plan, double event);
  /// Lets both emotions fade.
  void step();
  /// Its lots follow from this seed from now on.
  void reseed(std::uint64_t seed) { random_ = Random(seed); }

  double positive() const { return positive_; }
  double negative() const { return negative_; }
  /// The stronger of the emotions that are above their thresholds, with its sign, or 0.
  double expressed() const;

  /// From -1 to 1, and 0 for the unknown.
  double opinion(const std::string& subject) const;
  const std::map<std::string, double>& opinions() const { return opinions_; }
  /// Changes an opinion by thought alone.
  void reappraise(const std::string& subject, double change);

  const Settings& settings() const { return settings_; }
  const Personality& personality() const { return personality_; }

 private:
  int& preference(const std::string& situation, const std::string& plan);
  double result_of(const Outcome& outcome) const;
  double take_to_heart(double result, std::span<const std::string> subjects);
  void grow_weights(const Outcome& outcome, double result);

  Settings settings_;
  Personality personality_;
  Random random_;
  double positive_ = 0;
  double negative_ = 0;
  std::map<std::string, double> opinions_;
  int evaluations_ = 0;
  std::map<std::string, double> credit_;
  /// By situation and plan: how many good experiences came in a row, or minus how many bad.
  std::map<std::pair<std::string, std::string>, int> streaks_;
};

}  // namespace hamlet::coping
