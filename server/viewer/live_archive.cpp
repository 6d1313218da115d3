#include "server/viewer/live_archive.h"

#include <algorithm>

#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "proto/limits.h"

namespace hamlet::web {
namespace {

constexpr std::size_t kMostSegmentBytes = std::size_t{2} << 20U;
/// What a string or an attribute takes in memory, over its limits::weight.
constexpr std::size_t kOverhead = 3;

template <class Element>
std::size_t bytes_of(const std::vector<Element>& elements) {
  return elements.size() * sizeof(Element);
}

/// An estimate, which is enough for a budget.
std::size_t bytes_of(const Frame& frame) {
  const auto& [inputs, results] = std::tie(frame.inputs, frame.results);
  std::size_t bytes = sizeof(SharedFrame) + bytes_of(inputs.orders) + bytes_of(results.poses) +
                      bytes_of(results.events) + bytes_of(results.speech) + bytes_of(frame.losses) +
                      bytes_of(frame.reports) + bytes_of(results.cells);
  for (const Order& order : inputs.orders) {
    if (const auto* act = std::get_if<Act>(&order.command)) bytes += weight(act->attributes);
    if (const auto* show = std::get_if<Show>(&order.command)) bytes += weight(show->attributes);
  }
  for (const auto& [speech, hearers] : results.speech) {
    bytes += 2 * speech.text.size() + bytes_of(hearers);
  }
  for (const Event& event : results.events) {
    bytes += event.detail.size() + kOverhead * weight(event.attributes);
  }
  for (const FieldChange& change : results.display.fields) bytes += 2 * bytes_of(change.cells);
  for (const MindReport& mind : frame.reports) bytes += kOverhead * weight(mind.report);
  return bytes;
}

std::size_t bytes_of(const SceneState& scene) {
  std::size_t bytes =
      scene.figures.size() * (sizeof(Figure) + sizeof(Actor)) + 2 * bytes_of(scene.props);
  for (const auto& [name, field] : scene.display.fields) bytes += 2 * bytes_of(field);
  for (const Figure& figure : scene.figures) {
    bytes += bytes_of(figure.mind.levels) +
             kOverhead * (2 * weight(figure.shown) + weight(figure.mind.notes));
  }
  return bytes;
}

/// The scene's changed cells, the world's, and those that each agent knows.
std::size_t bytes_of_cells(const WorldState& world) {
  constexpr std::size_t kNodeBytes = 48;
  std::size_t cells = 2 * world.cells.size();
  for (const Actor& actor : world.actors) cells += actor.known_cells.size();
  return cells * kNodeBytes;
}

}  // namespace

LiveArchive::LiveArchive(const Session& session, Options options)
    : session_(session),
      options_(std::move(options)),
      fork_tick_(session.tick()),
      scene_(options_.header) {
  draft_.limit = session.options().ticks;
  open_segment();
  publish();
}

void LiveArchive::open_segment() {
  unpublished_.push_back({{std::make_shared<const SceneState>(scene_.state())},
                          std::make_shared<const SimulationState>(session_.simulation().save()),
                          bytes_of(scene_.state()) + bytes_of_cells(session_.state())});
  segment_ticks_ = 0;
  segment_bytes_ = 0;
}

void LiveArchive::take(const Frame& frame) {
  const std::size_t bytes = bytes_of(frame);
  unpublished_.push_back({{nullptr, {std::make_shared<const SharedFrame>(frame)}}, nullptr, bytes});
  scene_.take(frame);
  draft_.last = frame.tick;
  segment_bytes_ += bytes;
  // The ticks before a fork are simulated from its trunk, so no segment may reach across it.
  if (++segment_ticks_ == Segment::kMostTicks || segment_bytes_ > kMostSegmentBytes ||
      frame.tick == fork_tick_) {
    open_segment();
  }
}

bool LiveArchive::publish() {
  std::vector<Kept> forgotten;  // Freed outside the lock.
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  for (Kept& part : unpublished_) {
    bytes_ += part.bytes;
    if (part.segment.opening) {
      kept_.push_back(std::move(part));
    } else {
      kept_.back().segment.frames.push_back(std::move(part.segment.frames.front()));
      kept_.back().bytes += part.bytes;
    }
  }
  unpublished_.clear();
  while (bytes_ > most_bytes_ && kept_.size() > 2) {
    bytes_ -= kept_.front().bytes;
    if (!options_.recording.empty()) recorded_ends_.push_back(kept_.front().segment.last());
    forgotten.push_back(std::move(kept_.front()));
    kept_.pop_front();
  }
  draft_.first = kept_.front().segment.first();
  status_ = draft_;
  return true;
}

const LiveArchive::Kept& LiveArchive::kept_at(Tick tick) const {
  const auto after = std::ranges::upper_bound(
      kept_, tick, {}, [](const Kept& kept) { return kept.segment.first(); });
  return after == kept_.begin() ? *after : *std::prev(after);
}

Segment LiveArchive::segment_at(Tick tick) {
  std::unique_lock lock(mutex_);
  const auto end = std::ranges::lower_bound(recorded_ends_, tick);
  if (end == recorded_ends_.end()) return kept_at(std::min(tick, status_.last)).segment;
  const Tick before = end == recorded_ends_.begin() ? 0 : *std::prev(end);
  const Tick last = *end;
  lock.unlock();
  Recording recording(options_.recording);
  Segment segment = read_segment(recording, before, last);
  if (segment.last() < last) throw InputError("the recording does not reach that tick");
  return segment;
}

void LiveArchive::relive(const Segment& segment, const BatchTaker& take) {
  if (options_.trunk && segment.first() <= fork_tick_) return options_.trunk->relive(segment, take);
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const SimulationState> start = kept_at(segment.first()).start;
  lock.unlock();
  if (start->world.tick != segment.opening->tick) return;
  Simulation simulation(*spec(), options_.header.loss, *start);
  for (const auto& shared : segment.frames) {
    simulation.step(shared->frame().inputs);
    simulation.hand_out_again(shared->frame(),
                              [&](const Batch& batch) { take(batch, simulation.state()); });
  }
}

}  // namespace hamlet::web
