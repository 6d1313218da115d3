#include <fmt/core.h>

#include "hamlet/client/net/transports.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {

std::string Url::authority() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return fmt::format("{}:{}", ipv6 ? '[' + host + ']' : host, port);
}

Url parse_url(std::string_view text) {
  const auto fault = [&] {
    return InputError("expected gamebots://HOST:PORT or grpc://HOST:PORT, not " + quote(text));
  };
  std::string_view rest = trim(text);
  const std::size_t scheme_end = rest.find("://");
  const std::string scheme = lower(rest.substr(0, scheme_end));
  if (scheme_end == std::string_view::npos || (scheme != "gamebots" && scheme != "grpc")) {
    throw fault();
  }
  rest.remove_prefix(scheme_end + 3);
  if (rest.ends_with('/')) rest.remove_suffix(1);

  Url url = scheme == "grpc" ? Url{Url::Transport::kGrpc, "", 3003} : Url{.port = 3000};
  if (const std::size_t colon = rest.rfind(':');
      colon != std::string_view::npos && !rest.ends_with(']')) {
    const auto port = parse_integer(rest.substr(colon + 1));
    if (!port || *port < 1 || *port > 65535) throw fault();
    url.port = static_cast<int>(*port);
    rest = rest.substr(0, colon);
  }
  if (rest.starts_with('[') && rest.ends_with(']')) rest = rest.substr(1, rest.size() - 2);
  if (rest.empty() || rest.find_first_of("/@ ") != std::string_view::npos) throw fault();
  url.host = rest;
  return url;
}

ConnectionError cannot_connect(const Url& url, std::string_view cause) {
  return ConnectionError(
      fmt::format("cannot connect to {}: {}. Is a server running there, with that as its {} port? "
                  "'hamlet serve sandbox' starts one",
                  printable(url.authority()), printable(cause),
                  url.transport == Url::Transport::kGrpc ? "gRPC" : "bot"));
}

std::unique_ptr<Connection> connect(const Url& url) {
  return url.transport == Url::Transport::kGrpc ? connect_by_grpc(url) : connect_by_text(url);
}

}  // namespace hamlet
