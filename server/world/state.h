#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "hamlet/proto/batch.h"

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

struct Actor {
  Body body;  ///< Its id is 0 while the seat is empty.
  std::int32_t speed = 0;
  std::uint64_t luck = 0;  ///< From the seed and its name alone, so join order decides nothing.
  Motion motion;
  std::vector<ItemId> carried;

  bool operator==(const Actor&) const = default;

  bool present() const { return body.id != 0; }
};

struct ItemState {
  Item item;
  AgentId holder = 0;

  bool operator==(const ItemState&) const = default;
};

/// All that changes in a world. A copy is a saved game. Chance is a function of the seed and the
/// tick, so there is no generator to save.
struct WorldState {
  std::uint64_t seed = 0;
  Tick tick = 0;
  std::uint64_t hash = 0;
  std::vector<Actor> actors;               ///< By seat.
  std::map<std::string, AgentId> by_name;  ///< In lower case.
  std::vector<ItemState> items;            ///< By id.
  std::deque<AgentId> route_queue;
  std::int64_t expansions_spent = 0;  ///< On the search at the head of the queue.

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

}  // namespace hamlet
