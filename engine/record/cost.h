#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "engine/record/blocks.h"

namespace hamlet::record {

/// What reading a block will take. Each is an estimate from above, for the reader that needs most.
struct Cost {
  std::size_t memory = 0;   ///< Bytes, while its contents are in use.
  std::size_t lasting = 0;  ///< Bytes that readers hold on to afterwards.
  std::size_t work = 0;     ///< In about the time that one byte of text takes.
  bool parses = true;       ///< If not, the other members are too low.
};

/// The payload, its message and the values made of it are all in memory at once.
inline constexpr std::size_t kCopiesOfAPayload = 3;

/// Walks payloads without decoding them, and so needs no memory. Two bytes of a payload can stand
/// for hundreds once they are decoded, and zstd packs 32,000 bytes into one.
class CostMeter {
 public:
  /// The header must come first.
  Cost of(const Block& block);
  /// Bytes for the display's fields so far, each of which has a number for every cell of the map.
  std::size_t field_memory() const;
  void forget_fields() { fields_.clear(); }

 private:
  class Walk;

  std::size_t cells_ = 0;
  std::size_t longest_name_ = 0;
  std::set<std::string> fields_;
};

}  // namespace hamlet::record
