#pragma once

#include <chrono>
#include <exception>
#include <optional>

#include "hamlet/client/connection.h"

namespace hamlet {

/// How long a server may take to accept a connection, and then to answer.
inline constexpr std::chrono::seconds kGreetingTimeout{10};

std::unique_ptr<Connection> connect_by_text(const Url& url);
std::unique_ptr<Connection> connect_by_grpc(const Url& url, const std::string& ca_file);
std::unique_ptr<Connection> connect_by_websocket(const Url& url, const std::string& ca_file);

/// The certificates to trust. Throws InputError.
std::string read_ca_file(const std::string& path);

/// What the port answers to those bytes within a second. Throws ConnectionError.
std::string probe(const Url& url, std::string_view opening);

/// Without advice of its own, it says to check the address.
ConnectionError cannot_connect(const Url& url, std::string_view cause, std::string_view advice = {},
                               ConnectionError::Cause kind = ConnectionError::Cause::kOther);
ConnectionError tls_failed(const Url& url);
/// For a message that breaks the protocol. It counts as a drop, on any transport.
ConnectionError cannot_read(const std::exception& error);
/// Throws ConnectionError if a port's greeting shows that it is the wrong one.
void check_greeting(const Url& url, std::string_view greeting);

}  // namespace hamlet
