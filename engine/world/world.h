#pragma once

#include <cstdint>
#include <vector>

#include "engine/world/items.h"
#include "engine/world/movement.h"
#include "engine/world/perception.h"
#include "engine/world/rule_module.h"
#include "engine/world/step_context.h"

namespace hamlet {

/// A world before its first tick.
WorldState initial_state(const WorldSpec& spec, std::uint64_t seed);

/// What decides an agent's starting point and its lots.
std::uint64_t luck_of(std::uint64_t seed, std::string_view name);

/// The rules: a state and one tick's inputs give the next state and what happened. No I/O and no
/// clock. The spec must outlive the world.
class World {
 public:
  /// Throws InputError if the map has no room for a body, or a rule module's table has a fault.
  World(const WorldSpec& spec, std::uint64_t seed);
  /// Continues from a saved state.
  World(const WorldSpec& spec, WorldState state);
  /// With other rule modules than those that the spec names.
  World(const WorldSpec& spec, WorldState state, RuleModules modules);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// Throws std::invalid_argument if the inputs name a seat or a name that they cannot.
  /// The results are valid until the next step.
  const Results& step(const Inputs& inputs);

  /// Whether the last step has any speech or event for an agent who is present.
  bool has_news(AgentId agent) const { return perception_.has_news(agent); }
  /// What an agent who is present perceives of the last step. Reuses the batch's memory.
  /// With `only_news`, just its tick, body, speech and events can be relied on.
  void perceive(AgentId agent, Batch& batch, bool only_news = false);

  const WorldState& state() const { return context_.state; }
  /// As it is now. The reference lasts until the next step.
  const Grid& map() const { return context_.map(); }

 private:
  /// An act that waits for its turn by lot.
  struct PendingAct {
    AgentId agent;
    AgentId target;
    const Act* act;
  };

  Actor& present(AgentId agent);
  void admit(const Arrival& arrival);
  Vec3 starting_point(const Entrance& entrance, std::uint64_t luck) const;
  const Entrance& entrance_of(std::string_view name, std::string_view team) const;
  std::string_view team_for_guest(std::uint64_t luck) const;
  Vec3 clear_of_walls(Vec3 location) const;
  void intervene(const Intervention& intervention);
  bool permits(const Actor& actor, const Command& command);
  void obey(const Order& order);
  void say(const Actor& actor, const Say& say);
  void show(Actor& actor, const Show& show);
  void act(const Actor& actor, const Act& act);
  void settle_acts();
  void note_poses();
  void step_modules();

  StepContext context_;
  Movement movement_;
  Items items_;
  Perception perception_;
  RuleModules modules_;
  Referee referee_;
  std::vector<PendingAct> pending_acts_;
  std::vector<Pose> poses_before_;
  std::vector<Score> scores_before_;
  Display displayed_;  ///< As the results so far have told it.
};

}  // namespace hamlet
