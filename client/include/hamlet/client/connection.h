#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "hamlet/proto/session.h"

namespace hamlet {

/// The server cannot be reached, has refused the agent, or went away without a farewell.
class ConnectionError : public std::runtime_error {
 public:
  enum class Cause { kOther, kNobodyListens, kRefused };

  explicit ConnectionError(const std::string& text, Cause cause = Cause::kOther)
      : std::runtime_error(text), cause_(cause) {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

struct Url {
  enum class Transport { kText, kGrpc, kWebSocket };

  Transport transport = Transport::kText;
  std::string host;
  int port = 0;
  bool tls = false;
  std::string
      session;       ///< Which of a host's sessions, on text and gRPC. Client puts it in the Join.
  std::string path;  ///< Of a WebSocket.

  bool operator==(const Url&) const = default;

  /// `host:port`, with brackets round an IPv6 address.
  std::string authority() const;
};

/// Reads `gamebots://`, `grpc://` or `grpcs://host:port/session`, and `ws://` or
/// `wss://host:port/path`. All but the host may be left out. Throws InputError.
Url parse_url(std::string_view text);

/// One agent's connection to a server. Its calls block. Most bots use run_bot instead.
class Connection {
 public:
  virtual ~Connection() = default;

  /// A broken connection shows in receive(), after all that the server had sent.
  virtual void send(const AgentMessage& message) = 0;
  /// Nothing once the server has closed the connection. Throws ConnectionError.
  virtual std::optional<ServerMessage> receive() = 0;
  /// Breaks the connection, so that a call that waits returns. Another thread may call this.
  virtual void cancel() = 0;
};

/// Agents in one process that name the same gRPC server share one TCP connection to it.
/// For TLS, `ca_file` holds the certificates to trust in place of the system's.
/// Throws ConnectionError.
std::unique_ptr<Connection> connect(const Url& url, const std::string& ca_file = {});

}  // namespace hamlet
