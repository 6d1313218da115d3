#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

bool Interpreter::select_plan(Intention& intention) {
  current_ = &intention;
  intention.state = State::kRunning;
  const Event& event = intention.event;
  const Plan* interpretation = std::exchange(intention.interpretation, nullptr);
  if (intention.frames.empty()) intention.origin = event.origin;
  tries_plans_ = true;
  const bool offered = library_.features().subplans && intention.frames.empty() &&
                       is_belief_change(event.trigger) && interpretation == nullptr &&
                       offer_to_subplans(event);
  const PlanGroup& group = candidates(intention, event.trigger, event.literal);
  const Plan* plan = nullptr;
  if (interpretation != nullptr) {
    plan = first_applicable(intention, {&interpretation, 1});
  } else if (intention.mail && group.named == 0) {
    plan = nullptr;  // A plan for any goal is not meant for messages.
  } else if (group.has_utilities || event.tried || selects_options_ ||
             (group.has_labels && hooks_.choose_plan)) {
    plan = best_applicable(intention, group);
  } else {
    plan = first_applicable(intention, group.plans);
  }
  tries_plans_ = false;

  bool did_something = true;
  if (intention.state == State::kDropped ||
      (plan == nullptr && (offered || interpretation != nullptr))) {
    retire(intention);
  } else if (plan != nullptr) {
    intention.mail.reset();
    push_frame(intention, *plan);
  } else {
    did_something = do_without_plan(intention, group);
  }
  current_ = nullptr;
  return did_something;
}

bool Interpreter::do_without_plan(Intention& intention, const PlanGroup& group) {
  const Event& event = intention.event;
  if (const std::unique_ptr<Message> mail = std::move(intention.mail)) {
    retire(intention);
    obey(*mail);
  } else if (!is_belief_change(event.trigger) && !is_goal_state(event.trigger)) {
    const std::string_view lack = group.plans.empty() ? "relevant" : "applicable";
    intention.state = State::kDeliberating;
    intention.parked = true;
    fail(intention, {group.plans.empty() ? "no_relevant" : "no_applicable",
                     fmt::format("no {} plan for {}{}", lack, sign_of(event.trigger),
                                 to_string(event.literal.with_annotations({})))});
  } else if (intention.frames.empty()) {
    if (setup_.requeues && is_belief_change(event.trigger)) {
      if (unanswered_.size() >= kMostPending) exceeded(kMostPending, "events that wait for a plan");
      unanswered_.push_back({event.trigger, event.literal});
    }
    retire(intention);
    return false;
  } else {
    // A stale event would be taken for the cause of the plan's next failure.
    intention.event = {};
    intention.frames.back().step = intention.step().next;
    enqueue(intention, State::kReady);
  }
  return true;
}

bool Interpreter::applies(const Plan& plan, const Term& literal, Term* slots,
                          const Solver::Accept* accept) {
  const Solver::Mark mark = solver_.mark();
  try {
    if (solver_.unify_head(plan.head, slots, literal) &&
        (plan.context ? solver_.solve(plan.context, slots, accept)
                      : accept == nullptr || (*accept)())) {
      return true;
    }
  } catch (const Failure& failure) {
    if (hooks_.warn) {
      hooks_.warn(
          fmt::format("{}:{}: the plan does not apply: {}", plan.file, plan.line, failure.what()));
    }
  }
  solver_.undo(mark);
  return false;
}

const Plan* Interpreter::first_applicable(Intention& intention,
                                          std::span<const Plan* const> plans) {
  Renamer fresh;
  const Term literal = fresh(intention.event.literal);
  Term answer = fresh(intention.event.reply);
  const std::size_t base = intention.slots.size();
  for (const Plan* plan : plans) {
    intention.slots.resize(base + plan->slots);
    Term* slots = &intention.slots[base];
    if (plan->parent != nullptr && !enter_scope(intention, *plan, slots)) continue;
    if (!applies(*plan, literal, slots, nullptr)) {
      if (plan->parent != nullptr) intention.slots.resize(base);
      continue;
    }
    take_if_newer(intention.event.origin, solver_.origin());
    solver_.commit();
    intention.slots[base + Plan::kAnswerSlot] = std::move(answer);
    return plan;
  }
  intention.slots.resize(base);
  return nullptr;
}

const Plan* Interpreter::best_applicable(Intention& intention, const PlanGroup& group) {
  const Event& event = intention.event;
  Renamer fresh;
  const Term literal = fresh(event.literal);
  const Term answer = fresh(event.reply);
  const std::vector<Term> tried = event.tried.items();
  const bool hook_chooses = group.has_labels && hooks_.choose_plan;
  const std::size_t base = intention.slots.size();
  std::vector<PlanOption> options;
  struct Answer {
    const Plan* plan;
    Term values;
    Term origin;
  };
  std::vector<Answer> bindings;

  const Plan* plan = nullptr;
  const Solver::Accept weigh = [&] {
    Term* slots = &intention.slots[base];
    if (selects_options_ && !is_selectable(intention, *plan, slots)) return false;
    const double utility = plan->utility ? solver_.evaluate(plan->utility, slots) : 0;
    if (!hook_chooses) {
      if (!options.empty() && !(utility > options[0].utility))
        return !plan->utility && !selects_options_;
      options.clear();
      bindings.clear();
    }
    if (options.size() >= kMostPending) exceeded(kMostPending, "options for one event");
    options.push_back(
        {hook_chooses ? Renamer()(solver_.build(plan->label, slots)) : Term(), utility});
    bindings.push_back({plan, snapshot(slots, plan->slots), solver_.origin()});
    // Other answers of the context matter only if they can be told apart.
    return !plan->label.is_pattern() && !selects_options_;
  };
  for (const Plan* candidate : group.plans) {
    plan = candidate;
    if (std::ranges::count(tried, Term::number(plan->serial)) > 0) continue;
    intention.slots.resize(base);
    intention.slots.resize(base + plan->slots);
    if (plan->parent != nullptr && !enter_scope(intention, *plan, &intention.slots[base])) continue;
    intention.slots[base + Plan::kAnswerSlot] = answer;
    const Trial trial(solver_);
    applies(*plan, literal, &intention.slots[base], &weigh);
  }
  intention.slots.resize(base);
  if (options.empty()) return nullptr;
  const std::optional<std::size_t> chosen =
      hook_chooses ? hooks_.choose_plan(event.literal, options) : 0;
  if (!chosen) return nullptr;
  const auto& [best, values, origin] = bindings.at(*chosen);
  take_if_newer(intention.event.origin, origin);
  intention.slots.resize(base + best->slots);
  restore(values, &intention.slots[base]);
  return best;
}

