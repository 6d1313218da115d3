#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/loader/world_spec.h"
#include "engine/record/header.h"
#include "engine/record/scene.h"
#include "engine/story/narrator.h"

namespace hamlet {
class Recording;
struct WorldState;
}  // namespace hamlet

namespace hamlet::web {

class Branches;

/// A frame that threads share. It is encoded once, by the first that needs it.
class SharedFrame {
 public:
  explicit SharedFrame(Frame frame) : frame_(std::move(frame)) {}

  const Frame& frame() const { return frame_; }
  /// `tell` is called only if the frame is still to be encoded.
  const std::string& json(const std::function<std::vector<Sentence>()>& tell) const;

 private:
  Frame frame_;
  mutable std::once_flag encoded_;
  mutable std::string json_;
};

/// A stretch of a session that a page can show with nothing else in hand.
struct Segment {
  static constexpr Tick kMostTicks = 240;

  std::shared_ptr<const SceneState> opening;  ///< Before its first frame.
  std::vector<std::shared_ptr<const SharedFrame>> frames;

  Tick first() const { return opening->tick + 1; }
  Tick last() const { return opening->tick + std::ssize(frames); }
};

/// The ticks after `before`, up to `last` or as far as the recording goes.
Segment read_segment(Recording& recording, Tick before, Tick last);

struct Status {
  Tick first = 1;  ///< The earliest that is still kept.
  Tick last = 0;
  Tick limit = 0;  ///< 0 is no time limit.
  bool paused = false;
  double speed = 1;
  bool ended = false;
  std::string remark;  ///< Such as whom the clock waits for, or why the recording stops.
  Attributes outcome;

  bool operator==(const Status&) const = default;
};

/// What the server knows of the mind that plays a member of the cast.
struct KnownMind {
  std::string name;
  /// Nothing if it cannot be told, since the server does not start the mind.
  std::optional<bool> obeys_cues;
  /// How long it waits for a person's answer to a proposal, if that is known.
  std::optional<Tick> answer_ticks;
};

/// A session as far as it is known, live or recorded. Any thread may call it.
class Archive {
 public:
  /// Gets a batch, and the state of the world in that tick.
  using BatchTaker = std::function<void(const Batch&, const WorldState&)>;

  virtual ~Archive() = default;

  virtual const RecordingHeader& header() const = 0;
  /// Nothing while the session is live.
  virtual std::optional<Status> recorded() const { return std::nullopt; }
  /// Only of a live session.
  virtual std::span<const KnownMind> minds() const { return {}; }
  /// Null if this release cannot read the world's files.
  virtual const WorldSpec* spec() const = 0;
  /// The segment that holds the tick, or the nearest that there is.
  virtual Segment segment_at(Tick tick) = 0;
  /// Batches are never stored, so this simulates the segment again to give them. It stops where
  /// this release's rules give other results than the recorded ones.
  virtual void relive(const Segment& segment, const BatchTaker& take) = 0;
  /// Null unless a page may fork the session.
  virtual Branches* branches() { return nullptr; }

  /// Empty if the world's files cannot be read.
  Setting settings() const;
  /// One that knows nobody yet. It must not outlive the archive.
  Narrator narrator() const;

 private:
  mutable std::once_flag style_read_;
  mutable StoryStyle style_;
};

}  // namespace hamlet::web
