#pragma once

#include <memory>
#include <optional>
#include <string>

#include <grpcpp/support/byte_buffer.h>

#include "hamlet/v1/session.pb.h"
#include "proto/protobuf.h"
#include "server/admission/cpu_budget.h"
#include "server/session/agent_connection.h"

namespace hamlet {

class GrpcStream;
struct GrpcAgents;

template <class Message>
grpc::Slice slice_of(const Message& message) {
  v1::ServerMessage out;
  protobuf::put(message, out);
  return grpc::Slice(out.SerializeAsString());
}

/// The agent at the other end of a GrpcStream, in its session's loop.
class GrpcAgent final : public Link {
 public:
  /// From the stream's loop. The session owns the agent, and the stream ends when that does.
  static LoopRef<GrpcAgent> start(const SessionHandle& session, LoopRef<GrpcStream> stream,
                                  const std::string& peer,
                                  std::shared_ptr<grpc::ByteBuffer> received);

  GrpcAgent(LoopRef<GrpcStream> stream, std::shared_ptr<grpc::ByteBuffer> received)
      : stream_(std::move(stream)), received_(std::move(received)) {}
  ~GrpcAgent() override;

  /// The stream has read a message.
  void receive();
  /// `how` completes "Ada ...", and must be a literal.
  void hang_up(std::string_view how);
  /// Sends the batch that was held back, if there is one.
  void flush();

  void send(const Welcome& welcome) override;
  void send(Batch& batch) override;
  void send(const Error& error) override { write(slice_of(error)); }
  void close(const Farewell& farewell) override;

 private:
  void deliver();
  void write(const grpc::Slice& message);

  LoopRef<GrpcStream> stream_;
  std::shared_ptr<grpc::ByteBuffer> received_;
  GrpcAgents* agents_ = nullptr;
  std::optional<AgentConnection> connection_;
  Presence presence_;
  CpuBudget budget_;
  Timer backoff_;
  std::optional<grpc::Slice> batch_;
  bool is_over_ = false;
};

}  // namespace hamlet
