#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/loader/network_spec.h"
#include "engine/loader/reader.h"
#include "engine/loader/regions.h"
#include "hamlet/proto/attributes.h"
#include "hamlet/proto/batch.h"
#include "hamlet/proto/space.h"

namespace hamlet {

struct Directions;

enum class Hearing { kSight, kRange, kGlobal };

/// Ranges are in units.
struct Senses {
  std::int32_t sight = 0;
  std::int32_t field_of_view = kFullTurn;
  std::int32_t all_round = 0;  ///< Within this range the view cone does not matter.
  Hearing hearing = Hearing::kGlobal;
  std::int32_t hearing_range = 0;
  std::int32_t muffling = 0;  ///< The range of hearing that is lost for each layer between.
};

/// How a body enters the world.
struct Entrance {
  std::vector<Place> starts;  ///< Any cell of one of them; with none, of the largest region.
  std::int32_t yaw = 0;
  std::int32_t speed = 0;  ///< Units a second.
  Attributes shown;
  Travel travel = Travel::kWalking;
  std::string team;  ///< Empty for none.
};

struct Team {
  static constexpr std::size_t kMostTeams = 16;
  static constexpr std::int64_t kMostSeats = 64;  ///< That its `seats` may add to the cast.

  std::string name;
  std::string colour;
  std::vector<std::string> members;  ///< Of the cast.
  std::optional<Entrance> guests;    ///< If guests may join it.

  /// The name of the figure that holds its points.
  std::string figure() const { return "team." + name; }
};

/// Cells that are walls until someone who may pass comes next to them.
struct Door {
  std::string name;
  std::vector<Cell> cells;
  std::string key;   ///< The kind of item that one must carry, if any.
  std::string team;  ///< The team that one must be of, if any.
  bool stays_open = false;
  bool uses_key = false;  ///< Opening it takes the key away.
};

/// A rule module in Lua.
struct Script {
  static constexpr std::size_t kMostScripts = 8;
  static constexpr std::size_t kMostBytes = 256 * 1024;

  std::string name;  ///< Of its table under `[rules]`.
  std::string file;  ///< As the world names it.
  std::string path;  ///< As the user knows it.
  std::string text;
};

struct CastMember {
  std::string name;
  std::string mind;  ///< Which built-in program plays it.
  Entrance entrance;
};

/// One of the world's own figures. It counts `actions` if it lists any. Otherwise it tells
/// whether each one's feeling for the next in `between` ends `above` and `below` the bounds.
struct OutcomeSpec {
  std::string name;
  std::vector<std::string> actions;
  std::vector<std::string> between;
  double above = 0;
  double below = 0;
};

/// Points for being in a place, for carrying an item, or for both at once: a delivery.
struct ScoreRule {
  std::string item;  ///< A kind.
  std::optional<Place> place;
  std::int64_t points = 0;
  bool consumes = false;    ///< The item vanishes.
  bool first_only = false;  ///< A place pays the first to reach it, and not each agent once.
  std::string team;         ///< It pays only those of this team, if it names one.
};

/// What ends a world before its time limit.
struct EndingRule {
  std::optional<std::int64_t> score;       ///< An agent has this many points.
  std::optional<std::int64_t> team_score;  ///< A team has.
  Attributes figures;                      ///< Any of these figures of rule modules has its value.
};

/// What the server knows of a world.
struct WorldSpec {
  static constexpr std::int32_t kMostSeats = 100'000;
  static constexpr Tick kMostTicks = 1'000'000'000;

  std::string name;
  Tick ticks = 0;  ///< 0 is no time limit.
  std::int32_t seats = 0;
  bool secret_seed = false;  ///< No agent can work out the session's seed from its own.
  std::shared_ptr<const Grid> map;
  bool has_tiled_map = false;
  Senses senses;
  std::int32_t reach = 0;  ///< For picking up and giving, in units.
  std::int32_t search_budget = 0;
  std::vector<Place> places;
  std::vector<Item> items;
  std::vector<CastMember> cast;
  Entrance guests;
  std::vector<Team> teams;
  std::vector<Door> doors;
  NetworkSpec network;
  std::vector<OutcomeSpec> outcomes;
  std::vector<ScoreRule> scores;
  EndingRule ending;
  Setting rules;  ///< A table that holds only `rules`, for the rule modules to read.
  std::vector<Script> scripts;
  /// Of the recording that it is played from, if it is.
  std::optional<std::int32_t> rules_version;
  std::shared_ptr<const Directions> directions;
  std::shared_ptr<const Regions> walking;
  std::shared_ptr<const Regions> flying;

  const Regions& regions(Travel travel) const {
    return travel == Travel::kWalking ? *walking : *flying;
  }

  // Names match in any letter case. Each gives null if there is no such thing.
  const Place* find_place(std::string_view place) const;
  const CastMember* find_member(std::string_view member) const;
  const Team* find_team(std::string_view team) const;
  /// The first place listed that holds the location.
  const Place* place_at(Vec3 location) const;

  std::vector<std::string> place_names() const;
  std::vector<std::string> cast_names() const;
  std::vector<std::string> team_names() const;
  std::vector<std::string> door_names() const;
};

// For whoever reads a table of the world's. A fault goes to the section's reader, and gives
// nothing.
std::optional<Cell> read_cell(const Section& section, std::string_view key, const Grid& map);
std::optional<Cell> read_open_cell(const Section& section, std::string_view key, const Grid& map);
const Place* read_place_name(const Section& section, std::string_view key, const WorldSpec& world);
/// As the world spells it. Empty if the key is missing.
std::string read_team_name(const Section& section, std::string_view key, const WorldSpec& world);

/// Reads the server's part of the settings. Faults go to the reader. If the map cannot be read,
/// it has no cells.
WorldSpec read_world_spec(const Section& root, WorldSource& source);

/// For those who need no minds: the spec alone, with the other settings left unchecked.
WorldSpec load_world_spec(WorldSource& source);

}  // namespace hamlet
