#pragma once

#include <cstdint>
#include <vector>

#include "hamlet/server/world/items.h"
#include "hamlet/server/world/movement.h"
#include "hamlet/server/world/perception.h"
#include "hamlet/server/world/stage.h"

namespace hamlet {

/// The rules: a state and one tick's inputs give the next state and what happened. No I/O and no
/// clock. The spec must outlive the world.
class World {
 public:
  World(const WorldSpec& spec, std::uint64_t seed);
  /// Continues from a saved state.
  World(const WorldSpec& spec, WorldState state);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// Throws std::invalid_argument if the inputs name a seat or a name that they cannot.
  /// The results are valid until the next step.
  const Results& step(const Inputs& inputs);

  /// What an agent who is present perceives of the last step. Reuses the batch's memory.
  void perceive(AgentId agent, Batch& batch) { perception_.perceive(agent, batch); }

  const WorldState& state() const { return stage_.state; }

 private:
  Actor& present(AgentId agent);
  void admit(const Arrival& arrival);
  Vec3 starting_point(const Entrance& entrance, std::uint64_t luck) const;
  void obey(const Order& order);
  void say(const Actor& actor, const Say& say);
  void show(Actor& actor, const Show& show);
  void act(const Actor& actor, const Act& act);
  void note_poses();

  Stage stage_;
  Movement movement_;
  Items items_;
  Perception perception_;
  std::vector<Pose> poses_before_;
};

}  // namespace hamlet
