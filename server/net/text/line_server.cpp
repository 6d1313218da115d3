#include "hamlet/server/net/text/line_server.h"

#include <unordered_map>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <fmt/core.h>
#include <netinet/tcp.h>

#include "hamlet/proto/gamebots/line.h"
#include "hamlet/proto/gamebots/server_lines.h"
#include "hamlet/proto/limits.h"
#include "hamlet/proto/protocol_error.h"
#include "hamlet/server/net/acceptor.h"
#include "hamlet/server/net/guard/allowance.h"
#include "hamlet/server/net/metrics.h"
#include "hamlet/server/net/send_queue.h"

namespace hamlet {
namespace {

using asio::ip::tcp;
using namespace std::chrono_literals;

/// Closing a socket with unread input resets it, and the peer may lose our last lines. So it is
/// read until the peer closes too, or for this long.
constexpr auto kLinger = 2s;
constexpr std::size_t kFirstReadBytes = 1024;
constexpr std::size_t kMostReadBytes = 16 * 1024;

class Connection final : public LineSocket, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Hub& hub, SendQueue<Connection>& batches, tcp::socket socket,
             std::function<void(Connection*)> on_gone)
      : hub_(hub),
        batches_(batches),
        socket_(std::move(socket)),
        peer_(describe(socket_)),
        on_gone_(std::move(on_gone)),
        input_(kFirstReadBytes, '\0') {}

  void start(const ProtocolFactory& factory, WaitingRoom& room) {
    handshake_.start(hub_, room, peer_, [this](const Error& overdue) {
      const auto alive = shared_from_this();
      gamebots::encode(overdue, output_);
      close();
      if (overdue.code == error_code::kFull) vanish();
    });
    protocol_ = factory(*this);
    read();
  }

  const std::string& peer() const override { return peer_; }
  void admit() override { handshake_.stop(); }
  std::string& out() override { return output_; }

  void flush() override {
    greatest_message_ = std::max(greatest_message_, output_.size() - flushed_);
    if (broken_ || half_closed_) {
      output_.clear();
    } else if (output_.size() - sent_ > kMostUnsentBytes + greatest_message_) {
      ++hub_.metrics().dropped;
      drop_soon("was dropped: it does not read what it is sent");
    } else if (!awaits_room_) {
      write();
    }
    flushed_ = output_.size();
    share_.set_unsent(output_.size() - std::min(sent_, output_.size()));
  }

  void flush_batch() override { batches_.add(*this); }

  void close() override {
    if (linger_ || !socket_.is_open()) return;
    handshake_.stop();
    linger_ = std::make_unique<asio::steady_timer>(hub_.io(), kLinger);
    linger_->async_wait([self = shared_from_this()](asio::error_code) { self->vanish(); });
    flush();
  }

