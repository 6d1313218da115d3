#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace hamlet::web {

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  std::string body;
  std::string peer;  ///< Its address.
  std::string host;
  std::string origin;
  std::string token;  ///< From `Authorization: Bearer`.
  /// Whether the connection has been cut, so that nobody waits for the answer.
  std::function<bool()> is_abandoned;
};

inline constexpr std::string_view kText = "text/plain; charset=utf-8";
inline constexpr std::string_view kHtml = "text/html; charset=utf-8";
inline constexpr std::string_view kJson = "application/json";

struct Response {
  /// False once the reader is gone, or has taken nothing for a long time.
  using Write = std::function<bool(std::string_view)>;

  std::string body;
  std::string_view type = kText;
  int status = 200;
  /// In place of a body: writes for as long as it likes, on the connection's thread.
  std::function<void(const Write&)> stream;
};

/// Serves each connection on a thread of its own, so that a slow one holds up nothing else. When
/// it is full, an old connection makes way for the new one, unless it is a stream.
class HttpServer {
 public:
  static constexpr std::size_t kMostConnections = 512;
  static constexpr std::size_t kMostBodyBytes = 16 * 1024;

  using Handler = std::function<Response(const Request&)>;

  /// Listens at once; port 0 picks a free one. Throws std::runtime_error if it cannot.
  HttpServer(const std::string& address, int port, Handler handler);
  /// Cuts every connection, and waits for its handler to return.
  ~HttpServer();

  int port() const;

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace hamlet::web
