#pragma once

#include <vector>

#include "engine/world/change_index.h"
#include "engine/world/path_search.h"
#include "engine/world/planning_maps.h"
#include "engine/world/step_context.h"

namespace hamlet {

/// Carries out the movement commands. Bodies are points that pass through each other, so only
/// walls can stop one, and a route never touches a wall. A route is planned on the map as its
/// agent knows it, or it would tell of changes that are out of sight.
class Movement {
 public:
  explicit Movement(StepContext& context);

  void obey(Actor& actor, const Move& move);
  void obey(Actor& actor, const GoTo& go);
  void obey(Actor& actor, const Follow& follow);
  void obey(Actor& actor, const Stop& stop);
  void obey(Actor& actor, const TurnTo& turn);

  /// Ends the movement command in force.
  void halt(Actor& actor) { begin(actor, {}); }
  /// Halts the actor, and those who follow it, before it leaves.
  void release(Actor& actor);
  /// Finds routes within the tick's budget, then moves every body.
  void step();
  /// Lets each agent learn of the changed cells that it sees, and plan again if they matter.
  void notice_changes();
  /// Call it once the agent has left.
  void forget(AgentId agent);

 private:
  void begin(Actor& actor, Motion motion);
  /// Where the actor would be if it made for that location: a walker, on the ground below it.
  Vec3 within_bounds(const Actor& actor, Vec3 location) const;
  bool can_reach(const Actor& actor, Vec3 goal) const;
  void fail_for_no_path(Actor& actor);
  void drop_route(Actor& actor);
  void learn(Actor& actor, Cell cell);
  void learn_by_touch(Actor& actor, Cell cell);
  bool can_step(Actor& actor, Cell from, Cell to);
  bool pass_to(Actor& actor, Vec3 next);
  const Grid& map() const { return context_.map(); }
  bool is_falling(const Actor& actor) const;
  void retarget(Actor& follower);
  void ask_for_routes();
  void search_routes();
  void start_search();
  void finish_search(Actor& actor);
  void move(Actor& actor);
  void fall(Actor& actor);
  void run_straight(Actor& actor);
  bool walk_route(Actor& actor, std::int32_t stride);
  void keep_up(Actor& follower);

  StepContext& context_;
  WorldState& state_;
  PathSearch search_;
  PlanningMaps planning_maps_;
  ChangeIndex changes_;
  std::vector<Vec3> starts_;  ///< Each body's location before this tick's moves.
};

}  // namespace hamlet
