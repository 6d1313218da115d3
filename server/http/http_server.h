#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/admission/acceptor.h"
#include "server/lines/websocket_codec.h"

namespace hamlet::web {

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  std::string body;
  std::string peer;  ///< As address.h has it.
  std::string host;
  std::string origin;
  std::string token;  ///< From `Authorization: Bearer`.
  std::optional<WebSocketOffer> websocket;
  // What a proxy says.
  bool is_forwarded = false;
  bool is_https = false;
  std::string prefix;  ///< Has no slash at its end.
};

/// Of a `Host` header.
inline std::string without_port(const std::string& host) {
  return host.substr(0, host.ends_with(']') ? host.size() : host.rfind(':'));
}

inline constexpr std::string_view kText = "text/plain; charset=utf-8";
inline constexpr std::string_view kHtml = "text/html; charset=utf-8";
inline constexpr std::string_view kJson = "application/json";

struct Response {
  std::string body;
  std::string_view type = kText;
  int status = 200;
  std::string location;
  std::string file;           ///< Is sent in place of the body.
  bool is_immutable = false;  ///< A browser may keep it, since its address changes with it.
  /// In place of an answer: takes the connection, in the server's loop.
  std::function<void(Caller)> take_over;
};

/// Answers one request, from any thread. If every copy is destroyed unused, as when a session ends
/// with the request in its queue, the handler is asked once more, and then the answer is 503.
class Responder {
 public:
  struct State;

  explicit Responder(std::shared_ptr<State> state) : state_(std::move(state)) {}

  void operator()(Response response) const;
  /// Whether the connection has been cut, so that nobody waits for the answer.
  bool is_abandoned() const;

 private:
  std::shared_ptr<State> state_;
};

/// Takes one request on each connection.
class HttpServer {
 public:
  static constexpr std::size_t kMostConnections = 512;
  static constexpr std::size_t kMostHeaderBytes = 16 * 1024;
  static constexpr std::size_t kUsualMostBodyBytes = 16 * 1024;

  /// It runs in the loop, so it must be quick.
  using Handler = std::function<void(const Request&, const Responder&)>;

  /// Listens at once; port 0 picks a free one. Throws std::runtime_error if it cannot.
  HttpServer(const PortContext& context, const std::string& address, int port, Handler handler,
             std::size_t most_body_bytes = kUsualMostBodyBytes);
  ~HttpServer();

  int port() const;
  /// Whether every request that has come is answered.
  bool drained() const;

 private:
  struct Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace hamlet::web
