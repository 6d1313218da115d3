#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/host/session_directory.h"
#include "server/lines/line_server.h"

namespace hamlet {

/// In the order of their ports.
enum class TextPort : std::size_t { kBot, kControl, kObserver };

/// How a connection that carries lines reaches a session.
struct TextArrival {
  TextPort port = TextPort::kBot;
  bool is_greeted = false;
  std::optional<WebSocketOffer> websocket;
  std::string own_seat;
};

/// From any thread. If the session has ended by then, the connection closes.
void pass_to(const SessionHandle& session, Caller caller, const TextArrival& arrival);

/// Finds the session for a connection's first line, in the ports' loop. Throws ProtocolError.
using SessionRouter = std::function<SessionHandle(const std::string& id, const std::string& token)>;

/// Keeps a host's text connections until they have named their session.
class SessionChoosers {
 public:
  SessionChoosers(const PortContext& context, SessionRouter route);

  void adopt(Caller caller, TextPort port);
  /// Answers its first line with the refusal, since a page cannot read why a handshake failed.
  void turn_away(Caller caller, const WebSocketOffer& offer, const Error& refusal);

 private:
  SessionRouter route_;
  LinePort port_;
  LineServer lines_;
};

}  // namespace hamlet
