#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "hamlet/proto/session.h"

/// A load of many agents in one thread, and the bare servers that it is compared on.
namespace hamlet::bench {

struct Load {
  int agents = 0;
  int cells = 0;  ///< Along the side of the square.
  /// Called as each batch comes in.
  std::function<void(Tick)> on_batch;

  /// Each walks somewhere new every two seconds, and speaks every five.
  Reply reply(int agent, Tick tick) const;
};

struct Traffic {
  std::int64_t batches = 0;
  std::int64_t bytes = 0;
};

// Each plays until the server ends the session, with a connection for each agent.
Traffic play_by_text(int port, const Load& load);
Traffic play_by_grpc(int port, const Load& load);

/// A server that sends batches of one size in lockstep, and neither simulates nor parses.
struct Floor {
  int agents = 0;
  Tick ticks = 0;
  std::size_t batch_bytes = 0;
  std::chrono::milliseconds period{};
};

// Each prints its port on a line, and returns at the end.
void serve_text_floor(const Floor& floor);
void serve_grpc_floor(const Floor& floor);

}  // namespace hamlet::bench
