
#include <fmt/core.h>

#include "agents/bdi/interpreter.h"
#include "agents/bdi/program_parser.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::bdi {
namespace {

/// Runs `use(term)`, and puts the clause's place before any error.
template <class Use>
void with_clause(const Clause& clause, const Use& use) {
  const auto placed = [&](const std::exception& error) {
    return InputError(fmt::format("{}:{}: {}", clause.file, clause.line, error.what()));
  };
  try {
    use(clause.term);
  } catch (const Failure& failure) {
    throw placed(failure);
  } catch (const LimitError& error) {
    throw placed(error);
  }
}

}  // namespace

void Interpreter::load(const Program& program, const std::string& space) {
  check_plans_may_change();
  const Clauses clauses = parse_program(
      program, {vocabulary_, checks_actions_, space, generated_spaces_,
                [this](const std::string& name, std::size_t arity, const std::string& rule) {
                  define_rule_function({name, arity, rule});
                }});
  for (const Clause& clause : clauses.plans) {
    const std::array origin{from_self_[0],
                            Term::make("url", {Term::string("file:" + clause.file)})};
    with_clause(clause,
                [&](const Term& plan) { library_.add(compile_plan(plan, clause.file), origin); });
  }

  const auto value_of = [this](const Term& term) {
    const Trial trial(solver_);
    return sourced(Renamer()(solver_.build(term, nullptr)));
  };
  for (const Term& belief : std::exchange(setup_.beliefs, {}))
    add_belief(sourced(Renamer()(belief)));
  // The newest is found first, so these go in from the last.
  for (std::size_t i = clauses.beliefs.size(); i-- > 0;) {
    with_clause(clauses.beliefs[i], [&](const Term& belief) {
      if (belief.is(Op::kRule)) return add_rule(belief);
      if (belief.has_variables()) return add_rule(rule_term(belief, Term::atom("true")));
      add_belief(value_of(belief));
    });
  }
  for (const Term& goal : std::exchange(setup_.goals, {}))
    spawn(Trigger::kAchieve, sourced(Renamer()(goal)));
  for (const Clause& clause : clauses.goals) {
    with_clause(clause, [&](const Term& goal) { spawn(Trigger::kAchieve, value_of(goal)); });
  }
}

void Interpreter::define_rule_function(const RuleFunction& function) {
  // A function that is running must not be replaced.
  if (vocabulary_.functions.find(Term::atom(function.name)) != nullptr) return;
  rule_functions_.push_back(function);
  const Op op = function.rule.find('.') == std::string::npos ? Op::kLiteral : Op::kInternal;
  vocabulary_.functions.define(
      function.name, function.arity, [this, op, rule = Term::atom(function.rule)](Call& call) {
        std::vector<Term> arguments;
        arguments.reserve(call.size() + 1);
        for (std::size_t i = 0; i < call.size(); ++i) arguments.push_back(call[i]);
        const Term result = arguments.emplace_back(Term::variable());
        const Term query = Term::structure(op, rule, arguments);
        const Trial trial(solver_);
        if (!solver_.solve(query, nullptr) || !followed(result).is_number()) {
          throw Failure(fmt::format("{} gives no number for {}", to_string(resolved(query)),
                                    call.name().text()));
        }
        return followed(result).value();
      });
}

void Interpreter::copy_mind(Interpreter& other) {
  generated_spaces_ = other.generated_spaces_;
  properties_ = other.properties_;
  setup_ = other.setup_;
  for (const RuleFunction& function : other.rule_functions_) define_rule_function(function);
  for (const auto& plan : other.library_.plans()) {
    library_.add(compile_plan(other.value_in(*plan, plan->code), plan->file), {});
  }
  for (const Term& fact : other.beliefs_.facts()) beliefs_.add(Renamer()(fact), true);
  for (const Term& rule : other.beliefs_.rules({})) add_rule(rule, true);
}

std::string Interpreter::source() {
  std::string text;
  for (const RuleFunction& function : rule_functions_) {
    text +=
        fmt::format("{{ register_function({}, {}, {}) }}\n", to_source(Term::string(function.name)),
                    function.arity, to_source(Term::string(function.rule)));
  }
  for (const Term& fact : beliefs_.facts()) text += to_source(fact) + ".\n";
  for (const Term& rule : beliefs_.rules({})) {
    text += fmt::format("{} :- {}.\n", to_source(rule[0]), to_source(rule[1]));
  }
  for (const auto& plan : library_.plans()) text += to_clause(value_in(*plan, plan->code)) + '\n';
  return text;
}

}  // namespace hamlet::bdi
