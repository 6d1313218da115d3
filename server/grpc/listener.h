#pragma once

#include <functional>
#include <memory>
#include <string>

#include "server/admission/acceptor.h"
#include "server/grpc/connections.h"

namespace hamlet {

/// Takes over a connected socket.
using GrpcAdmitter = std::function<void(int socket, bool tls)>;

/// Listens in place of gRPC, and looks at each connection's first bytes. That lets one port take
/// TLS from other machines and plain gRPC from this one, and tell anyone else what is wrong. Throws
/// std::runtime_error if the port cannot be had.
std::shared_ptr<Acceptor> listen_for_grpc(const PortContext& context, const std::string& address,
                                          int port, GrpcConnections& connections,
                                          GrpcAdmitter admit);

struct TlsIdentity {
  std::string certificate;
  std::string key;
};

/// Throws InputError unless the files hold a certificate and its key.
TlsIdentity read_tls_identity(const AccessOptions& options);

}  // namespace hamlet
