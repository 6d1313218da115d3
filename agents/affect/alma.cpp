#include "hamlet/agents/affect/alma.h"

#include <algorithm>
#include <cmath>

#include "agents/affect/alma_mood.h"
#include "agents/affect/compounds.h"
#include "agents/affect/values.h"

namespace hamlet::affect {
namespace {

using enum Emotion;

/// Which traits (O, C, E, A, N) strengthen or weaken each emotion.
constexpr ByEmotion<Personality> kTraitSigns{{{
    {1, 0, 1, 0, 0},   // joy
    {1, 0, 0, 0, 1},   // distress
    {1, 0, 1, 1, 0},   // happy_for
    {1, 1, 0, -1, 1},  // gloating
    {1, 1, 0, -1, 1},  // resentment
    {1, 0, 0, 1, 1},   // pity
    {0, 0, 1, 0, 0},   // hope
    {-1, 0, 0, 0, 1},  // fear
    {1, 0, 1, 0, 0},   // satisfaction
    {0, 0, 1, 0, 0},   // relief
    {-1, 0, 0, 0, 1},  // fears_confirmed
    {-1, 0, 0, 0, 1},  // disappointment
    {1, 0, 1, 0, 0},   // pride
    {1, 0, 1, 1, 0},   // admiration
    {-1, 0, 0, 0, 1},  // shame
    {0, 0, 0, -1, 1},  // reproach
    {1, 0, 1, 1, 0},   // liking
    {0, 0, 0, -1, 1},  // disliking
    {1, 0, 1, 0, 0},   // gratitude
    {0, 0, 0, -1, 1},  // anger
    {1, 0, 1, 0, 0},   // gratification
    {1, 0, 0, 0, 1},   // remorse
    {1, 0, 1, 1, 0},   // love
    {1, 0, 0, -1, 1},  // hate
}}};

AlmaSettings checked(const AlmaSettings& settings) {
  settings.check();
  return settings;
}

Emotion event_emotion(const Eec& input) {
  const bool good = input.desirability > 0;
  if (input.likelihood != 0) return good ? kHope : kFear;
  if (input.liking > 0) return good ? kHappyFor : kPity;
  if (input.liking < 0) return good ? kResentment : kGloating;
  return good ? kJoy : kDistress;
}

Emotion action_emotion(const Eec& input) {
  const bool good = input.praiseworthiness > 0;
  if (input.agency == Agency::kSelf) return good ? kPride : kShame;
  return good ? kAdmiration : kReproach;
}

}  // namespace

Alma::Alma(const AlmaSettings& settings)
    : settings_(checked(settings)),
      history_(settings_),
      default_mood_(default_mood(settings.personality)),
      mood_(default_mood_),
      resting_mood_(default_mood_) {
  for (const Emotion e : kEmotions) personality_gain_[e] = gain(e, settings.personality);
}

void Alma::set(std::string_view key, std::string_view value) {
  AlmaSettings changed = settings_;
  changed.set(key, value);
  settings_ = checked(changed);
  history_.configure(settings_);
  default_mood_ = default_mood(settings_.personality);
  for (const Emotion e : kEmotions) personality_gain_[e] = gain(e, settings_.personality);
}

std::span<const Felt> Alma::appraise(const Eec& input, std::string_view elicitor) {
  input.check();
  require_between("an elicitor's length in bytes", static_cast<double>(elicitor.size()), 0,
                  kMaxElicitorBytes);
  elicited_.clear();
  if (!elicit_simple(input, elicitor)) return {};
  elicit_compounds(elicitor);

  const Personality mood_traits = detail::traits_of(mood_);
  ByEmotion<double> resting;
  for (const Emotion e : kEmotions) resting[e] = resting_level(e, mood_traits);
  for (const Felt& felt : elicited_) resting[felt.emotion] = 0;
  history_.append(elicited_, elicitor, resting);
  return elicited_;
}

bool Alma::elicit_simple(const Eec& input, std::string_view elicitor) {
  if (input.realization != 0) {
    elicit_outcomes(input.realization, elicitor);
    return true;
  }
  const bool event = input.desirability != 0 && (input.likelihood == 0 || input.liking == 0);
  if (event) {
    const double qualifier = std::max(std::abs(input.likelihood), std::abs(input.liking));
    elicit(event_emotion(input), std::max(std::abs(input.desirability), qualifier));
    // A prospect, or the fortune of another, stands alone.
    if (qualifier != 0) return true;
  }
  if (input.praiseworthiness != 0) elicit(action_emotion(input), std::abs(input.praiseworthiness));
  if (input.appealingness != 0 && !event) {
    elicit(input.appealingness > 0 ? kLiking : kDisliking, std::abs(input.appealingness));
  }
  return !elicited_.empty();
}

void Alma::elicit_outcomes(double realization, std::string_view elicitor) {
  const auto resolve = [&](Emotion prospect, Emotion if_so, Emotion if_not) {
    if (const auto intensity = history_.settle(prospect, elicitor)) {
      elicit(realization > 0 ? if_so : if_not, std::max(*intensity, std::abs(realization)));
    }
  };
  resolve(kHope, kSatisfaction, kDisappointment);
  resolve(kFear, kFearsConfirmed, kRelief);
}

void Alma::elicit_compounds(std::string_view elicitor) {
  const auto fresh = [&](Emotion emotion) -> std::optional<double> {
    const auto found = std::ranges::find(elicited_, emotion, &Felt::emotion);
    return found == elicited_.end() ? std::nullopt : std::optional(found->intensity);
  };
  ByEmotion<bool> merged;
  for (const Compound& compound : kCompounds) {
    auto first = fresh(compound.first);
    auto second = fresh(compound.second);
    if (!first && !second) continue;
    if (!first) first = history_.consume(compound.first, elicitor);
    if (!second) second = history_.consume(compound.second, elicitor);
    if (!first || !second) continue;
    merged[compound.first] = merged[compound.second] = true;
    elicit(compound.whole, std::max(*first, *second));
  }
  std::erase_if(elicited_, [&](const Felt& felt) { return merged[felt.emotion]; });
}

void Alma::elicit(Emotion emotion, double raw_intensity) {
  const double by_personality = personality_gain_[emotion];
  const double by_mood = gain(emotion, detail::traits_of(mood_));
  const double least = baseline(by_personality) + baseline(by_mood);
  const double adjusted = std::max(raw_intensity * (1 + by_personality) + by_mood, least);
  elicited_.push_back({emotion, std::min(adjusted, 1.0), baseline(by_personality)});
}

double Alma::gain(Emotion emotion, const Personality& traits) const {
  const auto& [o, c, e, a, n] = kTraitSigns[emotion];
  return settings_.influence *
         (o * traits.openness + c * traits.conscientiousness + e * traits.extraversion +
          a * traits.agreeableness + n * traits.neuroticism);
}

double Alma::baseline(double gain) const {
  return std::min(std::max(0.0, gain), settings_.max_baseline);
}

double Alma::resting_level(Emotion emotion, const Personality& mood_traits) const {
  return (baseline(personality_gain_[emotion]) + baseline(gain(emotion, mood_traits))) / 2;
}

void Alma::step() {
  history_.decay();
  resting_mood_ = mood_;
  Pad sum;
  double weight = 0;
  if (!history_.instances().empty()) {
    for (const Emotion emotion : kEmotions) {
      const Felt& felt = history_.strongest(emotion);
      if (!felt.active()) continue;
      const Pad& place = settings_.pad[emotion];
      sum.pleasure += place.pleasure * felt.intensity;
      sum.arousal += place.arousal * felt.intensity;
      sum.dominance += place.dominance * felt.intensity;
      weight += felt.intensity;
    }
  }
  if (sum == Pad{}) {
    mood_ = detail::returned_mood(mood_, default_mood_, settings_.mood_return_ms);
  } else {
    const Pad centre{sum.pleasure / weight, sum.arousal / weight, sum.dominance / weight};
    mood_ = detail::moved_mood(mood_, centre, weight);
  }
}

double Alma::intensity(Emotion emotion) const {
  const double remembered = history_.strongest(emotion).intensity;
  return remembered > 0 ? remembered : resting_level(emotion, detail::traits_of(resting_mood_));
}

ByEmotion<double> Alma::intensities_towards(std::string_view elicitor) const {
  return history_.strongest_from(elicitor);
}

std::optional<Felt> Alma::dominant() const {
  std::optional<Felt> result;
  double best = 0;
  for (const Emotion emotion : kEmotions) {
    const Felt& felt = history_.strongest(emotion);
    if (const double height = felt.intensity - felt.baseline; height > best) {
      best = height;
      result = felt;
    }
  }
  return result;
}

void Alma::set_mood(const Pad& mood) {
  require_unit_axes("each axis of a mood", mood);
  mood_ = resting_mood_ = mood;
}

}  // namespace hamlet::affect