bool Interpreter::is_selectable(const Intention& intention, const Plan& plan, Term* slots) {
  const Event& event = intention.event;
  const Term id = intention.frames.empty() ? Term::number(-1) : Term::number(intention.id);
  const Term query = Term::make(
      "select__option", {trigger_term(event.trigger, Renamer()(event.literal)).bare(), id,
                         value_in(plan, plan.code, slots).bare(), bindings_of(plan, slots)});
  const Trial trial(solver_);
  return solver_.solve(query, nullptr);
}

void Interpreter::instantiate(Intention& intention, const Plan& plan) {
  Term& literal = intention.event.literal;
  if (!plan.head.is_literal() || literal.annotation("try_all")) return;
  Term* slots = &intention.slots[intention.slots.size() - plan.slots];
  const Trial trial(solver_);
  Renamer fresh;
  for (std::size_t i = 0; i < literal.arity(); ++i) {
    if (!literal[i].has_variables()) continue;
    solver_.unify(literal[i], nullptr, fresh(solver_.build(plan.head[i], slots)), nullptr);
  }
  literal = resolved(literal);
}

// Of the plans that only wait for a last subgoal, one for each goal is enough to find the same
// failure plan. That is what lets tail calls, mutual ones too, run in constant memory.
bool Interpreter::merge_spent_frames(Intention& intention) {
  std::vector<Frame>& frames = intention.frames;
  bool reuses_top = false;
  bool under_merged = false;
  for (std::size_t i = frames.size(); i-- > 0 && frames[i].spent;) {
    const Frame& older = frames[i];
    // Meta-events tell when a goal ends, so then only those frames go that Jason lets go.
    if (library_.features().goal_states && (i + 1 < frames.size() || !is_goal(older.event.trigger)))
      break;
    under_merged =
        older.failed ? under_merged : older.event.literal.key() == intention.event.literal.key();
    if (!under_merged) continue;
    if (!older.failed) {
      intention.event.deadline = std::min(intention.event.deadline, older.event.deadline);
      report(older.event, {"achieved", "finished"});
    }
    if (older.label && hooks_.plan_ended) hooks_.plan_ended(older.label, older.event.literal, true);
    if (i + 1 == frames.size()) {
      reuses_top = true;
    } else {
      frames.erase(frames.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  return reuses_top;
}

void Interpreter::push_frame(Intention& intention, const Plan& plan) {
  std::vector<Frame>& frames = intention.frames;
  if (plan.trigger == Trigger::kAchieve) report(intention.event, {"executing"});
  if (intention.event.literal.has_variables()) instantiate(intention, plan);
  const bool reuses_top = is_goal(plan.trigger) && merge_spent_frames(intention);
  if (frames.size() >= kMostDepth) {
    exceeded(kMostDepth,
             fmt::format("subgoals inside each other, the last being {}/{}",
                         intention.event.literal.text(), intention.event.literal.arity()));
  }
  if (!reuses_top) frames.emplace_back();
  const bool atomic = plan.atomic || (frames.size() > 1 && frames[frames.size() - 2].atomic);
  Frame& frame = frames.back();
  frame.step = 0;
  frame.spent = false;
  frame.label = {};
  frame.plan = &plan;
  frame.event = std::move(intention.event);
  intention.event.deadline = kNever;
  frame.base = static_cast<std::uint32_t>(intention.slots.size() - plan.slots);
  frame.atomic = atomic;
  enqueue(intention, State::kReady);
  if (plan.outlasts_body && (plan.condition || !plan.subplans.empty())) {
    frame.entry = snapshot(intention.top_slots(), plan.slots);
    if (plan.condition && !std::exchange(intention.conditioned, true))
      conditioned_.push_back(intention.ref());
  }
  if (!plan.label) return;

  Term* slots = intention.top_slots();
  try {
    const Trial trial(solver_);
    if (hooks_.plan_ended) frame.label = Renamer()(solver_.build(plan.label, slots));
    if (!plan.timed) return;
    const double duration = std::clamp(solver_.evaluate(plan.timed, slots), 0.0, 1e15);
    frame.attempt = std::make_unique<Attempt>(
        Attempt{now_ + std::llround(duration), 0, snapshot(slots, plan.slots)});
    intention.timed = true;
    quiet_until_ = std::min(quiet_until_, frame.attempt->deadline);
  } catch (const Failure& failure) {
    fail(intention, {"bad_label", failure.what()});
  }
}

}  // namespace hamlet::bdi
