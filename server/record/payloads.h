#pragma once

#include <memory>
#include <optional>
#include <string>

#include "hamlet/server/record/blocks.h"
#include "hamlet/server/record/header.h"
#include "hamlet/server/session/frame.h"

/// What blocks hold, as proto/hamlet/v1/recording.proto has it. Decoding throws Damage.
namespace hamlet::record {

Block encode(const RecordingHeader& header);
Block encode(const Ending& ending);
RecordingHeader decode_header(const Block& block);
Ending decode_ending(const Block& block);

/// Gathers consecutive frames into a block.
class FrameEncoder {
 public:
  FrameEncoder();
  ~FrameEncoder();

  void add(const Frame& frame);
  std::size_t bytes() const { return block_.payload.size(); }
  /// Hands over the block, and starts another that does not depend on it.
  Block seal();

 private:
  struct Scratch;

  Block block_;
  std::unique_ptr<Scratch> scratch_;
};

/// Gives back a block's frames, one at a time.
class FrameDecoder {
 public:
  FrameDecoder();
  ~FrameDecoder();

  void start(const Block& block);
  /// False once the block is used up.
  bool next(Frame& frame);

 private:
  struct Scratch;

  std::unique_ptr<Scratch> scratch_;
};

}  // namespace hamlet::record
