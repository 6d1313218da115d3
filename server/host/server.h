#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/host/host.h"
#include "server/viewer/live.h"

namespace hamlet {

/// Brings the connections of one seat's own program.
struct SeatChannel {
  std::string seat;
  int socket = -1;  ///< An end of a DescriptorChannel.
};

/// What a session is given by a host of many, whose ports it then uses.
struct HostedSession {
  std::string id;
  SessionDirectory* sessions = nullptr;
  std::shared_ptr<const Access> access;
  std::shared_ptr<const RunningClock> time;
};

struct ServerOptions : RunnerOptions {
  std::string listen = "127.0.0.1";
  int port = HostOptions().port;
  AccessOptions access;
  // With either of these it opens no port.
  std::optional<HostedSession> hosted;
  std::vector<SeatChannel> seat_channels;
};

/// One session on the network, with a loop of its own that runs on the caller's thread.
class Server {
 public:
  /// Listens at once. Throws InputError for a bad address, std::runtime_error for a port in use.
  Server(Session& session, const ServerOptions& options, std::optional<web::LiveOptions> viewer);

  SessionRunner& runner() { return runner_; }
  const Access& access() const { return runner_.access(); }
  // These two only if it has ports of its own.
  const std::vector<Port>& ports() const { return host_->ports(); }
  /// Where a program on this machine finds the "bot" or the "grpc" port.
  std::string url(std::string_view purpose) const;

  /// The handler runs on the server's thread.
  void on_signal(int number, std::function<void()> handler) {
    loop_.on_signal(number, std::move(handler));
  }
  /// From any thread. Only the first ending counts.
  void stop(const Ending& ending);

 private:
  std::string address_;
  EventLoop loop_;
  SessionDirectory own_directory_;
  SessionRunner runner_;
  std::shared_ptr<void> listing_;
  Host* host_ = nullptr;
  std::vector<std::shared_ptr<Acceptor>> seat_acceptors_;
};

}  // namespace hamlet
