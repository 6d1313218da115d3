#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "engine/session/network.h"
#include "engine/world/world.h"

namespace hamlet {

/// An agent's own seed, below 2^53 so that any language holds it exactly.
std::uint64_t agent_seed(const WorldSpec& spec, std::uint64_t session_seed, std::string_view name);

/// All that a Simulation remembers from one tick to the next.
struct SimulationState {
  WorldState world;
  NetworkState network;
};

/// The one loop that steps a world and hands out what each body perceives of it. A session runs
/// it on what its agents send, and a reader of frames on the inputs that they hold.
class Simulation {
 public:
  /// How one agent gets its speech.
  struct Reception {
    std::uint64_t seed = 0;     ///< The agent's own.
    bool applies_loss = false;  ///< Plain loss is left to the agent.
    bool only_news = false;     ///< As for World::perceive.
  };

  /// The spec must outlive it. Throws InputError as World does.
  Simulation(const WorldSpec& spec, const LossRates& loss, SimulationState state);

  /// As World::step.
  const Results& step(const Inputs& inputs);

  /// After a step, gives `take` the batch of each body for which `reception_of` gives a Reception,
  /// in order of seat, and adds the network's losses and delays to the frame. Unless the network
  /// is plain, call it after every step, since speech may be ticks on its way.
  template <class ReceptionOf, class Take>
  void hand_out(Frame& frame, ReceptionOf reception_of, Take take) {
    for (const Actor& actor : state().actors) {
      if (!actor.present()) continue;
      const std::optional<Reception> reception = reception_of(actor.body);
      if (!reception) continue;
      world_.perceive(actor.body.id, batch_, reception->only_news);
      if (!network_.is_plain() || (!reception->applies_loss && !batch_.speech.empty())) {
        network_.deliver(batch_, reception->seed, frame);
      }
      take(batch_);
    }
  }
  /// After a step on a frame's inputs, hands out the batches that its agents had.
  void hand_out_again(const Frame& frame, const std::function<void(Batch&)>& take);

  /// False only if the agent's batch of this step has no speech and no event, and may be left out.
  bool has_news(AgentId agent) const { return !network_.is_plain() || world_.has_news(agent); }
  const WorldState& state() const { return world_.state(); }
  /// As it is now. The reference lasts until the next step.
  const Grid& map() const { return world_.map(); }
  const Network& network() const { return network_; }
  SimulationState save() const { return {state(), network_.state()}; }

 private:
  const WorldSpec& spec_;
  World world_;
  Network network_;
  Batch batch_;
};

}  // namespace hamlet
