#include "server/grpc/gateway.h"

#include <climits>
#include <unordered_map>
#include <utility>

#include <absl/synchronization/mutex.h>
#include <fmt/core.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include "server/grpc/control_calls.h"
#include "server/grpc/health.h"
#include "server/grpc/limits.h"
#include "server/grpc/listener.h"
#include "server/grpc/pump.h"
#include "server/grpc/stream.h"

namespace hamlet {
namespace {

using GrpcAcceptor = std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor>;

GrpcAcceptor add_grpc_acceptor(grpc::ServerBuilder& builder,
                               const std::shared_ptr<grpc::ServerCredentials>& credentials) {
  return builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, credentials);
}

std::shared_ptr<grpc::ServerCredentials> tls_credentials(const AccessOptions& options) {
  const TlsIdentity identity = read_tls_identity(options);
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({identity.key, identity.certificate});
  return grpc::SslServerCredentials(tls);
}

/// A client that a debugger has stopped cannot answer a ping, so the server sends none; the
/// kernel's keep-alive finds the dead. Clients may ping as often as they like.
void leave_pings_to_clients(grpc::ServerBuilder& builder) {
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, INT_MAX);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
}

/// Debian's Abseil searches for lock cycles at every lock, and nobody reads channelz's counts.
void skip_diagnostics(grpc::ServerBuilder& builder) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
}

class GrpcPort final : public GrpcGateway {
 public:
  GrpcPort(const PortContext& context, const std::string& address, int port, std::size_t most,
           SessionFinder find_session, SessionRunner* only)
      : only_(only),
        state_{context, std::move(find_session), only != nullptr,
               [this](GrpcStream* gone) { forget(gone); }},
        connections_(context, most),
        admission_(context, most),
        acceptor_(listen_for_grpc(context, address, port, connections_,
                                  std::bind_front(&GrpcPort::admit, this))),
        port_(acceptor_->port()) {
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    plain_ = add_grpc_acceptor(builder, grpc::InsecureServerCredentials());
    if (const AccessOptions& access = context.access.options(); !access.tls_certificate.empty()) {
      secure_ = add_grpc_acceptor(builder, tls_credentials(access));
    }
    leave_pings_to_clients(builder);
    skip_diagnostics(builder);
    limit_grpc(builder, most, context.access.options().handshake_timeout);
    builder.RegisterService(&service_);
    builder.RegisterService(&health_);
    control_.register_with(builder);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    pump_.emplace(
        context.loop.handle(), *queue_, [this] { return awaits_streams_alone(); },
        [this] { resume_reading(); });
    if (!server_) {
      throw std::runtime_error(fmt::format("cannot listen for gRPC on {} port {}", address, port));
    }
    await_call();
  }

  ~GrpcPort() override {
    health_.close();
    pump_->discard();
    server_->Shutdown(std::chrono::system_clock::now());
  }

  int port() const override { return port_; }
  bool drained() const override { return streams_.empty() && control_.drained(); }

  void send_batches() override { resume_reading(); }

  void close() override {
    acceptor_.reset();
    health_.close();
    for (const auto& [key, stream] : streams_) stream->end();
  }

 private:
  void admit(int socket, bool tls) {
    // Newer versions of gRPC refuse a call that names no listener, though they make no use of it.
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters call{
        .listener_fd = socket, .fd = socket};
    (tls ? secure_ : plain_)->HandleNewConnection(&call);
  }

  void resume_reading() {
    for (GrpcStream* const stream : state_.answered) stream->resume_reading();
    state_.answered.clear();
  }

  bool awaits_streams_alone() const {
    if (only_ == nullptr) return false;
    const Session& session = only_->session();
    return !session.answered() && session.connected() <= std::ssize(streams_);
  }

  /// A stream says that it is gone from inside one of its own calls, so it is erased later.
  void forget(GrpcStream* gone) {
    state_.context.loop.post([this, gone] {
      std::erase(state_.answered, gone);
      streams_.erase(gone);
    });
  }

  void await_call() {
    awaited_ = std::make_shared<GrpcStream>(state_);
    awaited_->await_call(service_, *queue_, on_call_);
  }

  void on_call(bool ok) {
    if (!ok) return;
    GrpcStream* const stream = awaited_.get();
    const auto refusal = acceptor_ ? admission_.refusal_if_full(stream->peer(), streams_.size())
                                   : Error(error_code::kNoSession, "the server is stopping");
    streams_.emplace(stream, std::move(awaited_));
    stream->start(connections_, admission_);
    if (refusal) stream->end_with(*refusal);
    await_call();
  }

  SessionRunner* only_;
  GrpcGatewayState state_;
  GrpcConnections connections_;
  Admission admission_;
  std::shared_ptr<Acceptor> acceptor_;
  int port_;
  GrpcAcceptor plain_;
  GrpcAcceptor secure_;
  PlayService service_;
  HealthService health_;
  GrpcControlServices control_{state_.context.loop.handle(), connections_, state_.find_session};
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::shared_ptr<GrpcStream> awaited_;
  std::unordered_map<GrpcStream*, std::shared_ptr<GrpcStream>> streams_;
  Completion on_call_ = [this](bool ok) { on_call(ok); };
  std::optional<GrpcPump> pump_;
};

}  // namespace

std::unique_ptr<GrpcGateway> open_grpc_gateway(const PortContext& context,
                                               const std::string& address, int port,
                                               std::size_t most, SessionFinder find_session,
                                               SessionRunner* only) {
  return std::make_unique<GrpcPort>(context, address, port, most, std::move(find_session), only);
}

}  // namespace hamlet
