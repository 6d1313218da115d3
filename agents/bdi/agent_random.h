#pragma once

#include <cstdint>
#include <optional>

#include "hamlet/proto/random.h"

namespace hamlet::bdi {

/// An agent's random numbers. Once its program has set a seed, they are those that
/// java.util.Random is specified to give, so that the program runs as it does in Jason.
class AgentRandom {
 public:
  explicit AgentRandom(std::uint64_t seed) : own_(seed) {}

  void seed_as_java(std::int64_t seed) {
    java_ = (static_cast<std::uint64_t>(seed) ^ kFactor) & kMask;
  }

  double fraction() {
    if (!java_) return own_.fraction();
    const std::uint64_t high = bits(26);
    return static_cast<double>((high << 27U) + bits(27)) * 0x1p-53;
  }

  /// `count` is from 1 to 2^31 - 1.
  std::uint64_t below(std::uint64_t count) {
    if (!java_) return own_.below(count);
    if ((count & (count - 1)) == 0) return (count * bits(31)) >> 31U;
    for (;;) {
      const std::uint64_t drawn = bits(31);
      if (drawn - drawn % count + count <= std::uint64_t{1} << 31U) return drawn % count;
    }
  }

 private:
  static constexpr std::uint64_t kFactor = 0x5DEECE66D;
  static constexpr std::uint64_t kMask = (std::uint64_t{1} << 48U) - 1;

  std::uint64_t bits(unsigned count) {
    java_ = (*java_ * kFactor + 0xB) & kMask;
    return *java_ >> (48 - count);
  }

  Random own_;
  std::optional<std::uint64_t> java_;
};

}  // namespace hamlet::bdi
