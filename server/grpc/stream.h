#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <grpcpp/grpcpp.h>

#include "hamlet/v1/session.grpc.pb.h"
#include "server/grpc/connections.h"
#include "server/grpc/pump.h"
#include "server/session/session_runner.h"

namespace hamlet {

class GrpcAgent;
class GrpcStream;

/// Raw, because a typed stream ends silently on a message that it cannot parse.
using PlayService = v1::World::WithRawMethod_Play<v1::World::Service>;

/// What a port's streams share.
struct GrpcGatewayState {
  PortContext context;
  SessionFinder find_session;
  bool has_one_session = false;
  std::function<void(GrpcStream*)> on_gone;
  /// Those that have answered, and are read again after their next batch or when the queue goes
  /// idle. A read that starts sooner makes gRPC send a packet of its own, to widen the peer's
  /// window.
  std::vector<GrpcStream*> answered;
};

/// One call of Play, in the host's loop. It moves bytes, and its GrpcAgent, in the session's loop,
/// gives them their meaning.
class GrpcStream : public std::enable_shared_from_this<GrpcStream> {
 public:
  explicit GrpcStream(GrpcGatewayState& gateway) : gateway_(gateway) {}

  void await_call(PlayService& service, grpc::ServerCompletionQueue& queue, Completion& on_call);
  std::string peer() const { return context_.peer(); }
  void start(const GrpcConnections& connections, Admission& admission);

  /// Its agent has a seat.
  void admit();
  void send(const grpc::Slice& message);
  /// The last message is dealt with. With `may_wait`, the next is not needed before a batch.
  void read_next(bool may_wait);
  void resume_reading();
  /// Sends what is waiting, then ends the call.
  void end();
  void end_with(const Error& refusal);

 private:
  void read();
  void on_read(bool ok);
  std::string session_named() const;
  void start_agent();
  void hang_up(std::string_view how) const;
  void write_next();
  void on_written(bool ok);
  void give_up();
  void release_if_done();

  GrpcGatewayState& gateway_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&context_};
  std::optional<LoopRef<GrpcAgent>> agent_;
  std::optional<MetricsShare> share_;
  std::shared_ptr<GrpcConnections::Account> account_;
  Handshake handshake_;
  Timer linger_;

  /// The agent's, from the end of a read until it asks for the next.
  std::shared_ptr<grpc::ByteBuffer> received_ = std::make_shared<grpc::ByteBuffer>();
  Completion on_read_ = [this](bool ok) { on_read(ok); };
  bool reading_ = false;
  bool read_is_put_off_ = false;

  std::deque<grpc::Slice> unsent_;
  std::size_t unsent_bytes_ = 0;
  std::size_t greatest_message_ = 0;
  Completion on_written_ = [this](bool ok) { on_written(ok); };
  bool writing_ = false;
  bool ending_ = false;
  bool finished_ = false;
};

}  // namespace hamlet
