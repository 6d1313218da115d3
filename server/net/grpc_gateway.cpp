#include <climits>
#include <deque>
#include <thread>
#include <unordered_map>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <fmt/core.h>
#include <grpc/health/v1/health.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include "hamlet/proto/limits.h"
#include "hamlet/proto/protobuf.h"
#include "hamlet/proto/protocol_error.h"
#include "hamlet/server/log.h"
#include "hamlet/server/net/control/grpc_services.h"
#include "hamlet/server/net/gateways.h"
#include "hamlet/server/net/grpc_doorway.h"
#include "hamlet/server/net/line_server.h"
#include "hamlet/server/net/metrics.h"
#include "hamlet/server/net/usher.h"
#include "hamlet/v1/session.grpc.pb.h"

namespace hamlet {
namespace {

/// Raw, because a typed stream ends without a word on a message that it cannot parse.
using Service = v1::World::WithRawMethod_Play<v1::World::Service>;

/// The tag of an operation on the completion queue. It runs on the server's thread.
using Completion = std::function<void(bool ok)>;

/// Messages that all streams share, so that their memory is reused.
struct Scratch {
  v1::AgentMessage in;
  v1::ServerMessage out;
};

/// One call of Play.
class Stream final : public Link {
 public:
  Stream(Hub& hub, Scratch& scratch, std::function<void(Stream*)> on_gone)
      : hub_(hub), scratch_(scratch), on_gone_(std::move(on_gone)) {}

  void await_call(Service& service, grpc::ServerCompletionQueue& queue, Completion& on_call) {
    service.RequestPlay(&context_, &stream_, &queue, &queue, &on_call);
  }

  void start() {
    usher_.emplace(hub_, *this, context_.peer() + " by gRPC");
    share_.emplace(hub_.metrics());
    const auto timeout = hub_.access().options().handshake_timeout;
    handshake_ = std::make_shared<asio::steady_timer>(hub_.io(), timeout);
    handshake_->async_wait([this, timeout, running = std::weak_ptr(handshake_)](asio::error_code) {
      if (running.expired()) return;
      ++hub_.metrics().dropped;
      enqueue(handshake_overdue(timeout));
      end();
    });
    read();
  }

  void send(const Welcome& welcome) override {
    handshake_.reset();
    enqueue(welcome);
  }

  void send(Batch& batch) override { enqueue(batch); }
  void send(const Error& error) override { enqueue(error); }

  void close(const Farewell& farewell) override {
    usher_->forget();
    enqueue(farewell);
    end();
  }

  /// Sends what is waiting, then ends the call.
  void end() {
    ending_ = true;
    write_next();
  }

 private:
  void read() {
    reading_ = true;
    stream_.Read(&received_, &on_read_);
  }

  void on_read(bool ok) {
    reading_ = false;
    if (!ok) {
      usher_->hang_up("closed its stream");
      end();
    } else if (!ending_) {
      deliver();
      if (!ending_) read();
    }
    vanish_if_idle();
  }

  void deliver() {
    try {
      if (!grpc::SerializationTraits<v1::AgentMessage>::Deserialize(&received_, &scratch_.in)
               .ok()) {
        throw ProtocolError(error_code::kSyntax, "not an AgentMessage, or its text is not UTF-8");
      }
      AgentMessage message = protobuf::get(scratch_.in);
      usher_->receive(message);
    } catch (const ProtocolError& fault) {
      enqueue(fault.error());
    }
  }

  template <class Message>
  void enqueue(const Message& message) {
    if (ending_) return;
    scratch_.out.Clear();
    protobuf::put(message, scratch_.out);
    bool owned = false;
    grpc::SerializationTraits<v1::ServerMessage>::Serialize(scratch_.out, &unsent_.emplace_back(),
                                                            &owned);
    const std::size_t bytes = unsent_.back().Length();
    unsent_bytes_ += bytes;
    greatest_message_ = std::max(greatest_message_, bytes);
    if (unsent_bytes_ > LineSocket::kMostUnsentBytes + greatest_message_) {
      // The read that is under way then fails, and that hangs up.
      context_.TryCancel();
      ++hub_.metrics().dropped;
      give_up();
    }
    write_next();
  }

  void give_up() {
    ending_ = true;
    unsent_.clear();
    unsent_bytes_ = 0;
  }

  void write_next() {
    share_->set_unsent(unsent_bytes_);
    if (writing_ || finished_ || (unsent_.empty() && !ending_)) return;
    writing_ = true;
    if (unsent_.empty()) {
      finished_ = true;
      return stream_.Finish(grpc::Status::OK, &on_written_);
    }
    unsent_bytes_ -= unsent_.front().Length();
    sending_.Swap(&unsent_.front());
    unsent_.pop_front();
    stream_.Write(sending_, &on_written_);
  }

  void on_written(bool ok) {
    writing_ = false;
    if (!ok) give_up();
    write_next();
    vanish_if_idle();
  }

  void vanish_if_idle() {
    if (!finished_ || reading_ || writing_) return;
    usher_->hang_up("lost its connection");
    on_gone_(this);
  }

