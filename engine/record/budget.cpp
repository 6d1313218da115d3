#include "engine/record/budget.h"

#include <algorithm>

#include "proto/limits.h"

namespace hamlet::record {
namespace {

constexpr std::size_t kFreeMemory = std::size_t{128} << 20U;
constexpr std::size_t kMemoryPerFileByte = 4096;
constexpr std::size_t kFreeWork = std::size_t{64} << 20U;
constexpr std::size_t kWorkPerFileByte = 16384;

/// A Scene forgets what a mind reports beyond this.
constexpr std::size_t kMostHeldOfAMind = std::size_t{1} << 20U;

std::size_t held_of(const Report& report) {
  std::size_t bytes = (report.notes.size() * sizeof(Attribute)) + weight(report.notes);
  for (const Level& level : report.levels) {
    bytes += sizeof(Level) + level.group.size() + level.name.size();
  }
  for (const Appraisal& appraisal : report.appraisals) {
    bytes += (appraisal.emotions.size() * sizeof(Attribute)) + weight(appraisal.emotions);
  }
  // It is held twice: by a scene and a tally, or by a scene and its copy.
  return 2 * bytes;
}

}  // namespace

std::size_t WriteBudget::least_bytes_for(const Block& block) {
  const std::size_t fields_before = meter_.field_memory();
  Cost cost = meter_.of(block);
  cost.lasting += meter_.field_memory() - fields_before;
  // Twice, since what is held of its minds, or of a keyframe, counts besides.
  return std::max(((2 * cost.memory) + cost.lasting) / kMemoryPerFileByte,
                  cost.work / kWorkPerFileByte);
}

std::size_t ReadBudget::most_memory() const {
  return kFreeMemory + (kMemoryPerFileByte * file_bytes_);
}

std::size_t ReadBudget::most_payload() const {
  return (most_memory() - std::min(held_, most_memory())) / kCopiesOfAPayload;
}

void ReadBudget::spend_on(const Block& block) {
  const Cost cost = meter_.of(block);
  if (!cost.parses) throw Damage("its contents cannot be parsed");
  if (held_ + cost.memory + meter_.field_memory() > most_memory() ||
      work_ + cost.work > kFreeWork + (kWorkPerFileByte * file_bytes_)) {
    throw Oversized();
  }
  work_ += cost.work;
  if (block.kind == BlockKind::kFrames) {
    held_ += keeps_frames_ ? cost.memory : cost.lasting;
  } else if (block.kind != BlockKind::kEnd) {
    held_ += cost.memory / 2;
  }
  if (block.kind == BlockKind::kHeader) header_bytes_ = held_;
}

void ReadBudget::spend_on(const Frame& frame) {
  const auto mind_of = [&](AgentId agent) -> std::size_t& {
    const auto seat = static_cast<std::size_t>(agent);
    if (seat >= minds_.size()) minds_.resize(seat + 1);
    return minds_[seat];
  };
  // A tally remembers those who have left, so a newcomer's mind comes on top.
  for (const Arrival& arrival : frame.inputs.arrivals) mind_of(arrival.agent) = 0;
  for (const auto& [agent, report] : frame.reports) {
    std::size_t& mind = mind_of(agent);
    const std::size_t more = std::min(held_of(report), kMostHeldOfAMind - mind);
    mind += more;
    held_ += more;
  }
  if (held_ > most_memory()) throw Oversized();
}

void ReadBudget::restart() {
  meter_.forget_fields();
  held_ = header_bytes_;
  work_ = 0;
  minds_.clear();
  keeps_frames_ = false;
}

}  // namespace hamlet::record
