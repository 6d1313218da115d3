#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hamlet/proto/session.h"
#include "server/viewer/archive.h"
#include "server/viewer/perceived.h"

/// The JSON that the page reads. web/viewer/model/data.ts has its types.
namespace hamlet::web {

struct Rights {
  bool play = false;
  bool watch = false;
  bool control = false;
};

struct TranscriptEntry {
  Tick tick = 0;
  std::string commands;  ///< Those that took effect in this tick.
  std::string batch;
  std::string report;
};

/// What one seat's agent knows of the map's changes in a segment.
struct KnownMap {
  struct Step {
    Tick tick = 0;
    bool is_whole = false;  ///< The cells are all that it knows, and not only the news.
    std::vector<CellChange> cells;
  };

  Tick last = 0;  ///< The latest tick that it tells of.
  std::vector<Step> steps;
};

/// What never changes: the map, the senses and the vocabulary. A recording has its status in it.
/// `server` is the server's id, which an exported page does not have.
std::string introduction_json(const Archive& archive, const std::optional<Status>& recorded,
                              const std::string& server = "");
/// For a page that may not watch: what an agent's welcome holds, its senses, and the words for
/// what it can do.
std::string players_introduction_json(const Archive& archive, const std::string& server);
/// To a line that was taken. `player` and `secret` are empty while the page has no seat.
std::string answer_json(const Rights& rights, const std::string& player, const std::string& secret);
std::string refusal_json(const Error& error);
std::string status_json(const Status& status);
/// The segment's frames from that tick on, and its opening scene if they are all of them.
std::string segment_json(const Archive& archive, const Segment& segment, Tick from = 0);
/// A frame, with what is in sight and the protocol's lines. It is narrated from those alone.
std::string perceived_json(const Archive& archive, const Perceived& perceived,
                           const TranscriptEntry& lines);
std::string farewell_json(const Farewell& farewell);
std::string to_json(const std::vector<TranscriptEntry>& transcript);
std::string to_json(const KnownMap& map);

}  // namespace hamlet::web
