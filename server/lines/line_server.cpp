#include "server/lines/line_server.h"

#include <cerrno>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "proto/gamebots/line.h"
#include "proto/gamebots/server_lines.h"
#include "proto/limits.h"
#include "proto/protocol_error.h"
#include "server/admission/cpu_budget.h"
#include "server/admission/send_queue.h"
#include "server/lines/poller.h"
#include "server/lines/spare_buffers.h"

namespace hamlet {
namespace {

using namespace std::chrono_literals;

/// Closing a socket with unread input resets it, and the peer may lose our last lines. So it is
/// read until the peer closes too, or for this long.
constexpr auto kLinger = 2s;
constexpr std::size_t kReadBytes = std::size_t{16} * 1024;

class Connection;

/// What one loop's connections share.
struct LineServerState {
  PortContext context;
  SessionRunner* runner;  ///< Null before they have a session.
  std::function<void(int socket)> on_gone;
  SendQueue<Connection> batches;
  SpareBuffers inputs;
  SpareBuffers outputs;
};

class Connection final : public LineSocket, public std::enable_shared_from_this<Connection> {
 public:
  Connection(LineServerState& server, LinePort& port, Caller& caller)
      : server_(server),
        port_(port),
        socket_(std::move(caller.socket)),
        peer_(std::move(caller.peer)),
        input_(std::move(caller.received)) {}

  void start(const LineOpening& opening) {
    own_seat_ = opening.own_seat;
    handshake_ = port_.admission.begin(peer_, [this](const Error& overdue) {
      const auto alive = shared_from_this();
      protocol_->on_error(overdue);
      close();
      if (overdue.code == error_code::kFull) destroy();
    });
    protocol_ = opening.protocol(*this);
    if (opening.websocket) {
      websocket_ = std::make_unique<WebSocketCodec>(*opening.websocket, output_);
    }
    if (!opening.greeting.empty()) gamebots::write_word(opening.greeting, out());
    flush();
    has_spoken_ = websocket_ || !input_.empty();
    if (has_spoken_) take_input(input_);
  }

  void take(Poller::Events events) {
    has_input_ = has_input_ || events.input;
    has_boundary_ = has_boundary_ || events.has_boundary;
    if (events.room && std::exchange(awaits_room_, false) && !broken_) write();
    if (!has_turn_coming_) read();
  }

  const std::string& peer() const override { return peer_; }
  std::string own_seat() const override { return own_seat_; }
  std::size_t unsent() const override { return output_.size() - std::min(sent_, output_.size()); }

  void admit() override {
    handshake_.reset();
    if (server_.runner == nullptr) return;
    presence_ = server_.runner->handle().status->enter();
    server_.runner->wake();
  }

  std::string& out() override {
    std::string& buffer = websocket_ ? message_ : output_;
    server_.outputs.lend(buffer);
    return buffer;
  }

  void flush() override {
    if (websocket_) frame_message();
    greatest_message_ = std::max(greatest_message_, output_.size() - flushed_);
    if (broken_ || half_closed_) {
      output_.clear();
    } else if (output_.size() - sent_ > kMostUnsentBytes + greatest_message_) {
      ++server_.context.metrics->dropped;
      drop_soon("was dropped: it does not read what it is sent");
    } else if (!awaits_room_) {
      write();
    }
    flushed_ = output_.size();
    share_.set_unsent(unsent());
  }

  void flush_batch() override { server_.batches.add(*this); }

  void close() override {
    if (linger_ || !is_open()) return;
    handshake_.reset();
    linger_ = loop().after(kLinger, [this] { shared_from_this()->destroy(); });
    if (websocket_) {
      frame_message();
      websocket_->close();
    }
    flush();
  }

  Caller hand_over() override {
    hung_up_ = true;
    const int socket = socket_.get();
    Caller caller{std::move(socket_), peer_, std::string(lines_.unread())};
    forget(socket);
    return caller;
  }

 private:
  bool is_open() const { return static_cast<bool>(socket_); }
  EventLoop& loop() const { return server_.context.loop; }

  void frame_message() {
    if (message_.empty()) return;
    server_.outputs.lend(output_);
    websocket_->encode(message_);
    message_.clear();
    server_.outputs.take_back(message_);
  }

