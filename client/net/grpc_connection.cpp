#include <atomic>
#include <cstdlib>

#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/version_info.h>

#include "client/net/transports.h"
#include "hamlet/proto/text.h"
#include "hamlet/v1/session.grpc.pb.h"
#include "proto/protobuf.h"
#include "proto/protocol_error.h"

namespace hamlet {
namespace {

std::shared_ptr<grpc::ChannelCredentials> credentials_for(const Url& url,
                                                          const std::string& ca_file) {
  if (!url.tls) return grpc::InsecureChannelCredentials();
#if GRPC_CPP_VERSION_MINOR < 65  // Later ones log through Abseil, which is the program's to set.
  // The library's own lines about a handshake would bury ours.
  if (std::getenv("GRPC_VERBOSITY") == nullptr) gpr_set_log_function([](gpr_log_func_args*) {});
#endif
  return grpc::SslCredentials({.pem_root_certs = ca_file.empty() ? "" : read_ca_file(ca_file)});
}

std::shared_ptr<grpc::Channel> open_channel(const Url& url, const std::string& ca_file) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // A big map is past the default of 4 MB.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // Despite its name, this is how long connecting may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   std::chrono::milliseconds(kGreetingTimeout).count());
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 5'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // These pings follow each batch, so one would be in flight just as a breakpoint is hit.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1 << 20);
  return grpc::CreateCustomChannel("dns:///" + url.authority(), credentials_for(url, ca_file),
                                   arguments);
}

/// gRPC says little of why it failed, so a plain socket asks the port what it is.
ConnectionError diagnose(const Url& url) {
  check_greeting(url,
                 probe(url, url.tls ? "\x16\x03\x01\r\n\r\n" : "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"));
  if (!url.tls) return cannot_connect(url, "no Hamlet server answers there by gRPC");
  return tls_failed(url);
}

class GrpcConnection final : public Connection {
 public:
  GrpcConnection(const Url& url, const std::string& ca_file)
      : url_(url),
        stub_(v1::World::NewStub(open_channel(url, ca_file))),
        stream_(stub_->Play(&context_)) {}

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
      try {
        if (auto message = protobuf::get(in_)) return message;
      } catch (const ProtocolError& error) {
        throw cannot_read(error);
      }
    }
    finished_ = true;
    const grpc::Status status = stream_->Finish();
    if (status.ok()) return std::nullopt;
    throw answered_ ? ConnectionError(printable(status.error_message())) : diagnose(url_);
  }

  void cancel() override { context_.TryCancel(); }

 private:
  Url url_;
  grpc::ClientContext context_;
  std::unique_ptr<v1::World::Stub> stub_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::AgentMessage, v1::ServerMessage>> stream_;
  v1::AgentMessage out_;
  v1::ServerMessage in_;
  bool answered_ = false;
  std::atomic<bool> finished_ = false;
};

}  // namespace

std::unique_ptr<Connection> connect_by_grpc(const Url& url, const std::string& ca_file) {
  return std::make_unique<GrpcConnection>(url, ca_file);
}

}  // namespace hamlet
