#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "hamlet/proto/session.h"
#include "server/admission/acceptor.h"

/// Connections that carry lines, over TCP or WebSocket, whatever the lines mean.
namespace hamlet {

/// One connection, as its protocol sees it. No call blocks or calls the protocol back.
class LineSocket {
 public:
  virtual ~LineSocket() = default;

  /// As address.h has it.
  virtual const std::string& peer() const = 0;
  /// The one seat that it may take, or nothing if it may take any.
  virtual std::string own_seat() const = 0;
  /// Until this is called, the handshake timeout is running.
  virtual void admit() = 0;
  /// Append whole lines here, then flush. Ask anew after each flush.
  virtual std::string& out() = 0;
  virtual void flush() = 0;
  /// Flushes along with the others' batches. Only while the session gives those out.
  virtual void flush_batch() = 0;
  /// How many bytes wait for the peer to read them.
  virtual std::size_t unsent() const = 0;
  /// Sends what is waiting, then closes. No more lines come in.
  virtual void close() = 0;
  /// Gives a TCP connection up, for another port to go on with after the present line.
  virtual Caller hand_over() = 0;
};

/// What is spoken on one connection. It lives as long as its socket, which may be longer than its
/// session, so its destructor must not use that.
class LineProtocol {
 public:
  virtual ~LineProtocol() = default;

  /// May throw ProtocolError, which comes back through on_error.
  virtual void on_line(std::string_view line) = 0;
  virtual void on_error(const Error& error) = 0;
  /// The peer is now read more slowly. No line is at fault.
  virtual void on_slowed(const Error& notice) { on_error(notice); }
  /// The peer is gone, or is being dropped. `how` completes "The peer ...". At most once.
  virtual void on_hang_up(std::string_view how) = 0;
  /// Whether the server is waiting for more from this peer.
  virtual bool expects_more() const = 0;
};

using ProtocolFactory = std::function<std::unique_ptr<LineProtocol>(LineSocket&)>;

}  // namespace hamlet
