#pragma once

#include <string>
#include <vector>

#include "engine/session/frame.h"
#include "hamlet/proto/batch.h"

namespace hamlet {
class Session;
}  // namespace hamlet

namespace hamlet::web {

std::vector<CellChange> as_changes(const ChangedCells& cells);
/// What the batch's `cell` events tell of that map.
std::vector<CellChange> cells_told(const Batch& batch, const Grid& map);

/// One tick as one agent knows it: what it was sent, and what it did and reported itself. A page
/// that may not watch is shown nothing else.
struct Perceived {
  Batch batch;
  std::string batch_lines;  ///< In the native text dialect.
  /// The batch's speech and events, with the agent's own speech, commands and report. Its `cell`
  /// events are changed cells here, and the doors in its sight are marks.
  Frame frame;
  std::size_t bytes = 0;  ///< An estimate, for a budget.

  /// `whole` is the frame of the batch's tick, and the session's world is still in that tick.
  Perceived(Batch sent, const Frame& whole, const Session& session);
};

}  // namespace hamlet::web
