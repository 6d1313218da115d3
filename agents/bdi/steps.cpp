#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

namespace {

/// Whether a last subgoal starts the plans' loop again. In a loop of several goals, the first one
/// to come round does so.
bool begins_round(const std::vector<Frame>& frames, const Term& goal) {
  for (const Frame& frame : frames | std::views::reverse) {
    if (!frame.spent) break;
    if (frame.event.literal.key() == goal.key()) return true;
    if (frame.event.begins_round) break;
  }
  return false;
}

Term origin_of_loop(const Intention& intention) {
  for (const Frame& frame : intention.frames | std::views::reverse) {
    if (!frame.spent) return frame.event.origin;
  }
  return intention.origin;
}

}  // namespace

void Interpreter::execute(Intention& intention) {
  current_ = &intention;
  intention.state = State::kRunning;
  const Frame& frame = intention.frames.back();
  fault_.reset();
  if (frame.step == frame.plan->body.size()) {
    finish_plans(intention);
  } else {
    const Step& step = intention.step();
    try {
      run_step(intention, step);
    } catch (const Failure& failure) {
      const bool on_world = step.type == Step::Type::kAction && !step.term.is(Op::kInternal);
      fault_ = Fault{on_world ? "action_failed" : "ia_failed", failure.what()};
    }
  }
  may_wait_ = false;
  if (fault_) {
    solver_.undo({});
    if (intention.state == State::kDropped) return retire(intention);
    intention.state = State::kRunning;
    fail(intention, Fault(std::move(*fault_)));
  }
  current_ = nullptr;
  if (!after_step_.empty()) run_after_step();
}

void Interpreter::run_step(Intention& intention, const Step& step) {
  Term* slots = intention.top_slots();
  switch (step.type) {
    case Step::Type::kAchieve: {
      const Frame& frame = intention.frames.back();
      const bool is_last = step.next == frame.plan->body.size() && !frame.attempt &&
                           !frame.plan->outlasts_body && frame.event.literal;
      return post_subgoal(intention, Trigger::kAchieve, literal_of(step, slots), is_last);
    }
    case Step::Type::kSpawn:
      spawn(Trigger::kAchieve, Renamer()(literal_of(step, slots)), running_origin());
      return go_to(intention, step.next);
    case Step::Type::kTest:
      return test(intention, step);
    case Step::Type::kAction:
      return perform(intention, step);
    case Step::Type::kConstraint:
      if (solver_.solve(step.term, slots)) return go_to(intention, step.next);
      fault_ = Fault{"constraint_failed", to_string(code_of(intention, &step)) + " is false"};
      return;
    case Step::Type::kIf:
      return go_to(intention, solver_.solve(step.term, slots) ? step.next : step.otherwise);
    case Step::Type::kWhile:
    case Step::Type::kWhileAgain:
    case Step::Type::kFor:
    case Step::Type::kForAgain:
      return run_loop(intention, step);
    case Step::Type::kForkAll:
    case Step::Type::kForkAny:
      return fork(intention, step);
    case Step::Type::kJoin:
      return join(intention);
    default:
      return change_belief(intention, step);
  }
}

Term Interpreter::literal_of(const Step& step, Term* slots, bool or_code) {
  const Term& written = step.term;
  if (written.is(Op::kLiteral) && !written.annotations()) {
    // The usual case, in one allocation.
    Term made =
        written.map([&](const Term& part) { return solver_.build(part, slots); }, from_self_);
    if (made.has_variables()) return resolved(made);
    return made;
  }
  Term built = resolved(solver_.build(written, slots));
  if (or_code && (built.is(Op::kPlan) || built.is(Op::kRule))) return built;
  if (!built.is_literal()) {
    throw Failure(fmt::format("{} {}", to_string(written),
                              built.is_variable() ? "has no value" : "is not a literal"));
  }
  return sourced(built);
}

void Interpreter::go_to(Intention& intention, std::uint32_t step) {
  solver_.commit();
  if (intention.state == State::kDropped) return retire(intention);
  if (!after_step_.empty()) {
    run_after_step();
    if (intention.state != State::kRunning) return;
  }
  intention.frames.back().step = step;
  // A plan that suspends itself in its last step must be there to be resumed.
  if (intention.suspended) return enqueue(intention, State::kReady);
  finish_plans(intention);
}

