#pragma once

#include <optional>

#include "server/http/http_server.h"
#include "server/lines/line_server.h"
#include "server/viewer/page_connection.h"

namespace hamlet::web {

struct LiveOptions {
  RecordingHeader header;
  LiveArchive::Budget history;
  std::string recording;  ///< A file from which to read the ticks that the budget has no room for.
};

/// The viewer of a live session: its page, its history and its pages' connections.
class LiveViewer final : public Gateway, private FrameSink {
 public:
  /// Before the session's first tick.
  LiveViewer(SessionRunner& runner, LiveOptions options);

  void answer(const Request& request, const Responder& respond);
  void adopt_page(Caller caller, const WebSocketOffer& offer);

  void close() override;
  bool drained() const override { return state_.pages.empty(); }

 private:
  void take(const Frame& frame) override;
  void note_clock();
  void publish();
  void refresh_within(std::chrono::nanoseconds delay);
  void refresh();

  SessionRunner& runner_;
  LiveArchive history_;
  ViewerState state_;
  BackgroundThread requests_;
  LinePort port_;
  std::optional<LineServer> lines_;
  bool retrying_ = false;
  Timer refresh_;
  std::chrono::steady_clock::time_point refresh_due_;
  std::chrono::steady_clock::time_point refreshed_at_;
};

}  // namespace hamlet::web
