#include <cstdio>
#include <deque>

#include <fmt/core.h>
#include <grpcpp/grpcpp.h>

#include "hamlet/proto/protobuf.h"
#include "hamlet/tests/bench/crowd.h"
#include "hamlet/v1/session.grpc.pb.h"

namespace hamlet::bench {
namespace {

/// Has one operation under way at a time, so it is its own tag.
struct Caller {
  int number = 0;
  grpc::ClientContext context;
  std::unique_ptr<v1::World::Stub> stub;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::AgentMessage, v1::ServerMessage>> stream;
  v1::ServerMessage in;
  enum { kStarting, kWriting, kReading } doing = kStarting;

  void write(const AgentMessage& message) {
    v1::AgentMessage out;
    protobuf::put(message, out);
    doing = kWriting;
    stream->Write(out, this);
  }

  void read() {
    doing = kReading;
    stream->Read(&in, this);
  }
};

struct Callee {
  grpc::ServerContext context;
  grpc::ServerAsyncReaderWriter<v1::ServerMessage, v1::AgentMessage> stream{&context};
  v1::AgentMessage in;
};

}  // namespace

Traffic play_by_grpc(int port, const Load& load) {
  grpc::CompletionQueue queue;
  std::deque<Caller> callers(static_cast<std::size_t>(load.agents));
  int open = 0;
  for (Caller& caller : callers) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);  // A connection of its own.
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    caller.number = open++;
    caller.stub = v1::World::NewStub(grpc::CreateCustomChannel(
        fmt::format("ipv4:127.0.0.1:{}", port), grpc::InsecureChannelCredentials(), arguments));
    caller.stream = caller.stub->AsyncPlay(&caller.context, &queue, &caller);
  }
  Traffic traffic;
  void* tag = nullptr;
  for (bool ok = false; open > 0 && queue.Next(&tag, &ok);) {
    Caller& caller = *static_cast<Caller*>(tag);
    if (!ok) {
      --open;
    } else if (caller.doing == Caller::kStarting) {
      caller.write(Join{.name = fmt::format("A{}", caller.number), .skip_map = true});
    } else if (caller.doing == Caller::kReading && caller.in.has_batch()) {
      ++traffic.batches;
      traffic.bytes += static_cast<std::int64_t>(caller.in.ByteSizeLong());
      load.on_batch(caller.in.batch().tick());
      caller.write(load.reply(caller.number, caller.in.batch().tick()));
    } else {
      caller.read();
    }
  }
  return traffic;
}

void serve_grpc_floor(const Floor& floor) {
  v1::World::AsyncService service;
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterService(&service);
  const auto queue = builder.AddCompletionQueue();
  const auto server = builder.BuildAndStart();
  fmt::print("{}\n", port);
  std::fflush(stdout);

  std::deque<Callee> callees(static_cast<std::size_t>(floor.agents));
  const auto with_everyone = [&](int operations, auto start) {
    for (Callee& callee : callees) start(callee);
    void* tag = nullptr;
    bool ok = false;
    for (int left = operations * floor.agents; left > 0; --left) queue->Next(&tag, &ok);
  };
  with_everyone(1, [&](Callee& it) {
    service.RequestPlay(&it.context, &it.stream, queue.get(), queue.get(), &it);
  });
  with_everyone(1, [](Callee& it) { it.stream.Read(&it.in, &it); });
  v1::ServerMessage batch;
  batch.mutable_batch()->set_place(std::string(floor.batch_bytes, 'x'));
  for (Tick tick = 1; tick <= floor.ticks; ++tick) {
    batch.mutable_batch()->set_tick(tick);
    with_everyone(2, [&](Callee& it) {
      it.stream.Write(batch, &it);
      it.stream.Read(&it.in, &it);
    });
  }
  with_everyone(1, [](Callee& it) { it.stream.Finish(grpc::Status::OK, &it); });
  server->Shutdown();
  queue->Shutdown();
}

}  // namespace hamlet::bench
