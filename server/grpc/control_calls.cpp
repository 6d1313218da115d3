#include "server/grpc/control_calls.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include <fmt/core.h>
#include <grpcpp/grpcpp.h>

#include "base/log.h"
#include "hamlet/v1/control.grpc.pb.h"
#include "proto/protobuf.h"
#include "proto/protocol_error.h"
#include "server/admission/send_queue.h"
#include "server/grpc/connections.h"
#include "server/grpc/limits.h"
#include "server/session/clock.h"
#include "server/session/control_service.h"

// These calls are few, so each has one of gRPC's threads. It hands its work to the session's
// loop, and waits for the answers in a pipe.

namespace hamlet {
namespace {

using grpc::ServerContext;
using grpc::StatusCode;

grpc::Status status_of(const Error& error) {
  if (error.code == error_code::kDenied) return {StatusCode::UNAUTHENTICATED, error.text};
  if (error.code == error_code::kNoSession) return {StatusCode::NOT_FOUND, error.text};
  if (error.code == error_code::kLimit) return {StatusCode::RESOURCE_EXHAUSTED, error.text};
  if (error.code == error_code::kOutOfOrder) return {StatusCode::FAILED_PRECONDITION, error.text};
  return {StatusCode::INVALID_ARGUMENT, error.text};
}

/// Carries one call's answers from the session's loop to the call's own.
template <class Message>
class Pipe {
 public:
  void push(Message message) {
    const std::scoped_lock lock(mutex_);
    if (end_) return;
    if (bytes_ > kMostUnsentBytes) {
      end_.emplace(StatusCode::RESOURCE_EXHAUSTED, "the stream is read too slowly");
      // Its thread may be stuck in a write.
      if (call_ != nullptr) cancel_call(*call_, end_->error_message());
    } else {
      bytes_ += message.ByteSizeLong();
      messages_.push_back(std::move(message));
    }
    changed_.notify_one();
  }

  void end(const grpc::Status& status = grpc::Status::OK) {
    const std::scoped_lock lock(mutex_);
    if (!end_) end_ = status;
    changed_.notify_one();
  }

  /// Hands each message to `write`, until the end or until the call or the session is gone.
  template <class Write>
  grpc::Status drain(ServerContext& context, const LoopHandle& session, Write write) {
    set_call(&context);
    grpc::Status status = forward(context, session, write);
    set_call(nullptr);
    return status;
  }

 private:
  void set_call(ServerContext* call) {
    const std::scoped_lock lock(mutex_);
    call_ = call;
  }

  template <class Write>
  grpc::Status forward(ServerContext& context, const LoopHandle& session, Write write) {
    constexpr auto kCancellationPoll = std::chrono::milliseconds(100);
    while (!context.IsCancelled()) {
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, kCancellationPoll, [&] { return end_ || !messages_.empty(); });
      if (messages_.empty() && end_) return *end_;
      if (messages_.empty() && !session.is_open()) {
        return {StatusCode::FAILED_PRECONDITION, "the session is over"};
      }
      if (messages_.empty()) continue;
      const Message message = std::move(messages_.front());
      messages_.pop_front();
      bytes_ -= message.ByteSizeLong();
      lock.unlock();
      if (!write(message)) break;
    }
    return grpc::Status::CANCELLED;
  }

  std::mutex mutex_;
  ServerContext* call_ = nullptr;
  std::condition_variable changed_;
  std::deque<Message> messages_;
  std::size_t bytes_ = 0;
  std::optional<grpc::Status> end_;
};

void put_clock(const SessionRunner& runner, Tick tick, v1::Clock& to) {
  to.set_tick(tick);
  to.set_paused(runner.paused());
  to.set_speed(runner.speed());
}

void put_agents(const Status& status, google::protobuf::RepeatedPtrField<v1::AgentStatus>& to) {
  for (const AgentStatus& agent : status.agents) {
    v1::AgentStatus& entry = *to.Add();
    protobuf::put(agent.body, *entry.mutable_body());
    entry.set_place(agent.place);
    entry.set_connected(agent.connected);
    entry.set_awaited(agent.awaited);
    entry.set_missed(agent.missed);
  }
}

v1::Clock clock_of(SessionRunner& runner) {
  v1::Clock clock;
  put_clock(runner, runner.session().tick(), clock);
  return clock;
}

class NoticeFeed final : public Watcher, public Pipe<v1::Notice> {
 public:
  explicit NoticeFeed(bool bodies) : bodies_(bodies) {}

  void begin(SessionRunner& runner) {
    runner_ = &runner;
    on_clock_change();
  }

  void on_tick(const Frame& frame) override {
    v1::Notice notice;
    v1::Notice::Happenings& to = *notice.mutable_happenings();
    to.set_tick(frame.tick);
    for (const Utterance& said : frame.results.speech) protobuf::put(said.speech, *to.add_speech());
    protobuf::put_all(frame.results.events, *to.mutable_events());
    if (bodies_) put_agents(runner_->control().status(), *to.mutable_agents());
    push(std::move(notice));
  }