 private:
  void read() {
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](asio::error_code error, std::size_t size) {
                              self->on_read(error, size);
                            });
  }

  void on_read(asio::error_code error, std::size_t size) {
    if (error == asio::error::eof) return on_end_of_input();
    if (error) return drop("lost its connection");
    if (!std::exchange(has_spoken_, true)) check_opening({input_.data(), size});
    lines_.feed({input_.data(), size});
    filled_input_ = size == input_.size();
    take_turn();
  }

  /// Nothing more is read until the lines at hand are dealt with.
  void take_turn() {
    if (!allowance_.begin_turn(hub_.session().tick())) return rest();
    const bool finished = deliver();
    allowance_.end_turn();
    if (!finished) return hub_.post([self = shared_from_this()] { self->take_turn(); });
    if (filled_input_ && input_.size() < kMostReadBytes) input_.resize(2 * input_.size());
    if (!linger_ && protocol_->expects_more()) acknowledge_now();
    read();
  }

  void rest() {
    if (broken_) return;
    if (const auto error = allowance_.complaint(); error && !linger_) protocol_->on_error(*error);
    const auto timer = std::make_shared<asio::steady_timer>(hub_.io(), Allowance::kRest);
    timer->async_wait([self = shared_from_this(), timer](asio::error_code) { self->take_turn(); });
  }

  /// A web page could otherwise slip lines to a port of this machine in the body of a request.
  void check_opening(std::string_view bytes) {
    const Opening opening = opening_of(bytes);
    if (opening == Opening::kText) return;
    output_ += turn_away(peer_, fmt::format("that is a text port; use the server's {} port",
                                            opening == Opening::kHttp ? "web" : "gRPC"));
    close();
  }

  void on_end_of_input() {
    lines_.feed("\n");  // The last line may lack its ending.
    deliver();
    input_ended_ = true;
    hang_up("closed its connection");
    close();
    if (half_closed_) vanish();
  }

  /// False if its turn ended first.
  bool deliver() {
    while (!linger_ && !broken_) {
      try {
        const auto line = lines_.next();
        if (!line) break;
        protocol_->on_line(*line);
      } catch (const ProtocolError& fault) {
        protocol_->on_error(fault.error());
      }
      if (allowance_.is_turn_over()) return false;
    }
    return true;
  }

  /// A client on default socket options holds its next small write until this one is
  /// acknowledged, which the kernel would otherwise put off for 40 ms.
  void acknowledge_now() {
#ifdef TCP_QUICKACK
    const int on = 1;
    ::setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
#endif
  }

  void write() {
    asio::error_code error;
    while (sent_ < output_.size() && !error) {
      sent_ += socket_.write_some(asio::buffer(output_) + sent_, error);
    }
    if (error == asio::error::would_block) return await_room();
    if (error) return drop_soon("lost its connection");
    output_.clear();
    share_.set_unsent(0);
    if (output_.capacity() > kMostReadBytes * 4) output_.shrink_to_fit();
    sent_ = flushed_ = 0;
    if (!linger_) return;
    half_closed_ = true;
    socket_.shutdown(tcp::socket::shutdown_send, error);
    if (input_ended_) linger_->cancel();
  }

  void await_room() {
    if (sent_ > output_.size() / 2) output_.erase(0, std::exchange(sent_, 0));
    flushed_ = output_.size();
    awaits_room_ = true;
    socket_.async_wait(tcp::socket::wait_write,
                       [self = shared_from_this()](asio::error_code error) {
                         self->awaits_room_ = false;
                         if (!error && !self->broken_) self->write();
                       });
  }

  /// For faults met inside a call from the protocol, which must not be called back.
  void drop_soon(std::string_view how) {
    broken_ = true;
    output_ = {};
    sent_ = flushed_ = 0;
    hub_.post([self = shared_from_this(), how] { self->drop(how); });
  }

  void drop(std::string_view how) {
    hang_up(how);
    vanish();
  }

  void hang_up(std::string_view how) {
    if (!std::exchange(hung_up_, true)) protocol_->on_hang_up(how);
  }

  void vanish() {
    if (!socket_.is_open()) return;
    hang_up("was disconnected");
    broken_ = true;
    asio::error_code ignored;
    socket_.close(ignored);
    handshake_.stop();
    if (linger_) linger_->cancel();
    on_gone_(this);
  }

  Hub& hub_;
  SendQueue<Connection>& batches_;
  tcp::socket socket_;
  std::string peer_;
  std::function<void(Connection*)> on_gone_;
  MetricsShare share_{hub_.metrics()};
  std::unique_ptr<LineProtocol> protocol_;
  HandshakeTimer handshake_;
  std::unique_ptr<asio::steady_timer> linger_;  ///< Set once it is closing.

  std::string input_;
  gamebots::LineSplitter lines_{limits::kLineBytes};
  Allowance allowance_;
  bool filled_input_ = false;
  bool has_spoken_ = false;
  bool input_ended_ = false;
  bool hung_up_ = false;

  std::string output_;
  std::size_t sent_ = 0;
  std::size_t flushed_ = 0;
  std::size_t greatest_message_ = 0;
  bool awaits_room_ = false;
  bool half_closed_ = false;
  bool broken_ = false;
};

class LineServer final : public Gateway {
 public:
  LineServer(Hub& hub, const std::string& address, int port, std::string_view purpose,
             ProtocolFactory factory, std::size_t most)
      : hub_(hub),
        most_(most),
        factory_(std::move(factory)),
        acceptor_(hub, address, port, purpose,
                  [this](tcp::socket socket) { admit(std::move(socket)); }) {}

  int port() const override { return acceptor_.port(); }
  bool drained() const override { return connections_.empty(); }
  void send_batches() override { batches_.flush(); }

  void close() override {
    acceptor_.close();
    for (const auto& [key, connection] : connections_) connection->close();
  }

 private:
  void admit(tcp::socket socket) {
    if (const auto refusal =
            refusal_if_full(hub_, waiting_, describe(socket), connections_.size(), most_)) {
      return tell_in_passing(socket, *refusal);
    }
    const auto connection =
        std::make_shared<Connection>(hub_, batches_, std::move(socket), [this](Connection* gone) {
          connections_.erase(gone);
          hub_.wake();
        });
    connections_.emplace(connection.get(), connection);
    connection->start(factory_, waiting_);
  }

  Hub& hub_;
  std::size_t most_;
  ProtocolFactory factory_;
  WaitingRoom waiting_;
  Acceptor acceptor_;
  SendQueue<Connection> batches_;
  std::unordered_map<Connection*, std::shared_ptr<Connection>> connections_;
};

}  // namespace

std::unique_ptr<Gateway> listen_for_lines(Hub& hub, const std::string& address, int port,
                                          std::string_view purpose, ProtocolFactory factory,
                                          std::size_t most) {
  return std::make_unique<LineServer>(hub, address, port, purpose, std::move(factory), most);
}

}  // namespace hamlet