  void read() {
    has_turn_coming_ = false;
    if (!has_input_ || input_ended_ || !is_open()) return;
    server_.inputs.lend(input_);
    input_.resize(kReadBytes);
    const ssize_t size = ::recv(socket_.get(), input_.data(), input_.size(), 0);
    const bool failed = size < 0 && errno != EAGAIN;
    // Unless it stopped at a boundary, a read that does not fill the buffer has taken all there is.
    has_input_ = size == std::ssize(input_) || (size > 0 && has_boundary_);
    if (size <= 0) {
      server_.inputs.take_back(input_);
      if (size == 0) on_end_of_input();
      if (failed) drop("lost its connection");
      return;
    }
    const std::string_view bytes(input_.data(), static_cast<std::size_t>(size));
    if (!std::exchange(has_spoken_, true)) check_opening(bytes);
    take_input(bytes);
  }

  void take_input(std::string_view bytes) {
    if (websocket_) {
      undecoded_ = bytes;
    } else {
      lines_.feed(bytes);
    }
    take_turn();
  }

  /// Nothing more is read until the lines at hand are dealt with.
  void take_turn() {
    if (!is_open()) return;
    has_turn_coming_ = true;
    const Tick tick = server_.runner != nullptr ? server_.runner->session().tick() : 0;
    if (!budget_.begin_turn(tick)) return back_off();
    if (!undecoded_.empty()) decode();
    const bool finished = deliver();
    budget_.end_turn();
    if (!finished) return loop().post([self = shared_from_this()] { self->take_turn(); });
    server_.inputs.take_back(input_);
    if (websocket_) finish_decoded();
    if (!linger_ && is_open() && protocol_->expects_more()) acknowledge_now();
    has_turn_coming_ = has_input_;
    if (has_input_) loop().post([self = shared_from_this()] { self->read(); });
  }

  void decode() {
    server_.outputs.lend(decoded_);
    websocket_->decode(std::exchange(undecoded_, {}), decoded_);
    lines_.feed(decoded_);
    if (output_.size() > flushed_) flush();  // It has answered a ping or a close.
  }

  void finish_decoded() {
    decoded_.clear();
    server_.outputs.take_back(decoded_);
    if (websocket_->is_open() || linger_) return;
    hang_up("closed its connection");
    close();
  }

  void back_off() {
    if (broken_) return;
    if (const auto error = budget_.slowdown_notice(); error && !linger_)
      protocol_->on_slowed(*error);
    backoff_ = loop().after(CpuBudget::kBackoff, [this] { shared_from_this()->take_turn(); });
  }

  /// A web page could otherwise slip lines to a port of this machine in the body of a request.
  void check_opening(std::string_view bytes) {
    const Opening opening = opening_of(bytes);
    if (opening == Opening::kText) return;
    gamebots::encode(wrong_port(peer_, fmt::format("that is a text port; use the server's {} port",
                                                   opening == Opening::kHttp ? "web" : "gRPC")),
                     out());
    close();
  }

  void on_end_of_input() {
    lines_.feed(websocket_ ? "" : "\n");  // The last line may lack its ending.
    deliver();
    input_ended_ = true;
    hang_up("closed its connection");
    close();
    if (half_closed_) destroy();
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
      if (budget_.is_turn_over()) return false;
    }
    return true;
  }

  /// A client on default socket options holds its next small write until this one is
  /// acknowledged, which the kernel would otherwise put off for 40 ms.
  void acknowledge_now() {
    const int on = 1;
    ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
  }

  void write() {
    while (sent_ < output_.size()) {
      const ssize_t size =
          ::send(socket_.get(), &output_[sent_], output_.size() - sent_, MSG_NOSIGNAL);
      if (size < 0) return errno == EAGAIN ? await_room() : drop_soon("lost its connection");
      sent_ += static_cast<std::size_t>(size);
    }
    output_.clear();
    server_.outputs.take_back(output_);
    share_.set_unsent(0);
    sent_ = flushed_ = 0;
    if (!linger_) return;
    half_closed_ = true;
    ::shutdown(socket_.get(), SHUT_WR);
    if (input_ended_) loop().post([self = shared_from_this()] { self->destroy(); });
  }

