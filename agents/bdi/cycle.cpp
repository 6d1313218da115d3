#include <fmt/core.h>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

bool Interpreter::cycle() {
  try {
    beliefs_.tidy();
    if (library_.wants_sweep()) sweep_plans();
    if (!unanswered_.empty()) requeue_unanswered();
    if (!waiting_.empty() && (watches_goals_ || version_checked_ != beliefs_.version() + 1)) {
      wake_conditions();
    }
    if (library_.features().sleep) notice_sleep();
    const bool had_mail = !mailbox_.empty();
    if (had_mail) {
      const Message message = std::move(mailbox_.front());
      mailbox_.pop_front();
      read(message);
    }
    if (any_given_up_) drop_given_up();
    const bool deliberated = deliberate();
    const bool satisfied = !conditioned_.empty() && check_goal_conditions();
    if (any_given_up_) drop_given_up();
    return act() || deliberated || had_mail || satisfied;
  } catch (const LimitError& error) {
    std::string place = name_;
    if (current_ != nullptr && !current_->frames.empty()) {
      const Frame& frame = current_->frames.back();
      const bool in_step = frame.step < frame.plan->body.size();
      place = fmt::format("{}:{}", frame.plan->file,
                          in_step ? current_->step().line : frame.plan->line);
    }
    throw LimitError(fmt::format("{}: {} has {}", place, name_, error.what()));
  }
}

Intention* Interpreter::next_from(std::deque<Intention*>& queue) {
  if (focus_is_stale_) refocus();
  while (!queue.empty()) {
    Intention* next = queue.front();
    queue.pop_front();
    if (!is_held(*next)) return next;
    next->parked = true;
  }
  return nullptr;
}

bool Interpreter::start_interpretation() {
  while (!interpretations_.empty() && atomic_ == nullptr) {
    Intention& reader = *interpretations_.front();
    interpretations_.pop_front();
    select_plan(reader);
  }
  return atomic_ != nullptr;
}

bool Interpreter::deliberate() {
  if (Intention* intention = atomic_) {
    if (intention->state != State::kDeliberating || intention->suspended) return false;
    dequeue(*intention);
    select_plan(*intention);
    return true;
  }
  if (!interpretations_.empty() && start_interpretation()) return true;
  // As in Jason, an event that no plan takes does not use up the cycle.
  const IntentionId newest = last_id_;
  for (bool tried_any = false;; tried_any = true) {
    Intention* intention = next_from(goal_states_.empty() ? events_ : goal_states_);
    if (intention == nullptr) return tried_any;
    // A context may post events without end.
    const bool is_new = intention->id > newest;
    if (select_plan(*intention) || is_new) return true;
  }
}

bool Interpreter::act() {
  Intention* intention = atomic_;
  if (intention != nullptr) {
    if (intention->state != State::kReady || intention->suspended) return false;
    dequeue(*intention);
  } else {
    intention = next_from(ready_);
  }
  if (intention != nullptr) execute(*intention);
  return intention != nullptr;
}

void Interpreter::requeue_unanswered() {
  const std::uint64_t version = beliefs_.version() + library_.version();
  if (std::exchange(version_requeued_, version) == version) return;
  for (const TriggeringEvent& change : std::exchange(unanswered_, {})) {
    Intention& intention = new_intention();
    intention.event = {change.trigger, change.literal};
    enqueue(intention, State::kDeliberating);
  }
}

void Interpreter::sweep_plans() {
  std::unordered_set<const Plan*> in_use;
  std::size_t effort = 0;
  const auto mark = [&](const Plan* plan) {
    ++effort;
    while (plan != nullptr && in_use.insert(plan).second) plan = plan->parent;
  };
  for (const Intention& intention : intentions_) {
    mark(intention.interpretation);
    for (const Frame& frame : intention.frames) mark(frame.plan);
  }
  library_.sweep(in_use, effort);
}

}  // namespace hamlet::bdi
