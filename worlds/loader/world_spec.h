#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/attributes.h"
#include "hamlet/proto/batch.h"
#include "hamlet/proto/space.h"
#include "hamlet/worlds/loader/reader.h"

namespace hamlet {

enum class Hearing { kSight, kRange, kGlobal };

/// Ranges are in units.
struct Senses {
  std::int32_t sight = 0;
  std::int32_t field_of_view = kFullTurn;
  std::int32_t all_round = 0;  ///< Within this range the view cone does not matter.
  Hearing hearing = Hearing::kGlobal;
  std::int32_t hearing_range = 0;
};

/// How a body enters the world.
struct Entrance {
  std::optional<Place> start;  ///< Any open cell of it; without one, of the whole map.
  std::int32_t yaw = 0;
  std::int32_t speed = 0;  ///< Units a second.
  Attributes shown;
};

struct CastMember {
  std::string name;
  std::string mind;  ///< Which built-in program plays it.
  Entrance entrance;
};

/// One of the world's own figures. It counts `actions` if it lists any. Otherwise it tells
/// whether every feeling `between` the two agents ends `above` and `below` the bounds.
struct OutcomeSpec {
  std::string name;
  std::vector<std::string> actions;
  std::vector<std::string> between;
  double above = 0;
  double below = 0;
};

/// What the server knows of a world.
struct WorldSpec {
  static constexpr std::int32_t kMostSeats = 100'000;
  static constexpr Tick kMostTicks = 1'000'000'000;

  std::string name;
  Tick ticks = 0;  ///< 0 is no time limit.
  std::int32_t seats = 0;
  std::shared_ptr<const Grid> map;
  Senses senses;
  std::int32_t reach = 0;  ///< For picking up and giving, in units.
  std::int32_t search_budget = 0;
  std::vector<Place> places;
  std::vector<Item> items;
  std::vector<CastMember> cast;
  Entrance guests;
  std::vector<OutcomeSpec> outcomes;

  // Names match in any letter case. Each gives null if there is no such thing.
  const Place* find_place(std::string_view place) const;
  const CastMember* find_member(std::string_view member) const;
  /// The first place listed that holds the location.
  const Place* place_at(Vec3 location) const;

  std::vector<std::string> place_names() const;
  std::vector<std::string> cast_names() const;
};

/// Reads the server's part of the settings. Faults go to the reader; an unreadable map throws.
WorldSpec read_world_spec(const Section& root, WorldSource& source);

/// For those who need no minds: the spec alone, with the other settings left unchecked.
WorldSpec load_world_spec(WorldSource& source);

}  // namespace hamlet
