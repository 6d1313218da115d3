#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

// The adaptive personalities of Sandercock, Padgham and Zambetta (2006); see
// docs/studies/school.md.
namespace hamlet::coping {

enum class Decay : std::uint8_t { kLinear, kPolynomial, kExponential };

/// How one emotion takes a character. It never changes.
struct Emotionality {
  Decay decay = Decay::kLinear;
  double rate = 0.03;  ///< What an emotion of full strength loses in a step.
  double uptake = 1;
  double threshold = 0.15;

  bool operator==(const Emotionality&) const = default;

  /// A level, one step later.
  double faded(double level) const;
};

inline constexpr int kMostPreferred = 9;

/// What a character has learned to do in one situation.
struct Habits {
  int trials = 0;
  std::map<std::string, int> preferences;  ///< By plan, from 0 to kMostPreferred.

  bool operator==(const Habits&) const = default;
};

struct Personality {
  static constexpr std::size_t kMostSituations = 256;
  static constexpr int kMostTrials = 1'000'000;

  Emotionality positive;
  Emotionality negative;
  std::map<std::string, double> weights;  ///< By variable. Empty until they are fixed.
  std::map<std::string, Habits> habits;   ///< By situation.

  bool operator==(const Personality&) const = default;

  /// For each plan, its preferences in the situations, each counted as often as it was met.
  std::map<std::string, double> usual_preferences() const;

  /// As lines of text under the keys `positive`, `negative`, `weights` and `when.SITUATION`.
  std::map<std::string, std::string> save() const;
  /// Takes back one line, exactly. Throws InputError with the cause, and then changes nothing.
  void load(std::string_view key, std::string_view line);
};

}  // namespace hamlet::coping
