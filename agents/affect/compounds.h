#pragma once

#include <array>

#include "hamlet/agents/affect/emotion.h"

namespace hamlet::affect {

/// An emotion that two others make up when they have one elicitor.
struct Compound {
  Emotion whole;
  Emotion first;
  Emotion second;
};

inline constexpr std::array<Compound, 6> kCompounds{
    {{Emotion::kGratification, Emotion::kJoy, Emotion::kPride},
     {Emotion::kGratitude, Emotion::kJoy, Emotion::kAdmiration},
     {Emotion::kRemorse, Emotion::kDistress, Emotion::kShame},
     {Emotion::kAnger, Emotion::kDistress, Emotion::kReproach},
     {Emotion::kLove, Emotion::kLiking, Emotion::kAdmiration},
     {Emotion::kHate, Emotion::kDisliking, Emotion::kReproach}}};

}  // namespace hamlet::affect
