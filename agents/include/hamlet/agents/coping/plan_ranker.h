#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hamlet/agents/bdi/agent.h"
#include "hamlet/agents/coping/learner.h"

namespace hamlet::coping {

/// Lets a learner rank an AgentSpeak agent's labelled plans for `!cope(Situation)`, and learn from
/// how each ends. It defines the `coping.` actions of docs/studies/school.md, so make it before the
/// agent loads its program. The agent copes with one thing at a time.
class PlanRanker {
 public:
  PlanRanker(bdi::Agent& agent, Learner& learner);
  PlanRanker(const PlanRanker&) = delete;
  PlanRanker& operator=(const PlanRanker&) = delete;

  /// Whom or what the running plan is about.
  const std::vector<std::string>& subjects() const { return subjects_; }

  // Each may be left empty.
  std::function<void(const std::string& plan, const std::string& situation)> on_choice;
  std::function<void(const std::string& plan, const Outcome& outcome, double event)> on_evaluation;

 private:
  std::size_t choose(const bdi::Term& goal, std::span<const bdi::PlanOption> options);
  void conclude(const std::string& plan, const std::string& situation);
  void read_outcome(const bdi::Call& call, Outcome& outcome) const;

  Learner& learner_;
  Outcome outcome_;
  std::vector<std::string> subjects_;
};

}  // namespace hamlet::coping
