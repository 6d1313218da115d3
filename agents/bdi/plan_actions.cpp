
#include <fmt/core.h>

#include "agents/bdi/interpreter.h"
#include "agents/bdi/term_parser.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::bdi {
namespace {

std::vector<Term> one_or_many(const Term& term) {
  return term.is_list() ? term.items() : std::vector{term};
}

Term label_in(const Term& given) {
  if (given.is_literal()) return given;
  if (!given.is_string()) throw Failure(to_string(given) + " is not a plan's label");
  try {
    return parse_term(given.text().substr(given.text().starts_with('@') ? 1 : 0));
  } catch (const InputError& error) {
    throw Failure(error.what());
  }
}

}  // namespace

Term Interpreter::value_in(const Plan& plan, const Term& pattern, Term* slots) {
  std::vector<Term> unset(slots == nullptr ? plan.slots : 0);
  const Trial trial(solver_);
  return Renamer()(solver_.build(pattern, slots == nullptr ? unset.data() : slots));
}

std::vector<Term> Interpreter::relevant_plans(const TriggeringEvent& event) {
  // It fits a plan for any source.
  Term literal = event.literal;
  const Term any_source = Term::make("source", {Term::variable()});
  if (literal.is_variable()) {
    literal = Term::structure(Op::kAnnotated, Term::atom("[]"), {&event.literal, 1},
                              Term::list({&any_source, 1}));
  } else if (literal.is_literal() && !literal.annotation("source")) {
    literal = literal.annotated(any_source);
  }
  const Term wanted = trigger_term(event.trigger, literal);
  std::vector<Term> found;
  const auto consider = [&](const Plan& plan) {
    if (plan.trigger == event.trigger && solver_.matches(value_in(plan, plan.code[1]), wanted)) {
      found.push_back(value_in(plan, plan.code));
    }
  };
  if (literal.is_literal()) {
    for (const Plan* plan : library_.plans_for(event.trigger, literal).plans) consider(*plan);
  } else {
    for (const auto& plan : library_.plans()) consider(*plan);
  }
  return found;
}

void Interpreter::check_plans_may_change() const {
  if (tries_plans_) throw Failure("a plan's context cannot add or remove plans");
}

void Interpreter::add_plans(const Term& plans, const Term& source, bool first) {
  check_plans_may_change();
  const bool in_plan = current_ != nullptr && !current_->frames.empty();
  for (Term code : one_or_many(plans)) {
    try {
      if (code.is_string()) code = parse_plan(code.text(), vocabulary_);
    } catch (const InputError& error) {
      throw Failure(error.what());
    }
    if (!code.is(Op::kPlan)) throw Failure(to_string(code) + " is not a plan");
    const std::string file =
        in_plan ? current_->frames.back().plan->file : fmt::format("plan from {}", to_text(source));
    library_.learn(compile_plan(code, file), source, first);
  }
}

void Interpreter::remove_plans(const Term& labels, const Term& source) {
  check_plans_may_change();
  for (const Term& given : one_or_many(labels)) {
    const Plan* plan = library_.labelled(given.is(Op::kPlan) ? given[0] : label_in(given));
    if (plan == nullptr && given.is(Op::kPlan)) plan = library_.equal_to(*compile_plan(given, ""));
    if (plan != nullptr) library_.remove(*plan, source);
  }
}

bool Interpreter::each_labelled_plan(Call& call) {
  if (call[0].is_variable() && !call[1].is_variable()) {
    const Plan* plan = library_.labelled(label_in(call[1]));
    return plan != nullptr && call.unify(0, value_in(*plan, plan->code));
  }
  if (call[0].is(Op::kPlan) && call[1].is_variable()) return call.unify(1, call[0][0]);
  std::vector<Term> answers;
  for (const auto& plan : library_.plans()) {
    const Term code = value_in(*plan, plan->code);
    answers.push_back(call.answer({code, code[0]}));
  }
  return call.each(Call::kWholeCall, Term::list(answers));
}

void Interpreter::list_plans(const Call& call) {
  if (call.size() == 1) {
    for (const Term& plan : relevant_plans(event_at(call, 0))) print(to_string(plan.bare()), true);
    return;
  }
  std::string text;
  const std::string* file = nullptr;
  for (const auto& plan : library_.plans()) {
    if (file == nullptr || *file != plan->file)
      text += fmt::format("\n\n// plans from file:{}\n\n", plan->file);
    file = &plan->file;
    text += to_string(value_in(*plan, plan->code).bare()) + '\n';
  }
  print(text + '\n', true);
}

void Interpreter::define_plan_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  const auto source_in = [this](const Call& call) {
    return call.size() > 1 ? call[1] : from_self_[0][0];
  };
  actions.define(".add_plan", {1, 3}, [this, source_in](Call& call) {
    add_plans(call[0], source_in(call), call.size() == 3 && call.text(2) == "begin");
    return true;
  });
  actions.define(".remove_plan", {1, 2}, [this, source_in](Call& call) {
    remove_plans(call[0], source_in(call));
    return true;
  });
  actions.define(".plan_label", 2, [this](Call& call) { return each_labelled_plan(call); });
  actions.define(".relevant_plans", {2, 3}, [this](Call& call) {
    std::vector<Term> plans = relevant_plans(event_at(call, 0));
    if (!call.unify(1, Term::list(plans))) return false;
    for (Term& plan : plans) plan = plan[0];
    return call.size() == 2 || call.unify(2, Term::list(plans));
  });
  actions.define(".relevant_plan", 2, [this](Call& call) {
    if (call[0].is_variable() && call[1].is(Op::kPlan)) return call.unify(0, call[1][1]);
    return call.each(1, Term::list(relevant_plans(event_at(call, 0))));
  });
  actions.define(".list_plans", {0, 1}, [this](Call& call) {
    list_plans(call);
    return true;
  });
}

}  // namespace hamlet::bdi
