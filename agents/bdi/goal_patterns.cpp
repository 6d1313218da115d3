#include "agents/bdi/goal_patterns.h"

#include <algorithm>

#include <fmt/core.h>

#include "agents/bdi/head_arithmetic.h"
#include "agents/bdi/term_parser.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

struct GoalPattern {
  std::string_view name;
  /// What its plans call its arguments, a letter each. G is the goal.
  std::string_view parameters;
  /// The pattern that is applied to the goal first. With `replaceable`, a further argument names
  /// another.
  std::string_view base;
  bool replaceable;
  std::string_view before;
  std::string_view after;
};

constexpr std::array<GoalPattern, 9> kGoalPatterns{{
    {"dg", "G", "", false, "+!G : G. +!G : .intend(::G).", "+G <- .succeed_goal(::G)."},
    {"bdg", "G", "dg", false, "", "-!G <- !G."},
    {"ebdg", "G", "", false, "+!G : G.",
     "-!G <- !G. +G <- .abolish(::p__f(_, G)); .succeed_goal(::G). -G <- .abolish(::p__f(_, G))."},
    {"bc", "G", "bdg", true, "", "+!G <- !G."},
    {"smc", "GF", "bc", false, "", "+F <- .fail_goal(::G)."},
    {"rc", "GM", "bc", false, "", "-M <- .succeed_goal(::G)."},
    {"omc", "GFM", "bc", false, "", "+F <- .drop_intention(::G). -M <- .succeed_goal(::G)."},
    {"mg", "G", "bc", true, "", "-G <- !G."},
    // Its trigger and its context are strings, so rewrite() makes its first two plans.
    {"sga", "TCG", "", false, "",
     "+!f__g(G) <- +f__l(G); !G; -f__l(G). -!f__g(G) <- -f__l(G). -f__l(G) : f__l(G) <- !f__g(G)."},
}};

class PatternWriter {
 public:
  PatternWriter(const Clause& directive, const std::string& space, const Vocabulary& vocabulary,
                Clauses& clauses)
      : directive_(directive), space_(space), vocabulary_(vocabulary), clauses_(clauses) {}

  void rewrite(const Term& call) {
    const auto* pattern = std::ranges::find(kGoalPatterns, call.text(), &GoalPattern::name);
    if (pattern == kGoalPatterns.end())
      throw InputError("there is no pattern " + quote(to_string(call)));
    const std::size_t count = pattern->parameters.size();
    const bool names_base = pattern->replaceable && call.arity() == count + 1;
    if (call.arity() != count && !names_base) {
      throw InputError(
          fmt::format("{} takes {} argument{}", call.text(), count, count > 1 ? "s" : ""));
    }
    const bool sequenced = pattern->name == "sga";
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_text = sequenced && i < 2;
      if (is_text ? call[i].is_string() : call[i].is_literal()) continue;
      throw InputError(fmt::format("argument {} of {} must be a {}", i + 1, call.text(),
                                   is_text ? "string" : "literal"));
    }
    if (!pattern->base.empty()) {
      rewrite(names_base ? call[count] : Term::make(pattern->base, {call[0]}));
    } else if (!sequenced) {
      check_results(in_namespace(call[0], space_), pattern->name == "ebdg");
    }
    std::string before(pattern->before);
    if (sequenced) {
      before = fmt::format(
          "{0} : not f__l(_) & ({1}) <- !f__g({2}). {0} : f__l(_) & ({1}) <- +f__l({2}).",
          call[0].text(), call[1].text(), to_source(call[2]));
    }
    std::vector<Clause>& plans = clauses_.plans;
    const std::vector<Clause> first = plans_in(before, sequenced ? "" : pattern->parameters, call);
    plans.insert(plans.begin(), first.begin(), first.end());
    std::ranges::move(plans_in(pattern->after, pattern->parameters, call),
                      std::back_inserter(plans));
    if (pattern->name == "mg") clauses_.beliefs.push_back(here(in_namespace(call[0], space_)));
  }

 private:
  Clause here(Term term) const { return {std::move(term), directive_.file, directive_.line}; }

  /// The plans of a text, with the call's arguments for the variables that `parameters` names.
  std::vector<Clause> plans_in(std::string_view text, std::string_view parameters,
                               const Term& call) const {
    Tokens tokens(text, std::string(call.text()));
    TermParser::Names names;
    TermParser parser(tokens, names, &vocabulary_);
    parser.set_space(space_);
    std::vector<Clause> plans;
    while (!tokens.at_end()) {
      parser.begin_clause();
      const Term plan = parser.plan();
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (const Term variable = parser.variable_named(parameters.substr(i, 1))) {
          variable.binding() = call[i];
        }
      }
      PlanParts parts = PlanParts::of(resolved(plan));
      parts.line = directive_.line;
      parts.body = parts.body.map([&](const Term& step) { return step.at_line(parts.line); });
      plans.push_back(here(parts.term()));
    }
    return plans;
  }

  /// Each plan for the goal ends by testing it. With `once_each`, none is tried twice.
  void check_results(const Term& goal, bool once_each) {
    BeliefBase no_beliefs;
    Solver solver(no_beliefs, vocabulary_);
    int number = 0;
    for (Clause& clause : clauses_.plans) {
      PlanParts plan = PlanParts::of(clause.term);
      const TriggeringEvent event = *as_triggering_event(plan.trigger);
      const Term own =
          event.literal.is_literal() ? event.literal.with_annotations({}) : event.literal;
      if (event.trigger != Trigger::kAchieve ||
          !solver.matches(trigger_term(event.trigger, own), trigger_term(event.trigger, goal))) {
        continue;
      }
      std::vector<Term> steps(plan.body.arguments().begin(), plan.body.arguments().end());
      steps.push_back(step_term("?", own, plan.line));
      if (once_each) {
        const Term local = own.is_literal() ? in_namespace(own, kDefaultNamespace) : own;
        const Term tried =
            in_namespace(Term::make("p__f", {Term::number(++number), local}), space_);
        plan.context =
            both(Term::structure(Op::kNot, Term::atom("not"), {&tried, 1}), plan.context);
        steps.insert(steps.begin(), step_term("+", tried, plan.line));
      }
      plan.body = body_term(steps);
      clause.term = plan.term();
    }
  }

  const Clause& directive_;
  const std::string& space_;
  const Vocabulary& vocabulary_;
  Clauses& clauses_;
};

}  // namespace

bool is_goal_pattern(std::string_view name) {
  return std::ranges::count(kGoalPatterns, name, &GoalPattern::name) > 0;
}

void apply_goal_pattern(const Clause& directive, const std::string& space,
                        const Vocabulary& vocabulary, Clauses& clauses) {
  PatternWriter(directive, space, vocabulary, clauses).rewrite(directive.term);
}

}  // namespace hamlet::bdi
