#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/attributes.h"
#include "hamlet/proto/space.h"

namespace hamlet {

/// A seat's number, from 1. The cast come first, in the order of the world's files.
using AgentId = std::int32_t;
using ItemId = std::int32_t;
using MessageId = std::int64_t;

/// An agent as it can be seen.
struct Body {
  AgentId id = 0;
  std::string name;
  Vec3 location;
  Vec3 velocity;
  std::int32_t yaw = 0;
  Attributes shown;  ///< What anyone can tell by looking, such as `gender`.

  bool operator==(const Body&) const = default;
};

struct Item {
  ItemId id = 0;
  std::string kind;
  Vec3 location;

  bool operator==(const Item&) const = default;
};

struct Speech {
  MessageId id = 0;
  std::string from;
  std::string text;

  bool operator==(const Speech&) const = default;
};

namespace event_kind {
// Perceived by the actor, the target and all who see the actor.
inline constexpr std::string_view kJoin = "join";
inline constexpr std::string_view kLeave = "leave";
inline constexpr std::string_view kPickUp = "pick_up";
inline constexpr std::string_view kDrop = "drop";
inline constexpr std::string_view kGive = "give";
inline constexpr std::string_view kShow = "show";
inline constexpr std::string_view kAct = "act";  ///< `detail` is the act's name.
// Perceived by the actor alone.
inline constexpr std::string_view kArrived = "arrived";  ///< `detail` is the place, if any.
inline constexpr std::string_view kBump = "bump";        ///< A wall ended a straight move.
inline constexpr std::string_view kFailed = "failed";    ///< `detail` says which command, and why.
// With no actor. A cell that this agent sees is not as it knew it: `detail` is the cell's new
// character, and the attribute `cell` holds its column, row and layer.
inline constexpr std::string_view kCell = "cell";
}  // namespace event_kind

struct Event {
  std::string kind;
  std::string actor;
  std::string target;
  std::string detail;
  std::optional<Item> item;
  Attributes attributes;

  bool operator==(const Event&) const = default;
};

/// What a `cell` event tells.
struct CellNews {
  Cell cell;
  char kind = kFloor;
};

/// Nothing for any other event, and for a cell that is not on the map.
std::optional<CellNews> cell_news_in(const Event& event, const Grid& map);

/// All that one agent perceives in one tick.
struct Batch {
  Tick tick = 0;
  bool last = false;        ///< The world ends after the answer to this batch.
  std::int64_t missed = 0;  ///< How many deadlines this agent has missed so far.
  Body self;
  std::string place;    ///< The named place that it stands in, if any.
  bool moving = false;  ///< A move, go-to or follow is still in force.
  std::vector<Item> carried;
  std::vector<Body> agents;    ///< In sight, by id.
  std::vector<Item> items;     ///< In sight, on the ground.
  std::vector<Speech> speech;  ///< Heard from others.
  std::vector<Event> events;
  Attributes percepts;  ///< Senses that a world's own rules add.

  bool operator==(const Batch&) const = default;
};

}  // namespace hamlet
