#include "hamlet/agents/affect/flare.h"

namespace hamlet::affect {

Flare flare_of(Emotion emotion, double intensity) {
  switch (emotion) {
    case Emotion::kAnger:
      return {"red", 0xFF0000, intensity};
    case Emotion::kFear:
      return {"darkgreen", 0x006400, intensity};
    case Emotion::kJoy:
      return {"yellow", 0xFFFF00, intensity};
    case Emotion::kDistress:
      return {"blue", 0x0000FF, intensity};
    case Emotion::kLove:
      return {"pink", 0xFFC0CB, intensity};
    case Emotion::kHate:
      return {"black", 0x000000, intensity};
    case Emotion::kLiking:
      return {"violet", 0xEE82EE, intensity};
    case Emotion::kDisliking:
      return {"brown", 0xA52A2A, intensity};
    default:
      return {.size = intensity};
  }
}

Flare flare_of(const AffectModel& model) {
  const auto dominant = model.dominant();
  return dominant ? flare_of(dominant->emotion, dominant->intensity) : Flare{};
}

}  // namespace hamlet::affect
