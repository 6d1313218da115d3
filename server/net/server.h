#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/server/net/access.h"
#include "hamlet/server/session/clock.h"
#include "hamlet/server/session/session.h"

namespace hamlet {

struct ServerOptions {
  static constexpr int kGrpcPortOffset = 3;
  static constexpr int kGreatestPortOffset = 4;

  std::string listen = "127.0.0.1";
  int port = 3000;  ///< For bots; the others follow it. 0 picks free ones.
  ClockOptions clock;
  /// The first tick waits for this many agents. Without it, for the cast and the invited guests.
  std::optional<int> wait_for;
  /// The session fails if it waits this long for a join or an answer.
  std::optional<std::chrono::milliseconds> stall_timeout;
  /// At the greatest speed the clock rests while nobody is connected, unless this is set.
  bool runs_deserted = false;
  AccessOptions access;
};

struct Port {
  std::string purpose;  ///< "bot", "control", "observer" or "grpc".
  int number = 0;
};

/// Runs a session by its clock and connects it to the network, all on the caller's thread.
class Server {
 public:
  /// Listens at once. Throws InputError for a bad address, std::runtime_error for a port in use.
  Server(Session& session, const ServerOptions& options);
  ~Server();

  std::vector<Port> ports() const;
  /// Where a program on this machine finds the "bot" or the "grpc" port.
  std::string url(std::string_view purpose) const;

  /// The handler runs on the server's thread.
  void on_signal(int number, std::function<void()> handler);
  /// Returns once the session has ended and its connections have closed. The outcome is left empty.
  Ending run();
  /// From any thread. Only the first ending counts.
  void stop(Ending ending);

 private:
  class Loop;

  std::unique_ptr<Loop> loop_;
};

}  // namespace hamlet