  Hub& hub_;
  Scratch& scratch_;
  std::function<void(Stream*)> on_gone_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&context_};
  std::optional<Usher> usher_;
  std::optional<MetricsShare> share_;
  std::shared_ptr<asio::steady_timer> handshake_;  ///< Runs until it has joined.

  grpc::ByteBuffer received_;
  Completion on_read_ = [this](bool ok) { on_read(ok); };
  bool reading_ = false;

  std::deque<grpc::ByteBuffer> unsent_;
  std::size_t unsent_bytes_ = 0;
  std::size_t greatest_message_ = 0;
  grpc::ByteBuffer sending_;
  Completion on_written_ = [this](bool ok) { on_written(ok); };
  bool writing_ = false;
  bool ending_ = false;
  bool finished_ = false;
};

using Inlet = std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor>;

Inlet add_inlet(grpc::ServerBuilder& builder,
                const std::shared_ptr<grpc::ServerCredentials>& credentials) {
  return builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, credentials);
}

std::shared_ptr<grpc::ServerCredentials> tls_credentials(const AccessOptions& options) {
  const TlsIdentity identity = read_tls_identity(options);
  gpr_set_log_function([](gpr_log_func_args* entry) { log::warning("gRPC: {}", entry->message); });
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

class GrpcGateway final : public Gateway {
 public:
  GrpcGateway(Hub& hub, const std::string& address, int port)
      : hub_(hub),
        doorway_(
            open_grpc_doorway(hub, address, port, std::bind_front(&GrpcGateway::admit, this))) {
    grpc::EnableDefaultHealthCheckService(true);
    // gRPC's own health service has no descriptors, without which reflection cannot offer it.
    grpc::health::v1::HealthCheckRequest::descriptor();
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    plain_ = add_inlet(builder, grpc::InsecureServerCredentials());
    if (const AccessOptions& access = hub.access().options(); !access.tls_certificate.empty()) {
      secure_ = add_inlet(builder, tls_credentials(access));
    }
    leave_pings_to_clients(builder);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS,
                               static_cast<int>(hub.access().options().handshake_timeout.count()));
    builder.SetMaxReceiveMessageSize(static_cast<int>(limits::kMessageBytes));
    builder.RegisterService(&service_);
    control_.register_with(builder);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    poller_ = std::thread([this] { forward_completions(); });
    if (!server_) {
      stop_polling();
      throw std::runtime_error(fmt::format("cannot listen for gRPC on {} port {}", address, port));
    }
    server_->GetHealthCheckService()->SetServingStatus(v1::World::service_full_name(), true);
    await_call();
  }

  ~GrpcGateway() override {
    server_->Shutdown(std::chrono::system_clock::now());
    stop_polling();
  }

  int port() const override { return doorway_->port(); }
  bool drained() const override { return streams_.empty() && control_.drained(); }

  void close() override {
    doorway_->close();
    server_->GetHealthCheckService()->Shutdown();
    for (const auto& [key, stream] : streams_) stream->end();
  }

 private:
  void admit(int socket, bool tls) {
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters call{.fd = socket};
    (tls ? secure_ : plain_)->HandleNewConnection(&call);
  }

  void forward_completions() {
    void* tag = nullptr;
    bool ok = false;
    while (queue_->Next(&tag, &ok)) hub_.post([tag, ok] { (*static_cast<Completion*>(tag))(ok); });
  }

  void stop_polling() {
    queue_->Shutdown();
    poller_.join();
  }

  void await_call() {
    // A stream says that it is gone from inside one of its own calls, so it is erased later.
    awaited_ = std::make_unique<Stream>(hub_, scratch_, [this](Stream* gone) {
      hub_.post([this, gone] {
        streams_.erase(gone);
        hub_.wake();
      });
    });
    awaited_->await_call(service_, *queue_, on_call_);
  }

  void on_call(bool ok) {
    if (!ok) return;
    Stream* const stream = awaited_.get();
    streams_.emplace(stream, std::move(awaited_));
    stream->start();
    const auto most = static_cast<std::size_t>(hub_.session().spec().seats) + kSpareConnections;
    if (streams_.size() > most) {
      ++hub_.metrics().refused;
      stream->send(port_full(most));
      stream->end();
    }
    if (hub_.ended()) stream->close({"the session is over"});
    await_call();
  }

  Hub& hub_;
  std::unique_ptr<Gateway> doorway_;
  Inlet plain_;
  Inlet secure_;
  Scratch scratch_;
  Service service_;
  ControlServices control_{hub_};
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Stream> awaited_;
  std::unordered_map<Stream*, std::unique_ptr<Stream>> streams_;
  Completion on_call_ = [this](bool ok) { on_call(ok); };
  std::thread poller_;
};

}  // namespace

std::unique_ptr<Gateway> open_grpc_gateway(Hub& hub, const std::string& address, int port) {
  return std::make_unique<GrpcGateway>(hub, address, port);
}

}  // namespace hamlet
