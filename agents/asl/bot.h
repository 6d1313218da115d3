#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "agents/asl/effectors.h"
#include "agents/asl/mirror.h"
#include "agents/asl/reasons.h"
#include "agents/asl/script.h"
#include "hamlet/agents/bdi/agent.h"
#include "hamlet/client/bot.h"

namespace hamlet::asl {

/// An AgentSpeak agent in a world's seat: percepts are its beliefs, commands are its actions, and
/// its clock is the world's. To add C++ to it, define actions and set hooks on agent() before
/// load(), and override what it senses.
class AslBot : public Bot {
 public:
  /// An agent that is still busy after this many cycles goes on in the next tick.
  static constexpr std::size_t kCyclesPerTick = 2000;

  explicit AslBot(std::FILE* out = stderr);

  /// Throws InputError.
  void load(const Script& script);
  void think(Turn& turn) final;

  bdi::Agent& agent() { return agent_; }
  Effectors& effectors() { return effectors_; }
  /// Only while it thinks.
  Turn& turn() { return *turn_; }

 protected:
  /// Adds this tick's percepts: by default, all that docs/reference/agentspeak.md lists.
  virtual void sense(std::vector<bdi::Term>& percepts);
  /// Runs the agent's cycles, once percepts, events and messages are in.
  virtual void reason();
  /// By default, the trees of beliefs and intentions, when levels are due.
  virtual void report();
  /// What the step goes back to: by default, a message, an event or a change of percept.
  virtual Attributes grounds_of(const bdi::StepView& step) { return asl::grounds_of(step.origin); }

 private:
  void print(std::string_view text, std::FILE* out) const;

  bdi::Agent agent_{"agent"};
  Effectors effectors_{agent_};
  Mirror mirror_;
  Turn* turn_ = nullptr;
  std::string name_;
  std::uint64_t seed_ = 0;
  std::int64_t busy_ticks_ = 0;                 ///< In a row.
  bdi::Milliseconds last_thought_ = INT64_MAX;  ///< Set by `.stopMAS`.
};

}  // namespace hamlet::asl
