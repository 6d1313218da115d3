#include "server/grpc/stream.h"

#include <utility>

#include "proto/protocol_error.h"
#include "server/admission/send_queue.h"
#include "server/grpc/agent.h"
#include "server/grpc/limits.h"

namespace hamlet {

void GrpcStream::await_call(PlayService& service, grpc::ServerCompletionQueue& queue,
                            Completion& on_call) {
  service.RequestPlay(&context_, &stream_, &queue, &queue, &on_call);
}

void GrpcStream::start(const GrpcConnections& connections, Admission& admission) {
  share_.emplace(gateway_.context.metrics);
  account_ = connections.account_of(peer());
  handshake_ = admission.begin(peer(), [this](const Error& overdue) { end_with(overdue); });
  read();
}

void GrpcStream::admit() {
  handshake_.reset();
  account_->admit();
}

void GrpcStream::send(const grpc::Slice& message) {
  if (ending_) return;
  unsent_.push_back(message);
  unsent_bytes_ += message.size();
  greatest_message_ = std::max(greatest_message_, message.size());
  if (unsent_bytes_ > kMostUnsentBytes + greatest_message_) {
    // The read that is under way then fails, and that hangs up.
    cancel_call(context_, "the stream is read too slowly");
    ++gateway_.context.metrics->dropped;
    give_up();
  }
  write_next();
  resume_reading();
}

void GrpcStream::read_next(bool may_wait) {
  // Only with a session in this loop is the queue sure to go idle, which resumes the read.
  read_is_put_off_ = may_wait && gateway_.has_one_session;
  if (read_is_put_off_) {
    gateway_.answered.push_back(this);
  } else if (!ending_) {
    read();
  }
}

void GrpcStream::resume_reading() {
  if (std::exchange(read_is_put_off_, false) && !ending_) read();
}

void GrpcStream::end() {
  constexpr std::chrono::seconds kTimeToEnd{2};
  handshake_.reset();
  if (std::exchange(ending_, true)) return;
  linger_ = gateway_.context.loop.after(
      kTimeToEnd, [this] { cancel_call(context_, "the stream is not read"); });
  write_next();
}

void GrpcStream::end_with(const Error& refusal) {
  send(slice_of(refusal));
  end();
}

void GrpcStream::read() {
  reading_ = true;
  stream_.Read(received_.get(), &on_read_);
}

void GrpcStream::on_read(bool ok) {
  reading_ = false;
  if (!ok) {
    hang_up("closed its stream");
    end();
  } else if (!ending_) {
    account_->credit(received_->Length());
    if (!agent_) start_agent();
    if (agent_) agent_->call([](GrpcAgent& agent) { agent.receive(); });
  }
  release_if_done();
}

std::string GrpcStream::session_named() const {
  constexpr std::size_t kGreatestJoin = 16 * 1024;
  if (gateway_.has_one_session || received_->Length() > kGreatestJoin) return {};
  grpc::ByteBuffer copy = *received_;
  v1::AgentMessage first;
  return grpc::SerializationTraits<v1::AgentMessage>::Deserialize(&copy, &first).ok()
             ? first.join().session()
             : "";
}

void GrpcStream::start_agent() {
  try {
    agent_ =
        GrpcAgent::start(gateway_.find_session(session_named()),
                         {gateway_.context.loop.handle(), weak_from_this()}, peer(), received_);
  } catch (const ProtocolError& refusal) {
    end_with(refusal.error());
  }
}

void GrpcStream::hang_up(std::string_view how) const {
  if (agent_) agent_->call([how](GrpcAgent& agent) { agent.hang_up(how); });
}

void GrpcStream::write_next() {
  share_->set_unsent(unsent_bytes_);
  if (writing_ || finished_ || (unsent_.empty() && !ending_)) return;
  writing_ = true;
  if (unsent_.empty()) {
    finished_ = true;
    return stream_.Finish(grpc::Status::OK, &on_written_);
  }
  const grpc::ByteBuffer message(&unsent_.front(), 1);
  unsent_bytes_ -= unsent_.front().size();
  unsent_.pop_front();
  stream_.Write(message, &on_written_);
}

void GrpcStream::on_written(bool ok) {
  writing_ = false;
  if (!ok) give_up();
  write_next();
  release_if_done();
}

void GrpcStream::give_up() {
  ending_ = true;
  unsent_.clear();
  unsent_bytes_ = 0;
}

void GrpcStream::release_if_done() {
  if (!finished_ || reading_ || writing_) return;
  hang_up("lost its connection");
  gateway_.on_gone(this);
}

}  // namespace hamlet
