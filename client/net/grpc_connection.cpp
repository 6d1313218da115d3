#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "hamlet/client/net/transports.h"
#include "hamlet/proto/protobuf.h"
#include "hamlet/proto/text.h"
#include "hamlet/v1/session.grpc.pb.h"

namespace hamlet {
namespace {

std::shared_ptr<grpc::Channel> open_channel(const Url& url) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // A big map is past the default of 4 MB.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  return grpc::CreateCustomChannel("dns:///" + url.authority(), grpc::InsecureChannelCredentials(),
                                   arguments);
}

class GrpcConnection final : public Connection {
 public:
  explicit GrpcConnection(const Url& url)
      : url_(url), stub_(v1::World::NewStub(open_channel(url))), stream_(stub_->Play(&context_)) {}

  ~GrpcConnection() override {
    if (finished_) return;
    context_.TryCancel();
    stream_->Finish();
  }

  void send(const AgentMessage& message) override {
    if (finished_) return;
    out_.Clear();
    protobuf::put(message, out_);
    stream_->Write(out_);
  }

  std::optional<ServerMessage> receive() override {
    if (finished_) return std::nullopt;
    while (stream_->Read(&in_)) {
      answered_ = true;
      if (auto message = protobuf::get(in_)) return message;
    }
    finished_ = true;
    const grpc::Status status = stream_->Finish();
    if (status.ok()) return std::nullopt;
    if (!answered_) throw cannot_connect(url_, status.error_message());
    throw ConnectionError("lost the connection to the server: " +
                          printable(status.error_message()));
  }

 private:
  Url url_;
  grpc::ClientContext context_;
  std::unique_ptr<v1::World::Stub> stub_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::AgentMessage, v1::ServerMessage>> stream_;
  v1::AgentMessage out_;
  v1::ServerMessage in_;
  bool answered_ = false;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Connection> connect_by_grpc(const Url& url) {
  return std::make_unique<GrpcConnection>(url);
}

}  // namespace hamlet
