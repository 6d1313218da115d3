#pragma once

#include <functional>
#include <span>
#include <string>

#include "hamlet/agents/affect/simplex.h"
#include "hamlet/agents/bdi/agent.h"

namespace hamlet::appraisal {

/// Gives an AgentSpeak agent emotions by SIMPLEX. It defines the `simplex.` actions of
/// docs/reference/simplex.md, so make it before the agent loads its program.
class GoalAppraiser {
 public:
  GoalAppraiser(bdi::Agent& agent, affect::Simplex& model);
  GoalAppraiser(const GoalAppraiser&) = delete;
  GoalAppraiser& operator=(const GoalAppraiser&) = delete;

  /// Steps the model up to the agent's time.
  void update();

  /// May be left empty.
  std::function<void(const affect::Happening& happening, const std::string& elicitor,
                     std::span<const affect::Felt> elicited)>
      on_experience;

 private:
  void experience(const bdi::Call& call);
  /// Empty for the agent's own name.
  std::string other_named(const bdi::Term& name) const;
  void read_consequences(const bdi::Call& call, affect::Happening& happening) const;
  /// Returns the elicitor.
  std::string read_circumstances(const bdi::Call& call, affect::Happening& happening) const;

  bdi::Agent& agent_;
  affect::Simplex& model_;
  bdi::Milliseconds stepped_to_ = -1;
};

}  // namespace hamlet::appraisal
