#include <array>
#include <mutex>
#include <utility>

#include <boost/asio/ssl.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/core.h>
#include <poll.h>

#include "client/net/line_connection.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

using ErrorCode = boost::system::error_code;

/// Neither Beast nor OpenSSL may be used by two threads at once, yet Client::leave() sends while
/// another thread waits for a batch. So every use holds a lock, which a read frees while it waits.
class SharedSocket : public asio::ip::tcp::socket {
 public:
  using asio::ip::tcp::socket::socket;

  std::mutex in_use;
  /// Reads fail after this.
  std::optional<std::chrono::steady_clock::time_point> deadline;

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, ErrorCode& error) {
    if (!await_input()) {
      error = asio::error::timed_out;
      return 0;
    }
    return asio::ip::tcp::socket::read_some(buffers, error);
  }

 private:
  bool await_input() {
    using std::chrono::milliseconds;
    pollfd readable{native_handle(), POLLIN, 0};
    int ready = 0;
    in_use.unlock();
    do {
      const auto left =
          deadline ? std::max(milliseconds(0), std::chrono::ceil<milliseconds>(
                                                   *deadline - std::chrono::steady_clock::now()))
                   : milliseconds(-1);
      ready = ::poll(&readable, 1, static_cast<int>(left.count()));
    } while (ready < 0 && errno == EINTR);
    in_use.lock();
    return ready != 0;
  }
};

/// A socket with or without TLS. One type serves for both, so that Beast's templates are compiled
/// once.
class MaybeTlsStream {
 public:
  using executor_type = SharedSocket::executor_type;  // NOLINT(readability-identifier-naming)

  explicit MaybeTlsStream(SharedSocket& socket) : socket_(socket) {}

  /// False if the handshake fails. Throws InputError.
  bool start_tls(const std::string& host, const std::string& ca_file) {
    asio::ssl::context context(asio::ssl::context::tls_client);
    ErrorCode error;
    if (ca_file.empty()) {
      context.set_default_verify_paths();
    } else if (context.add_certificate_authority(asio::buffer(read_ca_file(ca_file)), error)) {
      throw InputError(printable(ca_file) + " holds no certificate");
    }
    tls_.emplace(socket_, context);
    tls_->set_verify_mode(asio::ssl::verify_peer);
    SSL* const ssl = tls_->native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) != 1) {
      if (SSL_set1_host(ssl, host.c_str()) != 1) return false;
      SSL_set_tlsext_host_name(ssl, host.c_str());
    }
    return !tls_->handshake(asio::ssl::stream_base::client, error);
  }

  bool distrusts_server() { return SSL_get_verify_result(tls_->native_handle()) != X509_V_OK; }

  /// What the server said first. Beast keeps nothing of a handshake that fails.
  const std::string& opening() const { return opening_; }

  executor_type get_executor() { return socket_.get_executor(); }

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, ErrorCode& error) {
    const std::size_t size =
        tls_ ? tls_->read_some(buffers, error) : socket_.read_some(buffers, error);
    if (opening_.empty()) {
      opening_.resize(size);
      asio::buffer_copy(asio::buffer(opening_), buffers);
    }
    return size;
  }

  /// Never fails, or Beast would refuse to read a farewell that has already come.
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
    const std::size_t size =
        tls_ ? tls_->write_some(buffers, error) : socket_.write_some(buffers, error);
    const ErrorCode failure = std::exchange(error, {});
    return failure && failure != asio::error::interrupted ? asio::buffer_size(buffers) : size;
  }

  // Beast asks that these be declared, and never calls them.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers);

  /// Beast calls this after the closing handshake. The socket closes with its owner.
  friend void teardown(boost::beast::role_type, MaybeTlsStream&, ErrorCode& error) { error = {}; }

 private:
  SharedSocket& socket_;
  std::optional<asio::ssl::stream<SharedSocket&>> tls_;
  std::string opening_;
};

/// For a server that answers the handshake with that HTTP status.
ConnectionError declined(const Url& url, std::int64_t status) {
  if (status == 403) {
    return cannot_connect(url, "it takes no agent from here (HTTP 403)",
                          "a proxy forbids it, or the server needs a --token",
                          ConnectionError::Cause::kRefused);
  }
  if (status == 404) {
    return cannot_connect(url, fmt::format("no live session is at {} (HTTP 404)", url.path),
                          "the path ends in /agent, or on a host in /sessions/ID/agent",
                          ConnectionError::Cause::kRefused);
  }
  if (status == 502) {
    return cannot_connect(url, "nothing listens behind the proxy (HTTP 502)",
                          "start the server, or check the port that the proxy passes to",
                          ConnectionError::Cause::kNobodyListens);
  }
  return cannot_connect(url, fmt::format("it answers HTTP {}, and opens no WebSocket", status),
                        "check the path, that an HTTPS port has wss://, and that a proxy passes "
                        "Upgrade on");
}

class WebSocketConnection final : public LineConnection {
 public:
  WebSocketConnection(const Url& url, const std::string& ca_file) {
    open_socket(url, io_, socket_);
    socket_.deadline = std::chrono::steady_clock::now() + kGreetingTimeout;
    shake_hands(url, ca_file);
    expect_greeting(url, read());
    socket_.deadline.reset();
  }

  void cancel() override { ::shutdown(socket_.native_handle(), SHUT_RDWR); }

 private:
  void shake_hands(const Url& url, const std::string& ca_file) {
    const std::scoped_lock lock(socket_.in_use);
    if (url.tls && !wire_.start_tls(url.host, ca_file)) {
      if (!wire_.distrusts_server()) check_greeting(url, probe(url, "GET / HTTP/1.0\r\n\r\n"));
      throw tls_failed(url);
    }
    stream_.read_message_max(0);  // A big map is past the default. Lines have their own limit.
    stream_.auto_fragment(false);
    ErrorCode error;
    stream_.handshake(url.authority(), url.path, error);
    if (!error) return;
    const std::string& opening = wire_.opening();
    if (const auto words = split(opening, ' '); opening.starts_with("HTTP/") && words.size() > 1) {
      throw declined(url, parse_integer(words[1]).value_or(0));
    }
    check_greeting(url, opening);
    throw cannot_connect(url, opening.empty() ? "it does not answer" : "it does not speak HTTP");
  }

  void write(std::string_view bytes) override {
    const std::scoped_lock lock(socket_.in_use);
    ErrorCode ignored;
    stream_.write(asio::buffer(bytes), ignored);
  }

  std::string_view read() override {
    const std::scoped_lock lock(socket_.in_use);
    ErrorCode error;
    std::size_t size = 0;
    while (size == 0 && !error) size = stream_.read_some(asio::buffer(input_), error);
    return {input_.data(), size};
  }

  asio::io_context io_{1};
  SharedSocket socket_{io_};
  MaybeTlsStream wire_{socket_};
  boost::beast::websocket::stream<MaybeTlsStream&, /*deflateSupported=*/false> stream_{wire_};
  std::array<char, 16 * 1024> input_{};
};

}  // namespace

std::unique_ptr<Connection> connect_by_websocket(const Url& url, const std::string& ca_file) {
  return std::make_unique<WebSocketConnection>(url, ca_file);
}

}  // namespace hamlet
