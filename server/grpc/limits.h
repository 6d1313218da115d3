#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace grpc {
class ServerBuilder;
class ServerContextBase;
}  // namespace grpc

namespace hamlet {

namespace v1 {
class Reply;
}

// Each such call has a thread.
inline constexpr int kMostControlCalls = 64;  ///< To one session.
inline constexpr int kMostControlCallsOfAHost = 1024;

/// Bounds what the library leaves unbounded, and brings its messages into our log.
void limit_grpc(grpc::ServerBuilder& builder, std::size_t most_streams,
                std::chrono::milliseconds handshake_timeout);

/// One message can hold half a million parts. This keeps enough of them to pass a tick's limits,
/// so that the sender is told, and spares the server the rest.
void truncate_reply(v1::Reply& reply);

/// Ends a call at once, even one whose peer reads nothing, with RESOURCE_EXHAUSTED. From any
/// thread.
void cancel_call(grpc::ServerContextBase& context, const std::string& why);

}  // namespace hamlet