void Interpreter::finish_plans(Intention& intention) {
  std::vector<Frame>& frames = intention.frames;
  const bool was_atomic = intention.atomic() && current_ == &intention;
  while (frames.back().step == frames.back().plan->body.size()) {
    if (frames.back().entry && frames.back().plan->condition) {
      intention.wait = {Wait::For::kGoalCondition, now_};
      enqueue(intention, State::kWaiting);
      return report_wait(intention);
    }
    if (const Term& results = frames.back().plan->results) {
      try {
        solver_.solve(results, intention.top_slots());
      } catch (const Failure& failure) {
        solver_.commit();
        intention.state = State::kRunning;
        return fail(intention, {"ia_failed", failure.what()});
      }
      solver_.commit();
    }
    const Term result = std::move(intention.top_slots()[Plan::kAnswerSlot]);
    do {
      if (!frames.back().failed) report(frames.back().event, {"achieved", "finished"});
      pop_frame(intention, true);
    } while (!frames.empty() && frames.back().spent);
    if (frames.empty()) {
      if (const auto question = std::exchange(intention.question, std::nullopt)) {
        answer(*question, Performative::kTell, result ? Renamer()(result) : question->content);
      }
      return retire(intention);
    }
    Frame& caller = frames.back();
    const Term awaited = std::move(caller.awaiting);
    if (awaited && result) solver_.unify(awaited, nullptr, result, nullptr);
    solver_.commit();
    caller.step = intention.step().next;
  }
  enqueue(intention, State::kReady);
  // As in Jason, the step after an atomic plan follows it at once.
  if (was_atomic && !is_held(intention)) atomic_ = &intention;
}

void Interpreter::post_subgoal(Intention& intention, Trigger trigger, Term goal, bool is_last) {
  solver_.commit();
  Frame& frame = intention.frames.back();
  Event& event = intention.event;
  Renamer fresh;
  event.trigger = trigger;
  event.literal = fresh(goal);
  if (is_last) {
    event.reply = fresh(intention.top_slots()[Plan::kAnswerSlot]);
    frame.spent = true;
    intention.slots.resize(frame.base);
  } else if (goal.has_variables()) {
    event.reply = event.literal;
    frame.awaiting = std::move(goal);
  }
  // What the last round believed is no cause of the next.
  event.begins_round = begins_round(intention.frames, event.literal);
  event.origin = event.begins_round ? origin_of_loop(intention) : frame.event.origin;
  if (!event.literal.annotations().shares_node(from_self_)) set_deadline(intention);
  if (awaits_events_ || is_belief_change(trigger)) publish(trigger, event.literal, event.origin);
  enqueue(intention, State::kDeliberating);
  report(event, {"pending"});
}

void Interpreter::test(Intention& intention, const Step& step) {
  Term* slots = intention.top_slots();
  if (solver_.solve(step.term, slots)) return go_to(intention, step.next);
  const Term asked = resolved(solver_.build(step.term, slots));
  if (asked.is_literal() && !candidates(intention, Trigger::kTest, asked).plans.empty()) {
    return post_subgoal(intention, Trigger::kTest, sourced(asked), false);
  }
  fault_ = Fault{"test_goal_failed", fmt::format("Failed to test '{}'", to_string(step.term))};
}

void Interpreter::change_belief(Intention& intention, const Step& step) {
  const Term literal = literal_of(step, intention.top_slots(), step.type != Step::Type::kReplace);
  const bool removes = step.type == Step::Type::kRemove || step.type == Step::Type::kRemoveApart;
  if (literal.is(Op::kPlan)) {
    const Term& self = from_self_[0][0];
    removes ? remove_plans(literal, self)
            : add_plans(literal, self, step.type != Step::Type::kAddLast);
    return go_to(intention, step.next);
  }
  if (literal.is(Op::kRule)) {
    removes ? beliefs_.remove_rule(literal) : add_rule(literal, step.type == Step::Type::kAddLast);
    return go_to(intention, step.next);
  }
  const Term origin = running_origin();
  if (step.type == Step::Type::kReplace) {
    const Trial trial(solver_);
    const Term any =
        literal.map([](const Term&) { return Term::variable(); }, literal.annotations());
    if (const Term old = remove_matching(any)) announce(Trigger::kRemoved, old, origin);
  }
  const Trigger trigger = removes ? Trigger::kRemoved : Trigger::kAdded;
  const Term change =
      removes ? remove_matching(literal)
              : beliefs_.add(Renamer()(literal), step.type == Step::Type::kAddLast, origin);
  if (!change) return go_to(intention, step.next);
  if (step.type == Step::Type::kAddApart || step.type == Step::Type::kRemoveApart ||
      setup_.new_focus) {
    announce(trigger, change, origin);
    return go_to(intention, step.next);
  }
  // As in Jason, a plan for the change runs on top of the plan that made it.
  post_subgoal(intention, trigger, change, false);
}

