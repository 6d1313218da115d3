#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/record/header.h"
#include "engine/session/seat_names.h"
#include "engine/session/session.h"

namespace hamlet::lab {

/// The world as it last stood, or nothing if this release cannot read its files.
std::optional<WorldSpec> recorded_spec(const RecordingHeader& header);

/// Runs a recording's inputs through today's rules, which gives back what it does not store: the
/// world's whole state, and every agent's batches.
class Resimulator {
 public:
  /// The header must outlive it. This and enter() throw InputError if a world cannot be rebuilt.
  explicit Resimulator(const RecordingHeader& header);

  /// Goes on under other terms. Throws InputError if the state so far cannot fit them.
  void enter(const Era& era);
  /// Enters the era of the next tick, if a fork began one there. Returns whether it did.
  bool follow_fork();
  /// Follows any fork, and plays the frame. Says how the world did otherwise, or nothing.
  std::string step(const Frame& frame);
  /// After a step, the batch of each agent who is present, without the speech that it lost. Call
  /// it after every step or after none, since speech may be ticks on its way.
  void hand_out(const Frame& frame, const std::function<void(Batch&)>& take) {
    simulation_->hand_out_again(frame, take);
  }

  const Era& era() const { return era_; }
  const WorldSpec& spec() const { return *spec_; }
  const WorldState& state() const { return simulation_->state(); }
  /// What the agent in that seat was told, under the present terms.
  Welcome welcome(AgentId agent, const std::string& name) const;
  /// What a session needs to go on from here, with no seat kept for anyone.
  Resumption resumption() const {
    return {state(), simulation_->network().state(), director_->saved(), last_frame_};
  }
  /// The same under another seed, as after enter(), but without loading the world again.
  Resumption resumption(std::uint64_t seed) const;

 private:
  bool is_heard_far_more_than_recorded(const Frame& frame) const;
  std::string difference(const Frame& frame, const Results& results) const;

  const RecordingHeader& header_;
  Era era_;
  std::unique_ptr<const WorldSpec> spec_;
  std::optional<Simulation> simulation_;
  std::optional<Director> director_;  ///< Only to keep its place; the recording has its cues.
  Frame last_frame_;
  SeatNames seat_names_;
};

}  // namespace hamlet::lab
