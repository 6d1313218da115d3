#pragma once

#include <cstddef>
#include <vector>

#include "hamlet/agents/affect/alma_history.h"
#include "hamlet/agents/affect/alma_settings.h"
#include "hamlet/agents/affect/model.h"

namespace hamlet::affect {

/// A Layered Model of Affect (Gebhard, 2005), as its engine computes it; see
/// docs/reference/affect.md. A copy carries on exactly as the original would.
class Alma final : public AffectModel {
 public:
  /// Throws InputError if a setting is out of range.
  explicit Alma(const AlmaSettings& settings = {});

  /// Parts with one elicitor merge, now or later: joy and admiration into gratitude, distress and
  /// reproach into anger, liking and admiration into love, disliking and reproach into hate.
  std::span<const Felt> appraise(const Eec& input, std::string_view elicitor) override;
  /// Never allocates.
  void step() override;
  int step_ms() const override { return settings_.period_ms; }

  double intensity(Emotion emotion) const override;
  ByEmotion<double> intensities_towards(std::string_view elicitor) const override;
  /// A tie goes to the earlier emotion.
  std::optional<Felt> dominant() const override;
  Pad mood() const override { return mood_; }
  const Personality& personality() const override { return settings_.personality; }
  /// Takes the keys of AlmaSettings. Emotions that are already felt keep their span of life.
  void set(std::string_view key, std::string_view value) override;

  /// Throws InputError if an axis is out of range.
  void set_mood(const Pad& mood);
  /// How many appraisals are remembered: never more than the history limit.
  std::size_t history_size() const { return history_.size(); }

 private:
  /// Adds to elicited_. False if the input is of no kind that the model knows.
  bool elicit_simple(const Eec& input, std::string_view elicitor);
  void elicit_outcomes(double realization, std::string_view elicitor);
  /// Puts compounds into elicited_, in place of their parts.
  void elicit_compounds(std::string_view elicitor);
  void elicit(Emotion emotion, double raw_intensity);

  double gain(Emotion emotion, const Personality& traits) const;
  double baseline(double gain) const;
  double resting_level(Emotion emotion, const Personality& mood_traits) const;

  AlmaSettings settings_;
  detail::History history_;
  ByEmotion<double> personality_gain_;
  Pad default_mood_;
  Pad mood_;
  Pad resting_mood_;  ///< The mood that sets the resting levels on show: it lags by one step.
  std::vector<Felt> elicited_;
};

}  // namespace hamlet::affect