void Interpreter::perform(Intention& intention, const Step& step) {
  Term* slots = intention.top_slots();
  const bool is_written = step.term.is_literal() || step.term.is(Op::kInternal);
  Term action = is_written ? step.term : resolved(solver_.build(step.term, slots));
  if (action.is_variable()) throw Failure(to_string(step.term) + " has no value");
  if (action.is(Op::kLiteral) || action.is_atom()) {
    action = in_namespace(action, kDefaultNamespace);
  } else if (!is_written) {
    return run_held_code(intention, step, action);
  }
  may_wait_ = true;
  bool succeeded = false;
  if (action.is(Op::kInternal)) {
    succeeded = solver_.solve(action, slots);
  } else {
    const auto* entry = vocabulary_.actions.find(action.name());
    if (entry == nullptr || !entry->arity.admits(action.arity())) {
      throw Failure(fmt::format("there is no action {}/{} here", action.text(), action.arity()));
    }
    Call call(solver_, action, slots);
    succeeded = entry->body(call);
  }
  if (!succeeded) {
    fault_ = Fault{action.is_literal() ? "action_failed" : "ia_failed", ""};
  } else if (intention.state == State::kWaiting) {
    solver_.commit();
    enqueue(intention, State::kWaiting);
    report_wait(intention);
  } else {
    go_to(intention, step.next);
  }
}

// It runs as a subgoal would, which hands back the values of the variables that it shares.
void Interpreter::run_held_code(Intention& intention, const Step& step, const Term& code) {
  if (!code.is(Op::kBody) && !code.is(Op::kInternal) &&
      (code.op() < Op::kAnd || code.is_arithmetic())) {
    throw Failure(to_string(step.term) + " is not an action");
  }
  if (intention.frames.size() >= kMostDepth) exceeded(kMostDepth, "subgoals inside each other");
  Frame& caller = intention.frames.back();
  const PlanParts parts{.trigger = trigger_term(Trigger::kAchieve, Term::atom("body")),
                        .body = folded(body_term({{step_term("", code, step.line)}})),
                        .line = step.line};
  std::vector<Term> shared;
  std::unique_ptr<Plan> made = compile_plan(parts.term(), caller.plan->file, &shared);
  made->parent = caller.plan->scope();
  const Plan& plan = library_.keep(std::move(made));
  solver_.commit();
  caller.awaiting = Term::list(shared);
  const Term own = Renamer()(caller.awaiting);
  const auto base = static_cast<std::uint32_t>(intention.slots.size());
  intention.slots.push_back(own);
  std::ranges::move(own.items(), std::back_inserter(intention.slots));
  intention.frames.push_back({.plan = &plan,
                              .event = {.origin = running_origin()},
                              .base = base,
                              .atomic = caller.atomic});
  finish_plans(intention);
}

Term Interpreter::snapshot(const Term* slots, std::size_t count) {
  return Renamer()(Term::make(Term(), std::span(slots, count)));
}

void Interpreter::restore(const Term& snapshot, Term* slots) {
  std::ranges::copy(Renamer()(snapshot).arguments(), slots);
}

// What a loop binds lasts for one round, so each round starts from a snapshot of the slots.
void Interpreter::run_loop(Intention& intention, const Step& step) {
  Frame& frame = intention.frames.back();
  Term* slots = intention.top_slots();
  if (step.type == Step::Type::kWhile || step.type == Step::Type::kFor) {
    std::vector<Term> rounds;
    const Solver::Accept collect = [&] {
      if (rounds.size() + 1 >= kMostItems) exceeded(kMostItems, "rounds in one for loop");
      rounds.push_back(snapshot(slots, frame.plan->slots));
      return false;
    };
    if (step.type == Step::Type::kFor) solver_.solve(step.term, slots, &collect);
    rounds.push_back(snapshot(slots, frame.plan->slots));
    frame.loops = Term::cons(Term::list(rounds), std::move(frame.loops));
  }
  const Term rounds = frame.loops[0];
  const Term outer = frame.loops[1];
  restore(rounds[0], slots);
  const bool is_for = step.type == Step::Type::kFor || step.type == Step::Type::kForAgain;
  const bool goes_on = is_for ? rounds[1].is(Op::kCons) : solver_.solve(step.term, slots);
  if (!goes_on) {
    frame.loops = outer;
  } else if (is_for) {
    frame.loops = Term::cons(rounds[1], outer);
  }
  go_to(intention, goes_on ? step.next : step.otherwise);
}

}  // namespace hamlet::bdi
