#pragma once

#include "hamlet/proto/session.h"

namespace hamlet {

/// The connection to one agent, on any transport. Its methods must not block or call
/// `Session::leave()`, but `send` may submit the agent's reply before it returns.
class Link {
 public:
  virtual ~Link() = default;

  virtual void send(const Welcome& welcome) = 0;
  /// The link may change the batch.
  virtual void send(Batch& batch) = 0;
  virtual void send(const Error& error) = 0;
  /// If so, it reads only a batch's speech and events, and the session may leave out a batch that
  /// has none. The world's last batch is always whole.
  virtual bool wants_only_news() const { return false; }
  /// The session's last call on the link.
  virtual void close(const Farewell& farewell) = 0;
};

}  // namespace hamlet
