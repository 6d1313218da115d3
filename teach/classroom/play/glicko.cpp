#include "teach/classroom/play/glicko.h"

#include <cmath>
#include <numbers>

namespace hamlet::classroom {

Rating rating_after(Rating before, const std::vector<RatedGame>& games) {
  constexpr double kQ = std::numbers::ln10 / 400;
  double precision = 1 / (before.deviation * before.deviation);
  double surprise = 0;
  for (const auto& [rival, score] : games) {
    const double weight =
        1 / std::sqrt(1 + 3 * std::pow(kQ * rival.deviation / std::numbers::pi, 2));
    const double expected = 1 / (1 + std::exp(-kQ * weight * (before.value - rival.value)));
    precision += kQ * kQ * weight * weight * expected * (1 - expected);
    surprise += weight * (score - expected);
  }
  return {before.value + kQ * surprise / precision, std::sqrt(1 / precision)};
}

}  // namespace hamlet::classroom
