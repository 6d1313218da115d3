#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hamlet/proto/batch.h"
#include "hamlet/proto/commands.h"
#include "hamlet/proto/interventions.h"

namespace hamlet {

/// Goes up whenever the same inputs could give other results.
inline constexpr std::int32_t kRulesVersion = 1;

struct Arrival {
  AgentId agent = 0;
  std::string name;
  Attributes shown;

  bool operator==(const Arrival&) const = default;
};

struct Order {
  AgentId agent = 0;
  Command command;

  bool operator==(const Order&) const = default;
};

/// All that enters the world in one tick, each list in order of seat. Arrivals come first and
/// departures last.
struct Inputs {
  std::vector<Arrival> arrivals;
  std::vector<Order> orders;
  std::vector<AgentId> departures;
  std::vector<Intervention> interventions;  ///< In the order given, after the arrivals.

  bool operator==(const Inputs&) const = default;
};

struct Utterance {
  Speech speech;
  std::vector<AgentId> heard_by;  ///< Before any loss.

  bool operator==(const Utterance&) const = default;
};

struct Pose {
  AgentId agent = 0;
  Vec3 location;
  std::int32_t yaw = 0;

  bool operator==(const Pose&) const = default;
};

/// All that happened in one tick.
struct Results {
  std::vector<Utterance> speech;
  std::vector<Event> events;
  std::vector<Pose> poses;  ///< Of the bodies that arrived, moved or turned.
  std::uint64_t hash = 0;   ///< Of the whole history so far.

  bool operator==(const Results&) const = default;
};

/// Folds one tick's results, their own hash aside, into the history's hash.
std::uint64_t extend_hash(std::uint64_t hash, const Results& results);

}  // namespace hamlet
