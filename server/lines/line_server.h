#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/lines/line_protocol.h"
#include "server/lines/websocket_codec.h"
#include "server/session/session_runner.h"

namespace hamlet {

/// How a connection begins.
struct LineOpening {
  ProtocolFactory protocol;
  std::string_view greeting;  ///< The line that is sent first, if any.
  std::optional<WebSocketOffer> websocket;
  std::string own_seat;
};

/// The connections that share one limit.
struct LinePort {
  Admission admission;
  std::size_t open = 0;
};

/// All of one loop's connections that carry lines.
class LineServer final : public Gateway {
 public:
  /// For a session. Pages are left out of its metrics, and may still come once it is over.
  explicit LineServer(SessionRunner& runner, bool are_pages = false);
  /// For connections that have yet to name their session.
  explicit LineServer(const PortContext& context);
  ~LineServer() override;

  /// The port must outlive the loop's run.
  void adopt(Caller caller, LinePort& port, const LineOpening& opening);

  void send_batches() override;
  void close() override;
  bool drained() const override;

 private:
  class Connections;

  std::unique_ptr<Connections> connections_;
  bool are_pages_ = false;
};

}  // namespace hamlet
