#include "server/admission/acceptor.h"

#include <tuple>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <fcntl.h>

#include "base/keep_alive.h"
#include "base/log.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/gamebots/server_lines.h"

namespace hamlet {
namespace {

using asio::ip::tcp;
using SystemError = boost::system::error_code;

std::string in_url(const asio::ip::address& address) {
  return address.is_v6() ? '[' + address.to_string() + ']' : address.to_string();
}

Caller take_socket(tcp::socket socket) {
  SystemError ignored;
  std::ignore = socket.set_option(tcp::no_delay(true), ignored);
  std::ignore = socket.non_blocking(true, ignored);
  const tcp::endpoint end = socket.remote_endpoint(ignored);
  return {Descriptor(socket.release()), fmt::format("{}:{}", in_url(end.address()), end.port())};
}

class PortAcceptor final : public Acceptor, public std::enable_shared_from_this<PortAcceptor> {
 public:
  PortAcceptor(PortContext context, const tcp::endpoint& endpoint, Handler handler)
      : context_(std::move(context)),
        acceptor_(context_.loop.io(), endpoint),
        port_(acceptor_.local_endpoint().port()),
        handler_(std::move(handler)) {}

  int port() const override { return port_; }

  void accept() {
    acceptor_.async_accept([this, alive = weak_from_this()](SystemError error, tcp::socket socket) {
      if (alive.expired()) return;
      if (error) return accept_later(error);
      retry_.reset();
      Caller caller = take_socket(std::move(socket));
      if (!context_.access.is_this_machine(caller.peer)) keep_alive(caller.socket.get());
      handler_(std::move(caller));
      accept();
    });
  }

 private:
  /// Out of descriptors, accepting again at once would spin.
  void accept_later(SystemError error) {
    if (!retry_) {
      log::warning("port {} cannot take a connection for now: {}", port_, error.message());
    }
    retry_ = context_.loop.after(std::chrono::milliseconds(200), [this] { accept(); });
  }

  PortContext context_;
  tcp::acceptor acceptor_;
  int port_;
  Timer retry_;
  Handler handler_;
};

class ChannelAcceptor final : public Acceptor,
                              public std::enable_shared_from_this<ChannelAcceptor> {
 public:
  ChannelAcceptor(EventLoop& loop, int channel, Handler handler)
      : channel_(loop.io(), ::fcntl(channel, F_DUPFD_CLOEXEC, 0)), handler_(std::move(handler)) {
    channel_.non_blocking(true);
  }

  int port() const override { return 0; }

  void receive() {
    channel_.async_wait(channel_.wait_read, [this, alive = weak_from_this()](SystemError error) {
      if (error || alive.expired()) return;
      errno = 0;
      while (Descriptor socket = DescriptorChannel::receive(channel_.native_handle())) {
        handler_(take_socket({channel_.get_executor(), tcp::v4(), socket.release()}));
        errno = 0;
      }
      if (errno == EAGAIN) receive();
    });
  }

 private:
  asio::posix::stream_descriptor channel_;
  Handler handler_;
};

}  // namespace

std::shared_ptr<Acceptor> listen_on(const PortContext& context, const std::string& address,
                                    int port, std::string_view purpose, Acceptor::Handler handler) {
  try {
    const tcp::endpoint endpoint(asio::ip::make_address(address), static_cast<std::uint16_t>(port));
    const auto acceptor = std::make_shared<PortAcceptor>(context, endpoint, std::move(handler));
    acceptor->accept();
    return acceptor;
  } catch (const boost::system::system_error& error) {
    const bool in_use = error.code() == asio::error::address_in_use;
    throw std::runtime_error(fmt::format(
        "cannot listen for {} on {} port {}: {}", purpose, address, port,
        in_use ? "the port is in use; choose another with --port, or a free one with --port 0"
               : error.code().message()));
  }
}

std::shared_ptr<Acceptor> receive_from(EventLoop& loop, int channel, Acceptor::Handler handler) {
  const auto acceptor = std::make_shared<ChannelAcceptor>(loop, channel, std::move(handler));
  acceptor->receive();
  return acceptor;
}

void refuse(const Caller& caller, const Error& refusal, bool speaks_http) {
  std::string line;
  if (speaks_http) {
    line = fmt::format("HTTP/1.1 503 Service Unavailable\r\nContent-Length: {}\r\n\r\n{}",
                       refusal.text.size(), refusal.text);
  } else {
    gamebots::encode(refusal, line);
  }
  ::send(caller.socket.get(), line.data(), line.size(), MSG_NOSIGNAL);
}

Opening opening_of(std::string_view bytes) {
  if (bytes.starts_with('\x16')) return Opening::kTls;
  if (bytes.starts_with("PRI ")) return Opening::kGrpc;
  return bytes.starts_with("GET /") || bytes.starts_with("POST /") ? Opening::kHttp
                                                                   : Opening::kText;
}

Error wrong_port(const std::string& peer, const std::string& why) {
  log::warning("refused {}: {}", peer, why);
  return {error_code::kWrongPort, why};
}

std::string numeric_address(const std::string& host) {
  SystemError error;
  const auto address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  if (!error) return address.to_string();
  asio::io_context io;
  const auto found = tcp::resolver(io).resolve(host, "0", error);
  if (error || host.empty()) {
    throw InputError("cannot listen on " + quote(host) + ": no such address");
  }
  return found.begin()->endpoint().address().to_string();
}

std::string local_host(const std::string& listen) {
  const auto address = asio::ip::make_address(numeric_address(listen));
  if (address.is_unspecified()) return address.is_v4() ? "127.0.0.1" : "[::1]";
  return in_url(address);
}

}  // namespace hamlet
