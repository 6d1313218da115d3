#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/grpc/gateway.h"
#include "server/host/text_ports.h"
#include "server/http/http_server.h"

namespace hamlet {

struct Port {
  std::string purpose;  ///< "bot", "control", "observer", "grpc" or "web".
  int number = 0;
};

struct HostOptions {
  static constexpr int kGreatestPortOffset = 4;

  std::string address;  ///< Numeric.
  int port = 3000;      ///< For bots; the others follow it. 0 picks free ones.
  /// The session that shares the host's loop, if there is to be no other.
  SessionRunner* only = nullptr;
  bool has_web_port = true;
  /// Answers what is for no running session, on a host of many.
  web::HttpServer::Handler other_pages;
  std::size_t most_body_bytes = web::HttpServer::kUsualMostBodyBytes;
  /// With this, it has only the bots' port and the web port, and a bot goes where this says.
  SessionRouter route_bots;
};

/// An address under `/sessions/ID`: the id, and the request as the session is to see it.
struct SessionPage {
  std::string id;
  web::Request request;
};

std::optional<SessionPage> session_page_of(const web::Request& request);

/// One set of ports. It takes each connection to the loop of the session that it is for.
class Host final : public Gateway {
 public:
  /// Listens at once. Throws std::runtime_error for a port in use.
  Host(const PortContext& context, const SessionDirectory& sessions, HostOptions options);

  const std::vector<Port>& ports() const { return ports_; }
  int port(std::string_view purpose) const;

  void send_batches() override {
    if (grpc_) grpc_->send_batches();
  }
  /// The web port goes on answering.
  void close() override;
  bool drained() const override { return !grpc_ || grpc_->drained(); }
  bool has_answered_all() const { return !http_ || http_->drained(); }

 private:
  void accept(Caller caller, TextPort port);
  void route(const web::Request& request, const web::Responder& respond);

  const SessionDirectory& sessions_;
  HostOptions options_;
  std::vector<Port> ports_;
  std::optional<SessionChoosers> choosers_;
  std::vector<std::shared_ptr<Acceptor>> acceptors_;
  std::unique_ptr<GrpcGateway> grpc_;
  std::optional<web::HttpServer> http_;
};

/// Each connection takes a descriptor, and a shell's usual limit is 1,024. It warns if the limit
/// is still too low for so many.
void raise_open_file_limit(int connections);

}  // namespace hamlet
