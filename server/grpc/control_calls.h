#pragma once

#include <memory>

#include "server/session/session_runner.h"

namespace grpc {
class ServerBuilder;
}

namespace hamlet {

class GrpcConnections;

/// The Control and Observer services of proto/hamlet/v1/control.proto.
class GrpcControlServices {
 public:
  /// A call names its session in the metadata `session`. `host` is the loop of `connections`.
  GrpcControlServices(std::shared_ptr<LoopHandle> host, const GrpcConnections& connections,
                      SessionFinder find_session);
  /// Only after the gRPC server has shut down.
  ~GrpcControlServices();

  void register_with(grpc::ServerBuilder& builder);
  /// Whether no call is under way.
  bool drained() const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace hamlet
