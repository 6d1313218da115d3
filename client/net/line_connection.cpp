#include "client/net/line_connection.h"

#include <tuple>

#include <boost/asio/connect.hpp>

#include "base/keep_alive.h"
#include "proto/protocol_error.h"

namespace hamlet {

void open_socket(const Url& url, asio::io_context& io, asio::ip::tcp::socket& socket) {
  using asio::ip::tcp;
  boost::system::error_code error;
  const auto ends = tcp::resolver(io).resolve(url.host, std::to_string(url.port), error);
  if (error) throw cannot_connect(url, "no such host is known");
  error = asio::error::timed_out;
  asio::async_connect(socket, ends,
                      [&](boost::system::error_code result, auto&&) { error = result; });
  io.run_for(kGreetingTimeout);
  if (error == asio::error::connection_refused) {
    throw cannot_connect(url, "nothing listens there",
                         "start a server with 'hamlet serve sandbox', or check the port and the "
                         "server's --listen",
                         ConnectionError::Cause::kNobodyListens);
  }
  if (error) throw cannot_connect(url, error.message());
  std::ignore = socket.set_option(tcp::no_delay(true), error);
  keep_alive(socket.native_handle());
  // Connecting left it non-blocking, which would cost two more system calls for each batch.
  socket.native_non_blocking(false);
}

void LineConnection::send(const AgentMessage& message) {
  output_.clear();
  gamebots::encode(message, output_);
  if (!output_.empty()) write(output_);
}

std::optional<ServerMessage> LineConnection::receive() {
  try {
    while (true) {
      while (const auto text = lines_.next()) {
        line_.parse(*text);
        if (auto message = decoder_.decode(line_)) return message;
      }
      const std::string_view bytes = read();
      if (bytes.empty()) return std::nullopt;
      lines_.feed(bytes);
    }
  } catch (const ProtocolError& error) {
    throw cannot_read(error);
  }
}

void LineConnection::expect_greeting(const Url& url, std::string_view bytes) {
  if (bytes.starts_with("HELLO_BOT")) return lines_.feed(bytes);
  check_greeting(url, bytes);
  throw cannot_connect(url, bytes.empty() ? "it does not answer" : "it does not say HELLO_BOT");
}

}  // namespace hamlet
