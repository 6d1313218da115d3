
#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

void Interpreter::define_belief_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  actions.define(".abolish", 1, [this](Call& call) {
    abolish(call[0]);
    return true;
  });
  for (const bool last : {false, true}) {
    actions.define(last ? ".assertz" : ".asserta", 1, [this, last](Call& call) {
      const Term given = Renamer()(call[0]);
      if (!given.is(Op::kRule) && !given.is_literal()) call.expected(0, "a literal or a rule");
      given.is(Op::kRule) ? add_rule(given, last)
                          : add_belief(sourced(given), running_origin(), last);
      return true;
    });
  }
  actions.define(".belief", 1, [this](Call& call) {
    std::vector<Term> found = facts_matching(call[0]);
    // A belief with a variable is kept as a rule.
    for (const Term& rule : beliefs_.rules(call[0])) {
      if (rule[1].is("true", 0) && !rule[0].is_pattern()) found.push_back(rule[0]);
    }
    for (Term& fact : found) fact = Renamer()(fact);
    return call.each(0, Term::list(found));
  });
  actions.define(".relevant_rules", 2, [this](Call& call) {
    const Term wanted = trigger_term(Trigger::kTest, call[0]);
    std::vector<Term> found;
    for (const Term& rule : beliefs_.rules(call[0])) {
      // As code, so that arithmetic in the head is left alone.
      if (!solver_.matches(wanted, trigger_term(Trigger::kTest, rule[0]))) continue;
      found.push_back(rule_term(without_sources(rule[0]), rule[1]));
    }
    return call.unify(1, Term::list(found));
  });
  actions.define(".list_rules", 0, [this](Call&) {
    for (const Term& rule : beliefs_.rules({})) print(to_string(rule.bare()), true);
    return true;
  });
  actions.define(".signal", {1, 2}, [this](Call& call) {
    const TriggeringEvent event = event_at(call, 0);
    if (!event.literal.is_literal()) call.expected(0, "an event with a literal");
    const Term literal = sourced(Renamer()(event.literal));
    spawn(event.trigger, call.size() == 2 ? literal.annotated(Term::atom("signal")) : literal,
          running_origin());
    return true;
  });
  // Percepts arrive whenever they change, so there is nothing to ask for.
  actions.define(".perceive", 0, [](Call&) { return true; });
}

void Interpreter::define_namespace_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  actions.define(".namespace", 1,
                 [this](Call& call) { return call.each(0, beliefs_.namespaces()); });
  actions.define(".namespace_set_prop", 3, [this](Call& call) {
    if (properties_.size() >= kMostItems) exceeded(kMostItems, "properties of namespaces");
    properties_[{call.text(0), call.text(1)}] = Renamer()(call[2]);
    return true;
  });
  actions.define(".namespace_get_prop", {2, 4}, [this](Call& call) {
    const std::string space = call.text(0);
    if (!call[1].is_variable()) {
      const auto found = properties_.find({space, call.text(1)});
      if (found != properties_.end())
        return call.size() == 2 || call.unify(2, Renamer()(found->second));
      return call.size() < 4 || call.unify(2, call[3]);
    }
    std::vector<Term> answers;
    for (auto at = properties_.lower_bound({space, ""});
         at != properties_.end() && at->first.first == space; ++at) {
      answers.push_back(call.answer(
          {call[0], Term::atom(at->first.second), Renamer()(at->second), Term::variable()}));
    }
    return call.each(Call::kWholeCall, Term::list(answers));
  });
}

}  // namespace hamlet::bdi
