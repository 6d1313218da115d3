#include "hamlet/agents/coping/plan_ranker.h"

#include <algorithm>
#include <cmath>

#include "hamlet/proto/text.h"

namespace hamlet::coping {
namespace {

using bdi::Call;
using bdi::Term;

bool is_coping(const Term& goal) { return goal.is("cope", 1); }

/// `sad(lonely)` is `sad_lonely`, which can stand in a key.
std::string situation_of(const Term& term) {
  std::string name = lower(term.is_literal() ? std::string(term.text()) : bdi::to_text(term));
  for (const Term& part : term.arguments()) name += '_' + situation_of(bdi::followed(part));
  return name;
}

}  // namespace

PlanRanker::PlanRanker(bdi::Agent& agent, Learner& learner) : learner_(learner) {
  agent.hooks().choose_plan = [this](const Term& goal, std::span<const bdi::PlanOption> options) {
    return std::optional(choose(goal, options));
  };
  agent.hooks().plan_ended = [this](const Term& label, const Term& goal, bool /*succeeded*/) {
    if (is_coping(goal)) conclude(lower(label.text()), situation_of(bdi::followed(goal[0])));
  };
  agent.define("coping.outcome", 1, [this](Call& call) {
    read_outcome(call, outcome_);
    return true;
  });
  agent.define("coping.about", 1, [this](Call& call) {
    subjects_.push_back(call.text(0));
    return true;
  });
  agent.define("coping.react", 2, [this](Call& call) {
    Outcome outcome;
    read_outcome(call, outcome);
    learner_.react(outcome, std::vector{call.text(1)});
    return true;
  });
  agent.define("coping.reappraise", 2, [this](Call& call) {
    if (!std::isfinite(call.number(1))) call.expected(1, "a finite number");
    learner_.reappraise(call.text(0), call.number(1));
    return true;
  });
  agent.define("coping.feels", 1,
               [this](Call& call) { return call.unify(0, Term::number(learner_.expressed())); });
  agent.define_function("coping.opinion", 1,
                        [this](Call& call) { return learner_.opinion(call.text(0)); });
}

void PlanRanker::read_outcome(const Call& call, Outcome& outcome) const {
  const std::vector<std::string>& variables = learner_.settings().variables;
  for (const Term& pair : call.list(0)) {
    if (!pair.is_literal() || pair.arity() != 1 || !pair[0].is_number() ||
        !std::isfinite(pair[0].value()) || std::ranges::count(variables, pair.text()) == 0) {
      call.expected(0, "a list of name(Number), with names among " + join(variables, ", "));
    }
    outcome[std::string(pair.text())] = std::clamp(pair[0].value(), -1.0, 1.0);
  }
}

std::size_t PlanRanker::choose(const Term& goal, std::span<const bdi::PlanOption> options) {
  if (!is_coping(goal)) {
    return static_cast<std::size_t>(
        std::ranges::max_element(options, {}, &bdi::PlanOption::utility) - options.begin());
  }
  std::vector<std::string> plans;
  for (const bdi::PlanOption& option : options) plans.push_back(lower(option.label.text()));
  const std::string situation = situation_of(bdi::followed(goal[0]));
  const std::size_t chosen = learner_.choose(situation, plans);
  outcome_.clear();
  subjects_.clear();
  if (on_choice) on_choice(plans[chosen], situation);
  return chosen;
}

void PlanRanker::conclude(const std::string& plan, const std::string& situation) {
  const double event = learner_.evaluate(outcome_, subjects_);
  learner_.learn(situation, plan, event);
  if (on_evaluation) on_evaluation(plan, outcome_, event);
}

}  // namespace hamlet::coping
