
#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {
namespace {

/// What the frame has yet to do, from the step that it is in.
Term rest_of(const Frame& frame) {
  const std::vector<Step>& body = frame.plan->body;
  std::vector<Term> steps;
  for (std::uint32_t at = frame.step; at < body.size() && body[at].type != Step::Type::kJoin;
       at = body[at].after) {
    steps.push_back(body[at].code);
  }
  return body_term(steps);
}

}  // namespace

Term Interpreter::bindings_of(const Plan& plan, const Term* slots) {
  std::vector<Term> pairs;
  for (std::size_t i = 0; slots != nullptr && i < plan.names.size(); ++i) {
    const Term& value = followed(slots[Plan::kAnswerSlot + 1 + i]);
    if (!value || value.is_variable()) continue;
    pairs.push_back(
        Term::make("map", {Term::variable(Term::atom(plan.names[i])), Renamer()(value)}));
  }
  return Term::list(pairs);
}

Term Interpreter::stack_of(Intention& intention) {
  std::vector<Term> means;
  for (std::size_t depth = intention.frames.size(); depth-- > 0;) {
    const Frame& frame = intention.frames[depth];
    if (!frame.event.literal) continue;
    const Plan& plan = *frame.plan;
    const Term code = value_in(plan, rule_term(plan.code[0], rest_of(frame)));
    const Term* slots =
        frame.spent ? frame.last_values.arguments().data() : &intention.slots[frame.base];
    means.push_back(
        Term::make("im", {code[0].annotated(place_annotations(plan.file, plan.line)),
                          trigger_term(frame.event.trigger, Renamer()(frame.event.literal)),
                          code[1], bindings_of(plan, slots)}));
  }
  return Term::list(means);
}

Term Interpreter::reason_of(Intention& intention) {
  const Wait& wait = intention.wait;
  if (intention.state != State::kWaiting)
    return intention.suspended ? Term::atom("suspend_ia") : Term();
  const auto waiting = [&](const Term& what) {
    return Term::make("wait", {Term::number(intention.id)}).annotated(what);
  };
  switch (wait.what) {
    case Wait::For::kAction:
      return code_of(intention, &intention.step());
    case Wait::For::kAnswer:
      return Term::atom("waiting_ask");
    case Wait::For::kJoin:
      return Term::atom("join");
    case Wait::For::kGoalCondition:
      return Term::atom("wait_goal_condition");
    case Wait::For::kTime:
    case Wait::For::kRetry:
      return waiting(Term::make("time", {Term::number(wait.until - wait.since)}));
    default:
      if (!wait.answers.empty())
        return waiting(Renamer()(as_triggering_event(wait.answers[0])->literal));
      return waiting(
          value_in(*intention.frames.back().plan, intention.step().term, intention.top_slots())[0]);
  }
}

bool Interpreter::each_intention(Call& call) {
  const bool only_current = call.size() == 4 && call[3].is("current", 0);
  std::vector<Term> answers;
  for (Intention* intention : only_current ? std::vector{current_} : intentions_in_order()) {
    if (intention == nullptr || intention->frames.empty()) continue;
    Term state = Term::atom(intention->suspended ? "suspended" : "running");
    if (intention->state == State::kWaiting && !intention->suspended) {
      const bool acts = intention->wait.what == Wait::For::kAction;
      state = Term::atom("waiting").annotated(
          Term::make(acts ? "action" : "reason", {reason_of(*intention)}));
    }
    answers.push_back(
        call.answer({Term::number(intention->id), state,
                     call.size() > 2 ? stack_of(*intention) : Term(), Term::variable()}));
  }
  watches_goals_ = true;
  return call.each(Call::kWholeCall, Term::list(answers));
}

void Interpreter::define_inspection_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  actions.define(".intention", {2, 4}, [this](Call& call) { return each_intention(call); });
  actions.define(".current_intention", 1, [this](Call& call) {
    return current_ != nullptr && !current_->frames.empty() &&
           call.unify(0,
                      Term::make("intention", {Term::number(current_->id), stack_of(*current_)}));
  });
  // Only steps know their lines, so any other term is taken to stand where it is asked about.
  actions.define(".get_src_info", 2, [this](Call& call) {
    if (!may_wait_) throw Failure(".get_src_info belongs in the body of a plan");
    const Term given = call[0];
    const bool is_step = given.is(Op::kBody) && given.arity() > 0;
    const Term& subject = is_step ? given[0][0] : given;
    const std::uint32_t line = is_step ? given[0].line() : current_->step().line;
    return subject.is_literal() && call.unify(1, subject.annotated(place_annotations(
                                                     current_->frames.back().plan->file, line)));
  });
  actions.define(".suspended", 2, [this](Call& call) {
    Term reason;
    with_goal(call[0], false, [&](Intention& one, std::size_t depth) {
      if (reason) return;
      const bool acts = one.state == State::kWaiting && one.wait.what == Wait::For::kAction;
      reason = acts ? Term::atom("act") : reason_of(one);
      if (reason) call.unify(0, Renamer()(one.frames[depth].event.literal));
    });
    watches_goals_ = true;
    return reason && call.unify(1, reason);
  });
}

}  // namespace hamlet::bdi
