#pragma once

#include <chrono>

#include "hamlet/client/connection.h"

namespace hamlet {

/// How long a server may take to accept a connection and greet it.
inline constexpr std::chrono::seconds kGreetingTimeout{10};

std::unique_ptr<Connection> connect_by_text(const Url& url);
std::unique_ptr<Connection> connect_by_grpc(const Url& url);

ConnectionError cannot_connect(const Url& url, std::string_view cause);

}  // namespace hamlet
