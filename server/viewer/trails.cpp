#include "server/viewer/trails.h"

#include <deque>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "hamlet/proto/input_error.h"

namespace hamlet::web {
namespace {

constexpr Tick kFarthestBack = 3600 * kTicksPerSecond;
constexpr std::size_t kMostPastBytes = std::size_t{96} << 20U;

/// Returns about how many bytes it has added.
std::size_t add_trail(const CauseIndex& past, const Moment& moment, nlohmann::json& trails) {
  const Trail trail = trail_of(past, moment);
  const char* list = moment.source == Moment::Source::kSpeech ? "speech" : "events";
  trails[fmt::format("{}/{}/{}", list, moment.tick, moment.index)] = trail_document(trail);
  std::size_t bytes = trail.end.size();
  for (const TrailStep& step : trail.steps) bytes += sizeof(TrailStep) + step.text.size();
  return bytes;
}

std::string trails_text(const nlohmann::json& trails) {
  return trails.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Nothing beyond what the archive has, or where a recording is damaged.
std::optional<Segment> readable_segment(Archive& archive, Tick tick) {
  try {
    Segment segment = archive.segment_at(tick);
    if (segment.first() <= tick && tick <= segment.last()) return segment;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

nlohmann::ordered_json trail_document(const Trail& trail) {
  nlohmann::ordered_json steps = nlohmann::ordered_json::array();
  for (const auto& [tick, who, kind, text, depth, is_stated] : trail.steps) {
    steps.push_back({{"tick", tick},
                     {"who", who},
                     {"kind", kind},
                     {"text", text},
                     {"depth", depth},
                     {"stated", is_stated}});
  }
  return {{"steps", std::move(steps)}, {"end", trail.end}};
}

CauseIndex past_before(Archive& archive, Tick tick) {
  std::deque<Segment> segments{archive.segment_at(tick)};
  if (segments.back().last() < tick + kTrailLookAhead) {
    if (auto next = readable_segment(archive, segments.back().last() + 1))
      segments.push_back(std::move(*next));
  }
  for (std::size_t bytes = 0; segments.front().first() > std::max<Tick>(1, tick - kFarthestBack);) {
    for (const auto& shared : segments.front().frames)
      bytes += CauseIndex::weight_of(shared->frame());
    if (bytes > kMostPastBytes) break;
    std::optional<Segment> earlier = readable_segment(archive, segments.front().first() - 1);
    if (!earlier || earlier->last() + 1 != segments.front().first()) break;
    segments.push_front(std::move(*earlier));
  }
  CauseIndex past(*segments.front().opening, archive.narrator());
  for (; !segments.empty(); segments.pop_front()) {
    for (const auto& shared : segments.front().frames) past.take(shared->frame());
  }
  return past;
}

std::string AllTrails::json_of(const Segment& segment) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20U;
  if (!past_) past_.emplace(*segment.opening, archive_.narrator());
  const auto read = [&](const Segment& part) {
    for (const auto& shared : part.frames) {
      if (shared->frame().tick <= last_read_) continue;
      bytes_ += CauseIndex::weight_of(shared->frame()) / (kMostPastBytes / kMostBytes);
      past_->take(shared->frame());
      last_read_ = shared->frame().tick;
    }
  };
  if (bytes_ > kMostBytes) return {};
  read(segment);
  if (const std::optional<Segment> next = readable_segment(archive_, segment.last() + 1))
    read(*next);
  nlohmann::json trails = nlohmann::json::object();
  for (const auto& shared : segment.frames) {
    const Frame& frame = shared->frame();
    for (std::size_t i = 0; i < frame.results.speech.size() && bytes_ <= kMostBytes; ++i) {
      bytes_ += add_trail(
          *past_, {.tick = frame.tick, .source = Moment::Source::kSpeech, .index = i}, trails);
    }
    for (std::size_t i = 0; i < frame.results.events.size() && bytes_ <= kMostBytes; ++i) {
      bytes_ += add_trail(
          *past_, {.tick = frame.tick, .source = Moment::Source::kEvent, .index = i}, trails);
    }
  }
  return bytes_ > kMostBytes ? "" : trails_text(trails);
}

std::string trail_json(Archive& archive, const Moment& moment) {
  nlohmann::json trails;
  add_trail(past_before(archive, moment.tick), moment, trails);
  return trails_text(trails);
}

}  // namespace hamlet::web
