#include "server/grpc/agent.h"

#include <unordered_map>
#include <utility>

#include "proto/protobuf_batches.h"
#include "proto/protocol_error.h"
#include "server/admission/send_queue.h"
#include "server/grpc/limits.h"
#include "server/grpc/stream.h"

namespace hamlet {

/// A session's agents on gRPC, and what they share so that memory and work are reused.
struct GrpcAgents final : Gateway {
  explicit GrpcAgents(SessionRunner& owner) : runner(owner) {}

  void send_batches() override { batches.flush(); }
  void close() override { all.clear(); }
  bool drained() const override { return true; }

  SessionRunner& runner;
  v1::AgentMessage in;
  std::string out;
  protobuf::BatchEncoder encoder;
  SendQueue<GrpcAgent> batches;
  std::unordered_map<GrpcAgent*, std::shared_ptr<GrpcAgent>> all;
};

LoopRef<GrpcAgent> GrpcAgent::start(const SessionHandle& session, LoopRef<GrpcStream> stream,
                                    const std::string& peer,
                                    std::shared_ptr<grpc::ByteBuffer> received) {
  const auto agent = std::make_shared<GrpcAgent>(std::move(stream), std::move(received));
  session.call([agent, peer](SessionRunner& runner) {
    agent->is_over_ = runner.ended();
    if (agent->is_over_) return agent->write(slice_of(Farewell{"the session is over"}));
    agent->agents_ = &runner.gateway<GrpcAgents>();
    agent->agents_->all.emplace(agent.get(), agent);
    agent->connection_.emplace(runner, *agent, peer + " by gRPC");
  });
  return {session.loop, agent};
}

GrpcAgent::~GrpcAgent() {
  stream_.call([](GrpcStream& stream) { stream.end(); });
}

void GrpcAgent::receive() {
  if (is_over_) return;
  SessionRunner& runner = agents_->runner;
  if (!budget_.begin_turn(runner.session().tick())) {
    if (const auto error = budget_.slowdown_notice()) send(*error);
    backoff_ = runner.loop().after(CpuBudget::kBackoff, [this] { receive(); });
    return;
  }
  const bool was_awaited = connection_->awaited();
  deliver();
  budget_.end_turn();
  // After a backoff a timer brings us here, and the queue may not go idle afterwards.
  const bool may_wait = was_awaited && !connection_->awaited() && !backoff_;
  stream_.call([may_wait](GrpcStream& stream) { stream.read_next(may_wait); });
}

void GrpcAgent::deliver() {
  constexpr std::size_t kMostBytesReused = 64 * 1024;
  const bool is_large = received_->Length() > kMostBytesReused;
  v1::AgentMessage& in = agents_->in;
  try {
    if (!grpc::SerializationTraits<v1::AgentMessage>::Deserialize(received_.get(), &in).ok()) {
      throw ProtocolError(error_code::kSyntax, "not an AgentMessage, or its text is not UTF-8");
    }
    if (in.has_reply()) truncate_reply(*in.mutable_reply());
    AgentMessage message = protobuf::get(in);
    connection_->receive(message);
  } catch (const ProtocolError& fault) {
    send(fault.error());
  }
  if (is_large) v1::AgentMessage().Swap(&in);
}

void GrpcAgent::hang_up(std::string_view how) {
  if (agents_ == nullptr) return;
  connection_->hang_up(how);
  agents_->all.erase(this);
}

void GrpcAgent::flush() {
  if (!batch_) return;
  stream_.call([batch = std::move(*batch_)](GrpcStream& stream) { stream.send(batch); });
  batch_.reset();
}

void GrpcAgent::write(const grpc::Slice& message) {
  flush();
  stream_.call([message](GrpcStream& stream) { stream.send(message); });
}

void GrpcAgent::send(const Welcome& welcome) {
  presence_ = agents_->runner.handle().status->enter();
  stream_.call([](GrpcStream& stream) { stream.admit(); });
  write(slice_of(welcome));
}

void GrpcAgent::send(Batch& batch) {
  agents_->out.clear();
  agents_->encoder.encode(batch, agents_->out);
  batch_.emplace(agents_->out);
  agents_->batches.add(*this);
}

void GrpcAgent::close(const Farewell& farewell) {
  is_over_ = true;
  connection_->forget();
  write(slice_of(farewell));
  stream_.call([](GrpcStream& stream) { stream.end(); });
}

}  // namespace hamlet
