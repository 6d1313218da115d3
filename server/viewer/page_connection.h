#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/gamebots/line.h"
#include "server/admission/background_thread.h"
#include "server/lines/line_protocol.h"
#include "server/session/agent_connection.h"
#include "server/viewer/live_archive.h"

namespace hamlet::web {

class PageConnection;

/// What one session's pages share.
struct ViewerState {
  SessionRunner& runner;
  LiveArchive& history;
  BackgroundThread encoder;
  std::vector<PageConnection*> pages;  ///< Those that were let in.
  std::function<void()> refresh_soon;
  std::function<void()> on_page;  ///< Called when one has been let in.
};

/// The WebSocket of one open page. The page sends lines of the text protocol's form, and gets
/// lines of a name and JSON; docs/internals/viewer-internals.md lists both.
class PageConnection final : public LineProtocol, private Link {
 public:
  PageConnection(ViewerState& viewer, LineSocket& socket);

  void on_line(std::string_view text) override;
  void on_error(const Error& error) override;
  /// A page would take a refusal for the answer to its next line.
  void on_slowed(const Error& /*notice*/) override {}
  void on_hang_up(std::string_view how) override;
  bool expects_more() const override { return false; }

  void take(const Frame& frame);
  /// Sends what is new, or a heartbeat. False if that has to wait for what was sent before.
  bool refresh();

 private:
  using Instant = std::chrono::steady_clock::time_point;

  void greet(const gamebots::Line& line);
  void control(const gamebots::Line& line);
  void play(const gamebots::Line& line);
  std::string remark() const;
  std::function<std::string()> news_for_watcher(const Status& status);
  std::function<std::string()> news_for_player();
  void write(const std::string& lines);

  void send(const Welcome& /*welcome*/) override {}
  void send(Batch& batch) override;
  void send(const Error& error) override { refusal_ = error; }
  void close(const Farewell& farewell) override;

  ViewerState& viewer_;
  LineSocket& socket_;
  AgentConnection player_;
  std::optional<Rights> rights_;  ///< Nothing before its first HELLO.
  bool watches_ = false;
  std::optional<Error> refusal_;  ///< Of the line at hand.
  std::optional<Farewell> farewell_;

  std::optional<Batch> batch_;  ///< The open tick's.
  std::deque<Perceived> perceived_;
  std::size_t perceived_bytes_ = 0;
  ChangedCells skipped_cells_;  ///< Of ticks that were dropped: the page's map must come right.

  Status told_{.first = 0};
  Instant told_at_;
  std::size_t unsent_ = 0;
  Instant read_at_;  ///< When the page last took some of its output.
  bool is_encoding_ = false;
  /// Lets an encoding that ends late see that the page is gone.
  std::shared_ptr<PageConnection> self_{this, [](PageConnection*) {}};
};

}  // namespace hamlet::web
