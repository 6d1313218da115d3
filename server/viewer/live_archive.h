#pragma once

#include <deque>
#include <mutex>

#include "engine/session/session.h"
#include "server/viewer/page_data.h"

namespace hamlet::web {

/// The latest segments of a live session. The tick's thread only copies frames into it, and never
/// waits for the threads that read it. Older segments come from its recording, if it is given one.
class LiveArchive final : public Archive {
 public:
  /// About how many bytes it keeps, before and after a watcher's page first opens.
  struct Budget {
    std::size_t unwatched = std::size_t{4} << 20U;
    std::size_t watched = std::size_t{128} << 20U;
  };

  struct Options {
    RecordingHeader header;
    Budget history;
    /// A file from which to read the ticks that the budget has no room for.
    std::string recording;
    /// For a fork: the recording that it comes from, which can simulate the ticks before the fork.
    std::shared_ptr<Archive> trunk;
    std::vector<KnownMind> minds;
    std::shared_ptr<Branches> branches;
  };

  /// Before the session's first tick.
  LiveArchive(const Session& session, Options options);

  // For the session's thread. Viewers see nothing of the first two until `publish` succeeds.
  void take(const Frame& frame);
  Status& draft() { return draft_; }
  /// False if a reader is in the way; nothing is lost, so try again.
  bool publish();
  /// As last published. Its `first` is the earliest in memory; the session's thread asks for no
  /// earlier segment.
  const Status& status() const { return status_; }
  /// Of those that a page may ask for.
  Tick first_tick() const { return options_.recording.empty() ? status_.first : 1; }
  void expect_viewers() { most_bytes_ = options_.history.watched; }

  const RecordingHeader& header() const override { return options_.header; }
  std::span<const KnownMind> minds() const override { return options_.minds; }
  const WorldSpec* spec() const override { return &session_.spec(); }
  Branches* branches() override { return options_.branches.get(); }
  Segment segment_at(Tick tick) override;
  void relive(const Segment& segment, const BatchTaker& take) override;

 private:
  struct Kept {
    Segment segment;
    std::shared_ptr<const SimulationState> start;
    std::size_t bytes = 0;
  };

  void open_segment();
  const Kept& kept_at(Tick tick) const;

  const Session& session_;
  const Options options_;
  const Tick fork_tick_;  ///< 0 unless the session is a fork.
  std::size_t most_bytes_ = options_.history.unwatched;

  Scene scene_;
  Status draft_;
  std::vector<Kept> unpublished_;  ///< One without an opening continues the segment before it.
  Tick segment_ticks_ = 0;
  std::size_t segment_bytes_ = 0;

  std::mutex mutex_;
  Status status_;
  std::deque<Kept> kept_;
  std::size_t bytes_ = 0;
  /// The last tick of each segment that only the recording has, since a page's must not overlap.
  std::deque<Tick> recorded_ends_;
};

}  // namespace hamlet::web