  void on_report(Tick tick, const std::string& agent, const Report& report) override {
    v1::Notice notice;
    notice.mutable_mind()->set_tick(tick);
    notice.mutable_mind()->set_agent(agent);
    protobuf::put(report, *notice.mutable_mind()->mutable_report());
    push(std::move(notice));
  }

  void on_clock_change() override {
    v1::Notice notice;
    *notice.mutable_clock() = clock_of(*runner_);
    push(std::move(notice));
  }

  void on_end(const std::string& reason) override {
    v1::Notice notice;
    notice.mutable_farewell()->set_reason(reason);
    push(std::move(notice));
    end();
  }

 private:
  SessionRunner* runner_ = nullptr;
  bool bodies_;
};

class BatchFeed final : public Watcher, public Pipe<v1::ServerMessage> {
 public:
  explicit BatchFeed(v1::ObserveRequest request) : request_(std::move(request)) {}

  void begin(SessionRunner& runner) {
    runner_ = &runner;
    Welcome welcome = runner.control().welcome_of(request_.agent());
    if (request_.skip_map()) welcome.map = nullptr;
    subject_ = welcome.name;
    send(welcome);
  }

  void on_batch(const Batch& batch) override {
    if (batch.self.name == subject_) send(batch);
  }

  void on_tick(const Frame& /*frame*/) override {
    if (!runner_->control().has_seat(subject_)) on_end(subject_ + " has left");
  }

  void on_end(const std::string& reason) override {
    send(Farewell{reason});
    end();
  }

 private:
  template <class Plain>
  void send(const Plain& plain) {
    v1::ServerMessage message;
    protobuf::put(plain, message);
    push(std::move(message));
  }

