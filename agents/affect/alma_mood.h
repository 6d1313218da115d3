#pragma once

#include "hamlet/agents/affect/emotion.h"

// How ALMA moves a mood by one step, and how a mood colours emotions.
namespace hamlet::affect::detail {

/// Active emotions pull the mood to their `centre`, and push it on once it is there. `weight` is
/// the sum of their intensities.
Pad moved_mood(const Pad& mood, const Pad& centre, double weight);

/// With no emotion active, the mood drifts back to `home`.
Pad returned_mood(const Pad& mood, const Pad& home, int mood_return_ms);

/// The temporary traits that a mood gives, by its largest axis.
Personality traits_of(const Pad& mood);

}  // namespace hamlet::affect::detail
