#include "hamlet/server/record/recording.h"

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {

using record::BlockKind;
using record::Damage;

Recording::Recording(const std::string& path) : blocks_(path) {
  try {
    const auto block = blocks_.next();
    if (!block) throw InputError(printable(path) + ": the recording stops before its first tick");
    if (block->kind != BlockKind::kHeader) throw Damage("it does not come first");
    header_ = record::decode_header(*block);
  } catch (const Damage& damage) {
    throw InputError(fmt::format("{}: the header is damaged: {}", printable(path), damage.what()));
  }
}

bool Recording::read_frames_block() {
  // A block of any other kind is a later release's addition.
  while (const auto block = blocks_.next()) {
    if (block->kind == BlockKind::kEnd) {
      ending_ = record::decode_ending(*block);
      return false;
    }
    if (block->kind != BlockKind::kFrames) continue;
    if (block->first_tick != last_tick_ + 1) throw Damage("ticks are missing before it");
    frames_.start(*block);
    return true;
  }
  return false;
}

bool Recording::next(Frame& frame) {
  try {
    while (!over_ && !frames_.next(frame)) over_ = !read_frames_block();
  } catch (const Damage& damage) {
    over_ = true;
    damage_ = fmt::format("damaged after tick {}, in the block at byte {}: {}", last_tick_,
                          blocks_.offset(), damage.what());
  }
  if (!over_) last_tick_ = frame.tick;
  return !over_;
}

}  // namespace hamlet
