#pragma once

#include <optional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "engine/questions/trail.h"
#include "server/viewer/archive.h"

namespace hamlet::web {

/// The session up to just after that tick, and back as far as a question reads: an hour, or less
/// of a large cast.
CauseIndex past_before(Archive& archive, Tick tick);

/// Its `steps` and its `end`, for the page and for `hamlet why --json`.
nlohmann::ordered_json trail_document(const Trail& trail);

/// The trail of a line of speech or an event, under `speech/TICK/INDEX` or `events/TICK/INDEX`.
std::string trail_json(Archive& archive, const Moment& moment);

/// The same for all lines and events, a segment at a time, for a page that has no server.
class AllTrails {
 public:
  explicit AllTrails(Archive& archive) : archive_(archive) {}

  /// Give it the segments in order. Empty from where they would take too much time or room.
  std::string json_of(const Segment& segment);

 private:
  Archive& archive_;
  std::optional<CauseIndex> past_;
  Tick last_read_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace hamlet::web
