#include "server/http/http_server.h"

#include <algorithm>
#include <atomic>
#include <sstream>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/file.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/core.h>

#include "base/log.h"
#include "hamlet/proto/text.h"

namespace hamlet::web {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using namespace std::chrono_literals;

constexpr auto kTimeToAsk = 10s;
constexpr auto kLongestStall = 30s;
constexpr auto kTimeToClose = 2s;
constexpr std::size_t kChunkBytes = 64 * 1024;

class HttpConnection;

struct HttpServerState {
  PortContext context;
  HttpServer::Handler handler;
  std::size_t most_body_bytes;
  /// A request takes no time to send, so the oldest connection can always be evicted.
  Admission admission{context, HttpServer::kMostConnections, 0s};
  std::unordered_map<HttpConnection*, std::shared_ptr<HttpConnection>> open;
};

Request request_of(const http::request<http::string_body>& from, std::string peer) {
  constexpr std::string_view kScheme = "Bearer ";
  const auto header = [&](const char* name) { return std::string(from[name]); };
  const std::string target(from.target());
  const std::size_t mark = std::min(target.find('?'), target.size());
  const std::string credentials = header("Authorization");
  const bool is_bearer = equals_any_case(credentials.substr(0, kScheme.size()), kScheme);
  Request request{
      .method = from.method() == http::verb::head ? "GET" : std::string(from.method_string()),
      .path = target.substr(0, mark),
      .body = from.body(),
      .peer = std::move(peer),
      .host = header("Host"),
      .origin = header("Origin"),
      .token = is_bearer ? credentials.substr(kScheme.size()) : "",
      .is_forwarded = from.count("X-Forwarded-For") + from.count("Forwarded") > 0,
      .is_https = equals_any_case(header("X-Forwarded-Proto"), "https"),
      .prefix = header("X-Forwarded-Prefix")};
  while (request.prefix.ends_with('/')) request.prefix.pop_back();
  const std::string query = target.substr(std::min(mark + 1, target.size()));
  for (const std::string_view pair : split(query, '&')) {
    const std::size_t equals = pair.find('=');
    if (equals != pair.npos) request.query.emplace(pair.substr(0, equals), pair.substr(equals + 1));
  }
  if (equals_any_case(header("Upgrade"), "websocket")) {
    request.websocket = {header("Sec-WebSocket-Key"), header("Sec-WebSocket-Version")};
  }
  return request;
}

std::string head_of(const Response& response, std::uint64_t length, bool is_shared) {
  http::response<http::empty_body> head;
  head.result(static_cast<unsigned>(response.status));
  head.keep_alive(false);
  head.content_length(length);
  head.set("Content-Type", std::string(response.type));
  head.set("Cache-Control", response.is_immutable ? "max-age=31536000, immutable" : "no-store");
  head.set("X-Content-Type-Options", "nosniff");
  head.set("Cross-Origin-Resource-Policy", "same-origin");
  head.set("Content-Security-Policy",
           "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
           "frame-ancestors 'self'");
  if (!response.location.empty()) head.set("Location", response.location);
  if (is_shared) {
    head.set("Access-Control-Allow-Origin", "*");
    head.set("Access-Control-Allow-Headers", "Authorization, Content-Type");
    head.set("Access-Control-Allow-Methods", "GET, POST, DELETE");
  }
  std::ostringstream text;
  text << head.base();
  return text.str();
}

Response refusal_of(beast::error_code error, const std::string& peer, std::size_t most_body_bytes) {
  if (error == http::error::body_limit || error == http::error::buffer_overflow) {
    return {fmt::format("the limit for a request's body is {} bytes", most_body_bytes), kText, 413};
  }
  if (error == http::error::header_limit) {
    return {fmt::format("the limit for a request's address and headers is {} bytes",
                        HttpServer::kMostHeaderBytes),
            kText, 431};
  }
  log::warning("refused {}: that is the web port, and it sent no HTTP request", peer);
  return {"this is the web port, and that is no HTTP request that it can read", kText, 400};
}

/// Until it closes, it may be evicted for a newer connection.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(HttpServerState& server, Caller& caller)
      : server_(server),
        socket_(server.context.loop.io(), asio::ip::tcp::v4(), caller.socket.release()),
        peer_(caller.peer) {}

  bool owes_answer() const { return owes_answer_; }

  void start() {
    set_timeout(kTimeToAsk);
    parser_.header_limit(HttpServer::kMostHeaderBytes);
    parser_.body_limit(server_.most_body_bytes);
    // Read with its header, a body that has come already would escape the limit.
    http::async_read_header(socket_, input_, parser_, then(&HttpConnection::read_body));
  }

  void ask_handler();

  void answer(Response response) {
    if (response.take_over) {
      Caller caller{Descriptor(socket_.release()), peer_, beast::buffers_to_string(input_.data())};
      close();
      return response.take_over(std::move(caller));
    }
    if (!response.file.empty()) {
      beast::error_code error;
      file_.open(response.file.c_str(), beast::file_mode::scan, error);
      if (!error) file_bytes_ = file_.size(error);
      if (error) response = {"cannot read the file: " + error.message(), kText, 404};
    }
    // Another site's page is let in only by a token, so it may read what that gets it.
    const bool is_shared =
        !request_.origin.empty() && (!request_.token.empty() || request_.method == "OPTIONS");
    output_ = head_of(response, response.body.size() + file_bytes_, is_shared);
    if (parser_.is_done() && parser_.get().method() == http::verb::head) {
      file_bytes_ = 0;
    } else {
      output_ += response.body;
    }
    write({}, 0);
  }

 private:
  using Step = void (HttpConnection::*)(beast::error_code, std::size_t);

