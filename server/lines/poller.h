#pragma once

#include <functional>

#include <boost/asio/posix/stream_descriptor.hpp>

#include "base/asio.h"

namespace hamlet {

/// Tells, within Asio's loop, what has changed for each of many sockets. Asio's own reads cost two
/// system calls for each answer, since after every one it tries again before it waits.
class Poller {
 public:
  /// Each is reported once, when it happens, and may be out of date by then.
  struct Events {
    bool input = false;
    bool has_boundary = false;  ///< Reads stop short of it: the input's end, or urgent data.
    bool room = false;
  };
  using Handler = std::function<void(int socket, Events events)>;

  /// Throws std::system_error.
  Poller(asio::io_context& io, Handler handler);

  /// Until the socket is closed. False if the kernel has no room for it.
  bool add(int socket);
  void remove(int socket);

 private:
  void await_events();
  void dispatch_events();

  asio::posix::stream_descriptor epoll_;
  Handler handler_;
};

}  // namespace hamlet
