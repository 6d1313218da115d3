#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "engine/world/changed_map.h"
#include "engine/world/display.h"
#include "hamlet/proto/batch.h"
#include "hamlet/proto/terrain.h"

namespace hamlet {

/// The movement command in force.
struct Motion {
  enum class Mode { kStill, kStraight, kGoTo, kFollow };

  Mode mode = Mode::kStill;
  Vec3 goal;
  std::string place;          ///< The goal's name, if it has one.
  AgentId leader = 0;         ///< Whom it follows.
  std::int32_t distance = 0;  ///< How near it follows.
  std::vector<Vec3> route;    ///< Waypoints, the next one last.
  bool awaits_route = false;  ///< It stands in the queue for a search.
  bool keeps_facing = false;  ///< It was told where to face, so it does not face its way.

  bool operator==(const Motion&) const = default;
};

/// The held cannot go anywhere or handle items. The dead can do nothing, though they perceive.
enum class Condition { kFree, kHeld, kDead };

/// The shown attribute that gives a body's condition. Only the rules can set it.
inline constexpr std::string_view kConditionAttribute = "condition";

/// The same for its team, in a world that has teams.
inline constexpr std::string_view kTeamAttribute = "team";

constexpr std::string_view name_of(Condition condition) {
  if (condition == Condition::kFree) return "";
  return condition == Condition::kHeld ? "held" : "dead";
}

/// What rule modules remember.
using Notes = std::map<std::string, Value>;

struct Actor {
  Body body;  ///< Its id is 0 while the seat is empty.
  std::int32_t speed = 0;
  /// Seeds its lots and its start. From the seed and its name alone, so join order decides nothing.
  std::uint64_t luck = 0;
  Motion motion;
  std::vector<ItemId> carried;
  Travel travel = Travel::kWalking;
  Condition condition = Condition::kFree;
  std::int64_t score = 0;
  std::string team;  ///< Empty for none.
  Notes notes;
  ChangedCells known_cells;  ///< What it has seen of the map's changes. Its paths go by these.

  bool operator==(const Actor&) const = default;

  bool present() const { return body.id != 0; }
};

struct ItemState {
  static constexpr AgentId kRemoved = -1;

  Item item;
  AgentId holder = 0;  ///< 0 is the ground.

  bool operator==(const ItemState&) const = default;
};

/// All that changes in a world. A copy is a saved game. Chance is a function of the seed and the
/// tick, so there is no generator to save.
struct WorldState {
  /// Past this many, no more are spawned from outside or by a script.
  static constexpr std::size_t kMostItemsEver = 100'000;

  std::uint64_t seed = 0;
  Tick tick = 0;
  std::uint64_t hash = 0;
  bool keeps_hash = true;
  std::vector<Actor> actors;               ///< By seat.
  std::map<std::string, AgentId> by_name;  ///< In lower case.
  std::vector<ItemState> items;            ///< By id.
  std::deque<AgentId> route_queue;
  std::int64_t expansions_spent = 0;  ///< On the search at the head of the queue.
  /// Where the map of that search differs from what its agent knows: doors that would open for it,
  /// and what it has learned since the search began.
  ChangedCells searched_cells;
  ChangedCells cells;
  Notes notes;
  Display display;
  std::string error;  ///< Of the script that has ended the world, if one has.

  bool operator==(const WorldState&) const = default;

  Actor& actor(AgentId id) { return actors[static_cast<std::size_t>(id - 1)]; }
  const Actor& actor(AgentId id) const { return actors[static_cast<std::size_t>(id - 1)]; }
  ItemState& item(ItemId id) { return items[static_cast<std::size_t>(id - 1)]; }
  const ItemState& item(ItemId id) const { return items[static_cast<std::size_t>(id - 1)]; }

  bool is_present(AgentId id) const {
    return id >= 1 && id <= std::ssize(actors) && actor(id).present();
  }
  /// In any letter case. Null if nobody has that name.
  const Actor* find(std::string_view name) const;
  /// This tick's lot: the lowest wins a contest.
  std::uint64_t lot(AgentId id) const;
};

/// Shown attributes with changes on top. Empty text removes a name.
Attributes laid_over(Attributes base, const Attributes& changes);

}  // namespace hamlet
