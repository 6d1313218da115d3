#pragma once

#include <functional>
#include <string>

#include "hamlet/server/session/session.h"

namespace asio {
class io_context;
}

namespace hamlet {

/// What a gateway needs of the server. All but `post` belong to the server's one thread.
class Hub {
 public:
  virtual ~Hub() = default;

  virtual asio::io_context& io() = 0;
  virtual Session& session() = 0;
  virtual bool ended() const = 0;
  /// Something has changed that may let the clock move, or the server finish closing.
  virtual void wake() = 0;
  /// Runs the work on the server's thread, later.
  virtual void post(std::function<void()> work) = 0;
};

/// A way in: a listening port and its connections.
class Gateway {
 public:
  virtual ~Gateway() = default;

  virtual int port() const = 0;
  /// Stops listening, and starts to close every connection that is still open.
  virtual void close() = 0;
  /// Whether all connections are gone.
  virtual bool drained() const = 0;
};

}  // namespace hamlet
