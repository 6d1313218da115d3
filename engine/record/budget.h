#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/record/cost.h"
#include "engine/session/frame.h"

/// Holds the cost of reading a recording in proportion to its size, so that a small file cannot
/// take a machine's memory or time. docs/internals/recording-format.md gives the rule.
namespace hamlet::record {

/// Keeps a recording within every reader's budget, however well it packs.
class WriteBudget {
 public:
  /// How many bytes the file's next block must take.
  std::size_t least_bytes_for(const Block& block);

 private:
  CostMeter meter_;
};

/// What one pass over a recording may still spend. The calls that spend throw Damage.
class ReadBudget {
 public:
  /// As far as it is known. A file may grow, and a pipe has no size but what was read.
  void set_file_bytes(std::int64_t bytes) { file_bytes_ = static_cast<std::size_t>(bytes); }
  /// How much a reader may hold at once.
  std::size_t most_memory() const;
  /// The longest payload that may be unpacked now.
  std::size_t most_payload() const;

  /// Before the block is decoded.
  void spend_on(const Block& block);
  /// For what readers remember of a frame's minds.
  void spend_on(const Frame& frame);
  /// From here on, frames are not given up after use.
  void keep_frames() { keeps_frames_ = true; }
  /// Begins another pass, in which only the header is still held.
  void restart();

 private:
  CostMeter meter_;
  std::size_t file_bytes_ = 0;
  std::size_t header_bytes_ = 0;
  std::size_t held_ = 0;
  std::size_t work_ = 0;
  std::vector<std::size_t> minds_;  ///< The part of held_ that is for each seat's mind.
  bool keeps_frames_ = false;
};

}  // namespace hamlet::record
