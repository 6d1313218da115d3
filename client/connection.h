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
  using std::runtime_error::runtime_error;
};

struct Url {
  enum class Transport { kText, kGrpc };

  Transport transport = Transport::kText;
  std::string host;
  int port = 0;

  bool operator==(const Url&) const = default;

  /// `host:port`, with brackets round an IPv6 address.
  std::string authority() const;
};

/// Reads `gamebots://host:port` or `grpc://host:port`. The port may be left out. Throws InputError.
Url parse_url(std::string_view text);

/// One agent's line to a server. Its calls block. Most bots use run_bot instead.
class Connection {
 public:
  virtual ~Connection() = default;

  /// A broken connection shows in receive(), after all that the server had sent.
  virtual void send(const AgentMessage& message) = 0;
  /// Nothing once the server has closed the connection. Throws ConnectionError.
  virtual std::optional<ServerMessage> receive() = 0;
};

/// Agents in one process that name the same gRPC server share one TCP connection to it.
/// Throws ConnectionError.
std::unique_ptr<Connection> connect(const Url& url);

}  // namespace hamlet
