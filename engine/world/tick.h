#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/world/changed_map.h"
#include "engine/world/display.h"
#include "hamlet/proto/batch.h"
#include "hamlet/proto/commands.h"
#include "proto/interventions.h"

namespace hamlet {

/// Raise it whenever the same inputs could give other results. The rule that changed keeps its old
/// form for WorldSpec::rules_version, so that recordings still verify.
inline constexpr std::int32_t kRulesVersion = 2;

namespace event_kind {
// Perceived by the actor and all who see it.
inline constexpr std::string_view kLanded = "landed";           ///< A walker's fall has ended.
inline constexpr std::string_view kDoorOpened = "door_opened";  ///< `detail` is its name.
// Perceived by the actor alone.
inline constexpr std::string_view kScored = "scored";  ///< `detail` says for what.
// With no actor, and perceived by all who see the item.
inline constexpr std::string_view kAppear = "appear";  ///< The rules put an item on the ground.
inline constexpr std::string_view kVanish = "vanish";  ///< The rules took an item away.
// With no actor, and perceived by everyone.
inline constexpr std::string_view kEnding = "ending";  ///< `detail` is the reason.
// Perceived by nobody.
inline constexpr std::string_view kPrint = "print";         ///< `detail` is what a script printed.
inline constexpr std::string_view kDoorShut = "door_shut";  ///< `detail` is its name.
}  // namespace event_kind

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
  std::vector<Intervention> interventions;  ///< In the order given, after the orders.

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

struct Score {
  AgentId agent = 0;
  std::int64_t points = 0;

  bool operator==(const Score&) const = default;
};

/// All that happened in one tick.
struct Results {
  std::vector<Utterance> speech;
  std::vector<Event> events;
  std::vector<Pose> poses;    ///< Of the bodies that arrived, moved or turned.
  std::uint64_t hash = 0;     ///< Of the whole history so far.
  std::vector<Score> scores;  ///< New totals. In a world that keeps score, also each newcomer's.
  DisplayChanges display;     ///< If it has an `ending`, this tick is the world's last.
  std::vector<CellChange> cells;  ///< Of the map, in the order that they were made.

  bool operator==(const Results&) const = default;
};

/// Folds one tick's results, their own hash aside, into the history's hash.
std::uint64_t extend_hash(std::uint64_t hash, const Results& results);
/// Folds in what rule modules remember, which no result shows.
std::uint64_t extend_hash(std::uint64_t hash, const std::map<std::string, Value>& notes);

}  // namespace hamlet
