#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hamlet {
class Section;
struct WorldSpec;
}  // namespace hamlet

namespace hamlet::learning {

/// In the name of a plane or an action, it stands for the agent's own team.
inline constexpr std::string_view kOwnTeam = "{team}";

/// What a learner sees and does, by the names of docs/guides/learning.md.
struct CodingSpec {
  static constexpr std::int32_t kMostRadius = 255;
  static constexpr std::size_t kMostNames = 1024;  ///< Of planes, and of actions.

  std::int32_t radius = 5;
  std::vector<std::string> planes{"wall", "air", "climb", "agent", "item", "carrying"};
  std::vector<std::string> actions{"wait", "north", "east",    "south", "west",
                                   "up",   "down",  "pick_up", "drop"};
};

struct Plane {
  enum class Kind {
    kWall,
    kAir,
    kClimb,
    kAgent,
    kTeammate,
    kOpponent,
    kShown,
    kItem,
    kCarrying,
    kPlace,
    kColumn,
    kRow,
    kPercept,
    kCells,
  };

  Kind kind{};
  std::string subject;                ///< What follows the first dot.
  std::optional<std::string> equals;  ///< What follows `=`.
  double most = 1;                    ///< What follows `/`.
};

struct Action {
  enum class Kind {
    kWait,
    kNorth,
    kEast,
    kSouth,
    kWest,
    kUp,
    kDown,
    kPickUp,
    kDrop,
    kGive,
    kGoTo,
    kApproach,
    kAct,
    kActOn,
    kSay,
  };

  Kind kind{};
  std::string subject;
};

// Each throws InputError.
Plane parse_plane(std::string_view name);
Action parse_action(std::string_view name);

/// The world's `[learning]` table. Errors are collected by the section's SettingsReader.
CodingSpec read_coding(const Section& root, const WorldSpec& world);

}  // namespace hamlet::learning
