#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

// Each branch is an intention with its own copy of the plan's variables.
void Interpreter::fork(Intention& intention, const Step& step) {
  solver_.commit();
  const Plan& plan = *intention.frames.back().plan;
  const Term values = snapshot(intention.top_slots(), plan.slots);
  Wait& wait = intention.wait = {Wait::For::kJoin, now_, kNever, ++last_id_};
  for (const Term& start : step.term.items()) {
    Intention& branch = new_helper(intention, intention.frames.size());
    branch.owner.fork = wait.ticket;
    branch.frames.push_back({.plan = &plan,
                             .event = {.origin = running_origin()},
                             .step = static_cast<std::uint32_t>(start.value())});
    branch.slots.resize(plan.slots);
    restore(values, branch.slots.data());
    wait.branches.push_back(branch.ref());
    enqueue(branch, State::kReady);
  }
  wait.branches_left = wait.branches.size();
  wait.joins_due = step.type == Step::Type::kForkAll ? wait.branches.size() : 1;
  enqueue(intention, State::kWaiting);
}

// As in Jason, the plan goes on with the values of the branch that completes the join.
void Interpreter::join(Intention& branch) {
  Intention* forker = forker_of(branch);
  if (forker == nullptr || --forker->wait.joins_due > 0) return retire(branch);
  const Term values = snapshot(branch.top_slots(), branch.frames.back().plan->slots);
  branch.owner = {};
  retire(branch);
  Term* slots = forker->top_slots();
  for (std::size_t i = 0; i < values.arity(); ++i) {
    if (!slots[i]) {
      slots[i] = values[i];
    } else if (values[i] && slots[i].has_variables()) {
      solver_.unify(slots[i], nullptr, values[i], nullptr);
    }
  }
  solver_.commit();
  dequeue(*forker);
  forker->state = State::kRunning;
  forker->frames.back().step = forker->step().next;
  finish_plans(*forker);
}

Intention* Interpreter::forker_of(const Intention& branch) {
  Intention* forker = branch.owner.fork != 0 ? branch.owner.intention.get() : nullptr;
  return forker != nullptr && forker->wait.ticket == branch.owner.fork ? forker : nullptr;
}

void Interpreter::hold_branches(Intention& forker) {
  if (forker.wait.branches.empty()) return;
  for (std::vector<Intention*> open{&forker}; !open.empty();) {
    const Intention& owner = *open.back();
    open.pop_back();
    for (const IntentionRef& ref : owner.wait.branches) {
      Intention* branch = ref.get();
      if (branch == nullptr) continue;
      branch->owner.is_held = is_held(owner);
      release(*branch);
      open.push_back(branch);
    }
  }
}

}  // namespace hamlet::bdi