  v1::ObserveRequest request_;
  SessionRunner* runner_ = nullptr;
  std::string subject_;
};

std::string metadata_of(const ServerContext& context, const char* key) {
  const auto found = context.client_metadata().find(key);
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

/// Takes calls to their sessions' loops. Work may outlive its call, so it holds copies alone.
class CallDispatcher {
 public:
  using Work = std::function<void(SessionRunner&)>;

  CallDispatcher(std::shared_ptr<LoopHandle> host, const GrpcConnections& connections,
                 SessionFinder find_session)
      : host_(std::move(host)), connections_(connections), find_session_(std::move(find_session)) {}

  bool idle() const { return calls_ == 0; }

  /// `work` is given the session and the pipe, and ends that in its own time.
  template <class Message, class PipeWork>
  grpc::Status ask(ServerContext& context, Message& answer, const PipeWork& work) {
    const auto pipe = std::make_shared<Pipe<Message>>();
    return serve(
        Role::kControl, context, pipe, [pipe, work](SessionRunner& runner) { work(runner, pipe); },
        [](SessionRunner&) {},
        [&](const Message& message) {
          answer = message;
          return true;
        });
  }

  /// The feed's `begin` may throw ProtocolError. After it, the feed follows the session.
  template <class Feed, class Message>
  grpc::Status follow(Role role, ServerContext& context, const std::shared_ptr<Feed>& feed,
                      grpc::ServerWriter<Message>& writer) {
    const auto start = [feed](SessionRunner& runner) {
      if (runner.ended()) throw ProtocolError(error_code::kOutOfOrder, "the session is over");
      feed->begin(runner);
      runner.control().add(*feed);
    };
    return serve(
        role, context, feed, start,
        [feed](SessionRunner& runner) { runner.control().remove(*feed); },
        [&](const Message& message) { return writer.Write(message); });
  }

 private:
  /// Counts the call. Throws ProtocolError.
  SessionHandle admit(Role role, const ServerContext& context) {
    constexpr std::string_view kScheme = "Bearer ";
    constexpr std::size_t kGreatestRequest = 8 * 1024;
    std::string token = metadata_of(context, "authorization");
    if (token.starts_with(kScheme)) token.erase(0, kScheme.size());
    SessionHandle session = find_session_(metadata_of(context, "session"));
    if (const auto denial = session.access->check(role, token, context.peer())) {
      log::warning("refused {} by gRPC: {}", context.peer(), denial->text);
      throw ProtocolError(*denial);
    }
    // Watchers must not be able to keep a controller out.
    const bool only_watches =
        role == Role::kWatch && session.access->check(Role::kControl, token, context.peer());
    const int most = only_watches ? kMostControlCalls / 2 : kMostControlCalls;
    const int own = ++session.status->grpc_calls;
    if (++calls_ > kMostControlCallsOfAHost || own > most) {
      leave(session);
      throw ProtocolError(error_code::kLimit,
                          fmt::format("the limit is {} control and observer calls",
                                      own > most ? most : kMostControlCallsOfAHost));
    }
    host_->post([this, peer = context.peer()] {
      const auto account = connections_.account_of(peer);
      account->admit();
      account->credit(kGreatestRequest);
    });
    return session;
  }

  void leave(const SessionHandle& session) {
    --session.status->grpc_calls;
    --calls_;
  }

  template <class Pipe, class Write>
  grpc::Status serve(Role role, ServerContext& context, const std::shared_ptr<Pipe>& pipe,
                     Work start, Work stop, Write write) {
    SessionHandle session;
    try {
      session = admit(role, context);
    } catch (const ProtocolError& refusal) {
      return status_of(refusal.error());
    }
    const Presence presence = session.status->enter();
    session.call([pipe, start = std::move(start)](SessionRunner& runner) {
      try {
        runner.wake();
        start(runner);
      } catch (const ProtocolError& fault) {
        pipe->end(status_of(fault.error()));
      }
    });
    grpc::Status status = pipe->drain(context, *session.loop, write);
    session.call(std::move(stop));
    leave(session);
    return status;
  }

  std::shared_ptr<LoopHandle> host_;
  const GrpcConnections& connections_;
  SessionFinder find_session_;
  std::atomic<int> calls_ = 0;
};

void answer_with_clock(SessionRunner& runner, Pipe<v1::Clock>& pipe) {
  pipe.push(clock_of(runner));
  pipe.end();
}

class GrpcControl final : public v1::Control::Service {
 public:
  explicit GrpcControl(CallDispatcher& calls) : calls_(calls) {}

  grpc::Status List(ServerContext* context, const v1::ListRequest* /*request*/,
                    v1::Status* answer) override {
    return calls_.ask(*context, *answer, [](SessionRunner& runner, const auto& pipe) {
      const Status status = runner.control().status();
      v1::Status message;
      message.set_world(status.world);
      put_clock(runner, status.tick, *message.mutable_clock());
      put_agents(status, *message.mutable_agents());
      protobuf::put_all(status.items, *message.mutable_items());
      pipe->push(std::move(message));
      pipe->end();
    });
  }

  grpc::Status Pause(ServerContext* context, const v1::PauseRequest* /*request*/,
                     v1::Clock* answer) override {
    return order(*context, *answer, [](ControlService& control) { control.set_paused(true); });
  }

  grpc::Status Resume(ServerContext* context, const v1::ResumeRequest* /*request*/,
                      v1::Clock* answer) override {
    return order(*context, *answer, [](ControlService& control) { control.set_paused(false); });
  }

  grpc::Status Step(ServerContext* context, const v1::StepRequest* request,
                    v1::Clock* answer) override {
    const std::int64_t ticks = request->ticks() == 0 ? 1 : request->ticks();
    return calls_.ask(*context, *answer, [ticks](SessionRunner& runner, const auto& pipe) {
      runner.control().step(ticks, [&runner, pipe] { answer_with_clock(runner, *pipe); });
    });
  }

  grpc::Status SetSpeed(ServerContext* context, const v1::SetSpeedRequest* request,
                        v1::Clock* answer) override {
    return order(*context, *answer,
                 [speed = request->speed()](ControlService& control) { control.set_speed(speed); });
  }

  grpc::Status Kick(ServerContext* context, const v1::KickRequest* request,
                    v1::Clock* answer) override {
    return order(*context, *answer, [kick = *request](ControlService& control) {
      control.kick(kick.agent(), kick.reason());
    });
  }

  grpc::Status Intervene(ServerContext* context, const v1::Intervention* request,
                         v1::Clock* answer) override {
    return order(*context, *answer, [message = *request](ControlService& control) {
      control.intervene(protobuf::get(message));
    });
  }

  grpc::Status Watch(ServerContext* context, const v1::WatchRequest* request,
                     grpc::ServerWriter<v1::Notice>* writer) override {
    return calls_.follow(Role::kControl, *context, std::make_shared<NoticeFeed>(request->bodies()),
                         *writer);
  }

 private:
  grpc::Status order(ServerContext& context, v1::Clock& answer,
                     const std::function<void(ControlService&)>& work) {
    return calls_.ask(context, answer, [work](SessionRunner& runner, const auto& pipe) {
      work(runner.control());
      answer_with_clock(runner, *pipe);
    });
  }

  CallDispatcher& calls_;
};

class GrpcObserver final : public v1::Observer::Service {
 public:
  explicit GrpcObserver(CallDispatcher& calls) : calls_(calls) {}

  grpc::Status Observe(ServerContext* context, const v1::ObserveRequest* request,
                       grpc::ServerWriter<v1::ServerMessage>* writer) override {
    return calls_.follow(Role::kWatch, *context, std::make_shared<BatchFeed>(*request), *writer);
  }

 private:
  CallDispatcher& calls_;
};

}  // namespace

struct GrpcControlServices::Parts {
  CallDispatcher calls;
  GrpcControl control{calls};
  GrpcObserver observer{calls};
};

GrpcControlServices::GrpcControlServices(std::shared_ptr<LoopHandle> host,
                                         const GrpcConnections& connections,
                                         SessionFinder find_session)
    : parts_(new Parts{{std::move(host), connections, std::move(find_session)}}) {}

GrpcControlServices::~GrpcControlServices() = default;

void GrpcControlServices::register_with(grpc::ServerBuilder& builder) {
  builder.RegisterService(&parts_->control);
  builder.RegisterService(&parts_->observer);
}

bool GrpcControlServices::drained() const { return parts_->calls.idle(); }

}  // namespace hamlet
