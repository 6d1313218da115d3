#pragma once

#include <optional>

#include "server/admission/background_thread.h"
#include "server/http/http_server.h"
#include "server/lines/line_server.h"
#include "server/viewer/page_connection.h"

namespace hamlet::web {

struct LiveOptions {
  LiveArchive::Options archive;
  /// The world's figures. It is called once, after the last frame.
  std::function<Attributes()> outcome;
};

/// The viewer of a live session: its page, its history and its pages' connections.
class LiveViewer final : public Gateway, private FrameSink {
 public:
  /// Before the session's first tick.
  LiveViewer(SessionRunner& runner, LiveOptions options);

  void answer(const Request& request, const Responder& respond);
  void adopt_page(Caller caller, const WebSocketOffer& offer);

  /// Pauses the session until a page opens, a controller lets it go on, or the timeout passes.
  /// Call it before the first tick.
  void wait_for_page(std::optional<std::chrono::milliseconds> timeout);
  bool has_had_page() const { return has_had_page_; }

  void close() override;
  bool drained() const override { return state_.pages.empty(); }

 private:
  void take(const Frame& frame) override;
  void note_page();
  void stop_waiting();
  void note_clock();
  void publish();
  void refresh_within(std::chrono::nanoseconds delay);
  void refresh();

  SessionRunner& runner_;
  std::function<Attributes()> outcome_;
  LiveArchive history_;
  ViewerState state_;
  BackgroundThread requests_;
  LinePort port_;
  std::optional<LineServer> lines_;
  bool has_had_page_ = false;
  bool waits_for_page_ = false;
  Timer page_timeout_;
  bool retrying_ = false;
  Timer refresh_;
  std::chrono::steady_clock::time_point refresh_due_;
  std::chrono::steady_clock::time_point refreshed_at_;
};

}  // namespace hamlet::web
