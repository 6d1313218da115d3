#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/files.h"
#include "client/net/transports.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

struct Scheme {
  std::string_view name;
  Url::Transport transport;
  int port;
  bool tls;
};

constexpr std::array<Scheme, 5> kSchemes{{{"gamebots", Url::Transport::kText, 3000, false},
                                          {"grpc", Url::Transport::kGrpc, 3003, false},
                                          {"grpcs", Url::Transport::kGrpc, 3003, true},
                                          {"ws", Url::Transport::kWebSocket, 80, false},
                                          {"wss", Url::Transport::kWebSocket, 443, true}}};

/// False if it is no path for the URL's transport.
bool read_path(std::string_view path, Url& url) {
  if (!std::ranges::all_of(path, [](char c) { return c > ' ' && c <= '~' && c != '#'; })) {
    return false;
  }
  if (url.transport == Url::Transport::kWebSocket) {
    url.path = path.size() > 1 ? path : "/agent";
    return true;
  }
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.starts_with("/sessions/")) path.remove_prefix(std::string_view("/sessions").size());
  if (!path.empty()) url.session = path.substr(1);
  return url.session.find('/') == std::string::npos;
}

}  // namespace

std::string Url::authority() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return fmt::format("{}:{}", ipv6 ? '[' + host + ']' : host, port);
}

Url parse_url(std::string_view text) {
  const auto bad_url = [&] {
    return InputError(
        "expected gamebots://HOST:PORT, grpc://HOST:PORT or ws://HOST:PORT/PATH, not " +
        quote(text));
  };
  std::string_view rest = trim(text);
  const std::size_t scheme_end = rest.find("://");
  const auto scheme = std::ranges::find(kSchemes, lower(rest.substr(0, scheme_end)), &Scheme::name);
  if (scheme_end == std::string_view::npos || scheme == kSchemes.end()) throw bad_url();
  rest.remove_prefix(scheme_end + 3);

  Url url{.transport = scheme->transport, .port = scheme->port, .tls = scheme->tls};
  const std::size_t slash = std::min(rest.find('/'), rest.size());
  if (!read_path(rest.substr(slash), url)) throw bad_url();
  rest = rest.substr(0, slash);
  if (const std::size_t colon = rest.rfind(':');
      colon != std::string_view::npos && !rest.ends_with(']')) {
    const auto port = parse_integer(rest.substr(colon + 1));
    if (!port || *port < 1 || *port > 65535) throw bad_url();
    url.port = static_cast<int>(*port);
    rest = rest.substr(0, colon);
  }
  if (rest.starts_with('[') && rest.ends_with(']')) rest = rest.substr(1, rest.size() - 2);
  if (rest.empty() || rest.find_first_of("@ \r\n") != std::string_view::npos) throw bad_url();
  url.host = rest;
  return url;
}

std::string read_ca_file(const std::string& path) {
  constexpr std::size_t kMostBytes = std::size_t{4} << 20U;
  return read_text_file(path, kMostBytes);
}

ConnectionError cannot_connect(const Url& url, std::string_view cause, std::string_view advice,
                               ConnectionError::Cause kind) {
  if (advice.empty()) {
    advice = "check the host and the port against what the server printed at its start";
  }
  return ConnectionError(
      printable(fmt::format("cannot connect to {}: {}; {}", url.authority(), cause, advice)), kind);
}

ConnectionError tls_failed(const Url& url) {
  return cannot_connect(
      url, "the TLS handshake failed",
      "give the server's certificate with --ca, and use a host name that it lists");
}

ConnectionError cannot_read(const std::exception& error) {
  return ConnectionError(std::string("cannot read what the server sent: ") + error.what());
}

void check_greeting(const Url& url, std::string_view greeting) {
  if (url.transport == Url::Transport::kWebSocket && url.tls && greeting.starts_with("HTTP/")) {
    throw cannot_connect(url, "that port has no TLS", "use ws://, or the port of an HTTPS proxy");
  }
  if (url.transport != Url::Transport::kText && greeting.starts_with("HELLO_BOT")) {
    throw cannot_connect(url, "that is the text port",
                         "use gamebots://" + url.authority() + ", with /ID on a host");
  }
  for (const std::string_view told : {"ERR {Code wrong_port} {Text ", "ERR {Code full} {Text "}) {
    if (!greeting.starts_with(told)) continue;
    const auto parts = split(split(greeting.substr(told.size()), '}')[0], ';');
    throw cannot_connect(url, parts[0], parts.size() > 1 ? trim(parts[1]) : "");
  }
  for (const auto& [start, purpose] :
       {std::pair{"HELLO_CONTROL", "control"}, {"HELLO_OBSERVER", "observer"}, {"HTTP/", "web"}}) {
    if (!greeting.starts_with(start)) continue;
    throw cannot_connect(url, fmt::format("that is the {} port", purpose),
                         "use a URL that the server printed, or that its API gave");
  }
}

std::unique_ptr<Connection> connect(const Url& url, const std::string& ca_file) {
  if (url.transport == Url::Transport::kGrpc) return connect_by_grpc(url, ca_file);
  if (url.transport == Url::Transport::kWebSocket) return connect_by_websocket(url, ca_file);
  return connect_by_text(url);
}

}  // namespace hamlet