  /// The next step, unless the connection is closed by then.
  std::function<void(beast::error_code, std::size_t)> then(Step step) {
    return [self = shared_from_this(), step](beast::error_code error, std::size_t size) {
      if (self->socket_.is_open()) (*self.*step)(error, size);
    };
  }

  void set_timeout(std::chrono::milliseconds time) {
    admission_slot_ = server_.admission.begin(peer_, [this](const Error&) { close(); }, time);
  }

  void read_body(beast::error_code error, std::size_t size) {
    if (error || parser_.is_done()) return on_request(error, size);
    http::async_read(socket_, input_, parser_, then(&HttpConnection::on_request));
  }

  void on_request(beast::error_code error, std::size_t /*size*/) {
    const bool is_unreadable = error.category() == make_error_code(http::error()).category();
    if (error == http::error::end_of_stream || (error && !is_unreadable)) return close();
    if (error) return answer(refusal_of(error, peer_, server_.most_body_bytes));
    request_ = request_of(parser_.get(), peer_);
    owes_answer_ = true;
    admission_slot_ = server_.admission.enter(peer_, [this](const Error&) { close(); });
    if (request_.method == "OPTIONS") return answer({});
    ask_handler();
  }

  void write(beast::error_code error, std::size_t written) {
    sent_ += written;
    if (!error && sent_ == output_.size() && file_bytes_ > 0) {
      output_.resize(std::min<std::uint64_t>(file_bytes_, kChunkBytes));
      output_.resize(file_.read(output_.data(), output_.size(), error));
      file_bytes_ -= output_.size();
      sent_ = 0;
    }
    if (error) return close();
    if (sent_ < output_.size()) {
      set_timeout(kLongestStall);
      return socket_.async_write_some(asio::buffer(output_) + sent_, then(&HttpConnection::write));
    }
    owes_answer_ = false;
    set_timeout(kTimeToClose);
    ::shutdown(socket_.native_handle(), SHUT_WR);
    output_ = std::string(4096, '\0');
    discard_input({}, 0);
  }

  /// Closing with unread input would reset the connection, and could cost the peer its answer.
  void discard_input(beast::error_code error, std::size_t /*size*/) {
    if (error) return close();
    socket_.async_read_some(asio::buffer(output_), then(&HttpConnection::discard_input));
  }

  void close() {
    const auto alive = shared_from_this();
    beast::error_code ignored;
    std::ignore = socket_.close(ignored);
    *is_closed_ = true;
    admission_slot_.reset();
    server_.open.erase(this);
  }

  HttpServerState& server_;
  asio::ip::tcp::socket socket_;
  std::string peer_;
  Handshake admission_slot_;
  std::shared_ptr<std::atomic<bool>> is_closed_ = std::make_shared<std::atomic<bool>>();
  /// Limited, since the parser's limits leave out a chunk's extensions and the trailer.
  beast::flat_buffer input_{HttpServer::kMostHeaderBytes + server_.most_body_bytes};
  http::request_parser<http::string_body> parser_;
  Request request_;
  int times_asked_ = 0;
  bool owes_answer_ = false;
  std::string output_;
  std::size_t sent_ = 0;
  beast::file file_;
  std::uint64_t file_bytes_ = 0;
};

}  // namespace

struct Responder::State {
  State(LoopRef<HttpConnection> asker, std::shared_ptr<std::atomic<bool>> cut)
      : connection(std::move(asker)), is_closed(std::move(cut)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (!is_used) later([](HttpConnection& asker) { asker.ask_handler(); });
  }

  void later(const std::function<void(HttpConnection&)>& work) const {
    connection.loop->post([asker = connection, cut = is_closed, work] {
      if (!*cut) asker.call(work);
    });
  }

  LoopRef<HttpConnection> connection;
  std::shared_ptr<std::atomic<bool>> is_closed;
  std::atomic<bool> is_used = false;
};

void HttpConnection::ask_handler() {
  if (++times_asked_ > 2) return answer({"the session has ended", kText, 503});
  const LoopRef<HttpConnection> self{server_.context.loop.handle(), weak_from_this()};
  server_.handler(request_, Responder(std::make_shared<Responder::State>(self, is_closed_)));
}

void Responder::operator()(Response response) const {
  if (state_->is_used.exchange(true)) return;
  state_->later([held = std::make_shared<Response>(std::move(response))](HttpConnection& asker) {
    asker.answer(std::move(*held));
  });
}

bool Responder::is_abandoned() const { return *state_->is_closed; }

struct HttpServer::Listener {
  void adopt(Caller caller) {
    if (const auto refusal = server.admission.refusal_if_full(caller.peer, server.open.size())) {
      return refuse(caller, *refusal, /*speaks_http=*/true);
    }
    const auto connection = std::make_shared<HttpConnection>(server, caller);
    server.open.emplace(connection.get(), connection);
    connection->start();
  }

  HttpServerState server;
  std::shared_ptr<Acceptor> acceptor;
};

HttpServer::HttpServer(const PortContext& context, const std::string& address, int port,
                       Handler handler, std::size_t most_body_bytes)
    // With metrics of its own, since a session's count only its agents' ports.
    : listener_(
          new Listener{{{context.loop, context.access}, std::move(handler), most_body_bytes}}) {
  listener_->acceptor = listen_on(context, address, port, "the viewer",
                                  std::bind_front(&Listener::adopt, listener_.get()));
}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return listener_->acceptor->port(); }

bool HttpServer::drained() const {
  return std::ranges::none_of(listener_->server.open,
                              [](const auto& entry) { return entry.second->owes_answer(); });
}

}  // namespace hamlet::web
