#include "hamlet/proto/space.h"

#include <cmath>

namespace hamlet {

Tick ticks_of(double seconds) { return std::llround(seconds * kTicksPerSecond); }

std::int32_t distance(Vec3 a, Vec3 b) {
  const std::int64_t square = distance_squared(a, b);
  auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(square)));
  while (root * root > square) --root;
  while ((root + 1) * (root + 1) <= square) ++root;
  return static_cast<std::int32_t>(root);
}

}  // namespace hamlet
