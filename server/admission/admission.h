#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/admission/access.h"
#include "server/admission/event_loop.h"
#include "server/admission/metrics.h"
#include "server/admission/waiting_room.h"

namespace hamlet {

/// How many connections a port takes beside those that there are seats for.
inline constexpr std::size_t kSpareConnections = 256;

/// What connections of any transport need of the host or the session that has them.
struct PortContext {
  EventLoop& loop;
  const Access& access;
  std::shared_ptr<Metrics> metrics = std::make_shared<Metrics>();
};

/// A connection's place among those that have not been let in. Resetting it gives the place up.
using Handshake = std::shared_ptr<void>;

/// The limits on one port's connections, the same for every transport: how many there may be, how
/// long each may take to be let in, and which is evicted when the port is full.
class Admission {
 public:
  using OnOverdue = std::function<void(const Error&)>;

  /// `min_stay` is how long a connection cannot be evicted for a newer one from its own machine.
  Admission(PortContext context, std::size_t most,
            std::chrono::seconds min_stay = std::chrono::seconds(5))
      : context_(std::move(context)), most_(most), room_(min_stay) {}

  std::size_t most() const { return most_; }

  /// The error for a new connection if there is no room beside those that are `open`. One that has
  /// not been let in may be evicted instead.
  std::optional<Error> refusal_if_full(const std::string& peer, std::size_t open);

  /// `on_overdue` is given what to tell the peer. The code is `full` if it is evicted, and `limit`
  /// once the timeout is over: by default, the handshake timeout.
  [[nodiscard]] Handshake begin(const std::string& peer, const OnOverdue& on_overdue,
                                std::optional<std::chrono::milliseconds> timeout = {});
  /// As begin, with no timeout.
  [[nodiscard]] Handshake enter(const std::string& peer, const OnOverdue& on_overdue);

 private:
  PortContext context_;
  std::size_t most_;
  WaitingRoom room_;
};

}  // namespace hamlet
