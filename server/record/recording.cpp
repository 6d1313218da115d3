#include "hamlet/server/record/recording.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {

using record::BlockKind;
using record::BlockReader;
using record::Damage;

Recording::Recording(const std::string& path) : blocks_(path) {
  try {
    const auto head = blocks_.head_at(BlockReader::kFirstOffset);
    const auto block = head ? blocks_.block_of(*head) : std::nullopt;
    if (!block) {
      throw InputError(printable(path) +
                       ": the recording is incomplete, and stops before its first whole block");
    }
    if (block->kind != BlockKind::kHeader) throw Damage("it is not a header");
    header_ = record::decode_header(*block);
    next_offset_ = header_end_ = head->end();
  } catch (const Damage& damage) {
    throw InputError(fmt::format("{}: damaged in its header, the block at byte {}: {}",
                                 printable(path), BlockReader::kFirstOffset, damage.what()));
  }
}

Extent Recording::extent() {
  const auto last = blocks_.find_last();
  if (!last) return {};
  Extent extent{last->first_tick + last->ticks - 1};
  if (last->kind != BlockKind::kEnd) return extent;
  try {
    if (const auto block = blocks_.block_of(*last)) extent.ending = record::decode_ending(*block);
  } catch (const Damage&) {
    return {extent.last_tick};
  }
  return extent;
}

void Recording::restart(std::int64_t offset, Tick last_tick) {
  frames_.start({});
  next_offset_ = offset;
  last_tick_ = last_tick;
  over_ = false;
  ending_.reset();
  damage_.clear();
}

Scene Recording::restart_at_keyframe(Tick tick) {
  restart(header_end_, 0);
  Scene opening(header_);
  const auto near = blocks_.find_tick(tick + 1);
  if (!near || near->keyframe == 0) return opening;
  try {
    const auto head = blocks_.head_at(near->keyframe);
    if (!head || head->first_tick < 1 || head->first_tick > tick + 1) return opening;
    const auto block = blocks_.block_of(*head);
    // The file stops inside the keyframe, so the one before it must do.
    if (!block && head->first_tick > 1) return restart_at_keyframe(head->first_tick - 2);
    if (!block || block->kind != BlockKind::kKeyframe) return opening;
    Scene scene(header_, record::decode_keyframe(*block, header_.map.cells.size()));
    restart(head->end(), scene.tick());
    return scene;
  } catch (const Damage&) {
    // Reading from the start will come to the damage, and say where it is.
    return opening;
  }
}

Scene Recording::seek(Tick tick) {
  Scene scene = restart_at_keyframe(std::min(tick, std::numeric_limits<Tick>::max() - 1));
  for (Frame frame; scene.tick() < tick && next(frame);) scene.take(frame);
  return scene;
}

bool Recording::read_frames_block() {
  for (;;) {
    block_offset_ = next_offset_;
    const auto head = blocks_.head_at(block_offset_);
    auto block = head ? blocks_.block_of(*head) : std::nullopt;
    if (!block) return false;
    next_offset_ = head->end();
    if (block->first_tick != last_tick_ + 1) throw Damage("ticks are missing before it");
    if (block->kind == BlockKind::kEnd) {
      ending_ = record::decode_ending(*block);
      return false;
    }
    // Any other kind is a keyframe, or a later release's addition.
    if (block->kind != BlockKind::kFrames) continue;
    frames_.start(std::move(*block));
    return true;
  }
}

bool Recording::next(Frame& frame) {
  try {
    while (!over_ && !frames_.next(frame)) over_ = !read_frames_block();
  } catch (const Damage& damage) {
    over_ = true;
    damage_ = fmt::format("damaged after tick {}, in the block at byte {}: {}", last_tick_,
                          block_offset_, damage.what());
  }
  if (!over_) last_tick_ = frame.tick;
  return !over_;
}

}  // namespace hamlet
