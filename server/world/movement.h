#pragma once

#include <vector>

#include "hamlet/server/world/path_search.h"
#include "hamlet/server/world/stage.h"

namespace hamlet {

/// Where a body ends up that tries to move by `step`: it keeps the part that no wall blocks.
Vec3 slide(const Grid& map, Vec3 from, Vec3 step);

/// Carries out the movement commands. Bodies are points that pass through each other, so only
/// walls can stop one, and a route never touches a wall.
class Movement {
 public:
  explicit Movement(Stage& stage);

  void obey(Actor& actor, const Move& move);
  void obey(Actor& actor, const GoTo& go);
  void obey(Actor& actor, const Follow& follow);
  void obey(Actor& actor, const Stop& stop);
  void obey(Actor& actor, const TurnTo& turn);

  /// Halts the actor, and those who follow it, before it leaves.
  void release(Actor& actor);
  /// Finds routes within the tick's budget, then moves every body.
  void step();

 private:
  void begin(Actor& actor, Motion motion);
  void pursue(Actor& follower);
  void plan_routes();
  void start_search();
  void run_straight(Actor& actor);
  void walk_route(Actor& actor, std::int32_t stride);
  void keep_up(Actor& follower);

  Stage& stage_;
  WorldState& state_;
  const Grid& map_;
  PathSearch search_;
  std::vector<Vec3> starts_;  ///< Each body's location before this tick's moves.
};

}  // namespace hamlet