  void await_room() {
    if (sent_ > output_.size() / 2) output_.erase(0, std::exchange(sent_, 0));
    flushed_ = output_.size();
    awaits_room_ = true;
  }

  /// For errors met inside a call from the protocol, which must not be called back.
  void drop_soon(std::string_view how) {
    broken_ = true;
    output_ = {};
    sent_ = flushed_ = 0;
    loop().post([self = shared_from_this(), how] { self->drop(how); });
  }

  void drop(std::string_view how) {
    hang_up(how);
    destroy();
  }

  void hang_up(std::string_view how) {
    if (!std::exchange(hung_up_, true)) protocol_->on_hang_up(how);
  }

  void destroy() {
    if (!is_open()) return;
    hang_up("was disconnected");
    const Descriptor socket = std::move(socket_);
    forget(socket.get());
  }

  void forget(int socket) {
    broken_ = true;
    handshake_.reset();
    presence_.reset();
    --port_.open;
    server_.on_gone(socket);
  }

  LineServerState& server_;
  LinePort& port_;
  Descriptor socket_;
  std::string peer_;
  std::string own_seat_;
  MetricsShare share_{server_.context.metrics};
  std::unique_ptr<LineProtocol> protocol_;
  Handshake handshake_;
  Presence presence_;
  Timer linger_;  ///< Set once it is closing.
  Timer backoff_;

  std::unique_ptr<WebSocketCodec> websocket_;
  std::string_view undecoded_;
  std::string decoded_;
  std::string message_;

  std::string input_;
  gamebots::LineSplitter lines_{limits::kLineBytes};
  CpuBudget budget_;
  bool has_input_ = false;
  bool has_boundary_ = false;
  bool has_turn_coming_ = false;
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

}  // namespace

class LineServer::Connections {
 public:
  Connections(const PortContext& context, SessionRunner* runner)
      : server{context, runner, [this](int socket) { forget(socket); }},
        poller(context.loop.io(),
               [this](int socket, Poller::Events events) { tell(socket, events); }) {}

  LineServerState server;
  std::unordered_map<int, std::shared_ptr<Connection>> by_socket;
  Poller poller;

 private:
  void tell(int socket, Poller::Events events) {
    const auto found = by_socket.find(socket);
    if (found == by_socket.end()) return;
    // Copied, because the call may destroy this connection.
    const std::shared_ptr<Connection> connection = found->second;
    connection->take(events);
  }

  void forget(int socket) {
    poller.remove(socket);
    by_socket.erase(socket);
  }
};

LineServer::LineServer(SessionRunner& runner, bool are_pages)
    : connections_(std::make_unique<Connections>(
          are_pages ? PortContext{runner.loop(), runner.access()} : runner.context(), &runner)),
      are_pages_(are_pages) {}

LineServer::LineServer(const PortContext& context)
    : connections_(std::make_unique<Connections>(context, nullptr)) {}

LineServer::~LineServer() = default;

void LineServer::adopt(Caller caller, LinePort& port, const LineOpening& opening) {
  const int socket = caller.socket.get();
  const SessionRunner* const runner = connections_->server.runner;
  std::optional<Error> refusal = runner != nullptr && runner->ended() && !are_pages_
                                     ? Error(error_code::kNoSession, "the session is over")
                                     : port.admission.refusal_if_full(caller.peer, port.open);
  if (!refusal && !connections_->poller.add(socket)) {
    refusal.emplace(error_code::kFull, "the server's machine has no room");
  }
  if (refusal) return refuse(caller, *refusal, opening.websocket.has_value());
  ++port.open;
  const auto connection = std::make_shared<Connection>(connections_->server, port, caller);
  connections_->by_socket[socket] = connection;
  connection->start(opening);
}

void LineServer::send_batches() { connections_->server.batches.flush(); }

void LineServer::close() {
  for (const auto& [socket, connection] : connections_->by_socket) connection->close();
}

bool LineServer::drained() const { return connections_->by_socket.empty(); }

}  // namespace hamlet
