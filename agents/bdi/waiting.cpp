#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {
namespace {

constexpr double kBoredomHalfLife = 10'000;

}  // namespace

Wait& Interpreter::begin_wait(Wait::For what, Milliseconds duration) {
  if (!may_wait_) throw Failure("an action that takes time cannot be part of a query");
  current_->state = State::kWaiting;
  current_->wait = {what, now_, duration == kNever ? kNever : now_ + duration, ++last_id_};
  return current_->wait;
}

void Interpreter::end_wait(Intention& intention, std::size_t argument, const Term& result) {
  const Term& call = intention.step().term;
  if (result && argument < call.arity()) {
    const Solver::Mark mark = solver_.mark();
    bool fits = false;
    try {
      fits = solver_.unify(call[argument], intention.top_slots(), result, nullptr);
    } catch (const Failure&) {
      fits = false;  // Arithmetic that cannot be done equals no result.
    }
    if (!fits) {
      solver_.undo(mark);
      const bool asked = intention.wait.what == Wait::For::kAnswer;
      return fail(intention, {asked ? "ask_failed" : "action_failed",
                              fmt::format("the result was {}", to_string(result))});
    }
    solver_.commit();
  }
  dequeue(intention);
  intention.frames.back().step = intention.step().next;
  enqueue(intention, State::kReady);
  if (!intention.suspended) report_top(intention, "executing");
}

void Interpreter::wake(Intention& intention) {
  end_wait(intention, 2, Term::number(now_ - intention.wait.since));
}

void Interpreter::wake_conditions() {
  version_checked_ = beliefs_.version() + 1;
  watches_goals_ = false;
  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    Intention& waiter = *waiting_[i];
    if (waiter.wait.what != Wait::For::kCondition) continue;
    const std::vector<Term>& event = waiter.wait.answers;
    const Solver::Mark mark = solver_.mark();
    try {
      if (event.empty() ? !solver_.solve(waiter.step().term[0], waiter.top_slots())
                        : !solver_.unify(as_triggering_event(event[0])->literal, nullptr,
                                         Renamer()(event[1]), nullptr)) {
        continue;
      }
      solver_.commit();
      wake(waiter);
    } catch (const Failure& failure) {
      solver_.undo(mark);
      fail(waiter, {"ia_failed", failure.what()});
    }
    --i;
  }
}

void Interpreter::set_time(Milliseconds now) {
  if (now <= now_) return;
  const double fading = std::exp2(static_cast<double>(now_ - now) / kBoredomHalfLife);
  for (Intention* contender : contenders_) contender->boredom *= fading;
  focus_is_stale_ = !contenders_.empty();
  now_ = now;
  if (now < quiet_until_) return;

  std::vector<Intention*> due;
  for (Intention* waiter : waiting_) {
    if (waiter->wait.until <= now) due.push_back(waiter);
  }
  std::ranges::stable_sort(due, {}, [](const Intention* waiter) { return waiter->wait.until; });
  for (Intention* waiter : due) time_out(*waiter);
  while (!scheduled_.empty() && scheduled_.begin()->first <= now) {
    const TriggeringEvent event = scheduled_.extract(scheduled_.begin()).mapped();
    spawn(event.trigger, event.literal);
  }
  std::vector<IntentionRef> timed;
  for (Intention& intention : intentions_) {
    if (intention.timed) timed.push_back(intention.ref());
  }
  for (const IntentionRef& ref : timed) {
    if (Intention* intention = ref.get()) enforce_deadlines(*intention);
  }
  quiet_until_ = next_alarm();
}

void Interpreter::time_out(Intention& waiter) {
  const Wait& wait = waiter.wait;
  if (wait.what == Wait::For::kRetry) {
    dequeue(waiter);
    enqueue(waiter, State::kReady);
  } else if (wait.what == Wait::For::kAnswer) {
    end_wait(waiter, 3, wait.answers_due > 0 ? Term::list(wait.answers) : Term::atom("timeout"));
  } else if (waiter.step().term.arity() == 2) {
    fail(waiter, {"wait_timeout", "timeout in .wait"});
  } else {
    wake(waiter);
  }
}

void Interpreter::enforce_deadlines(Intention& intention) {
  std::vector<Frame>& frames = intention.frames;
  for (std::size_t depth = 0; depth <= frames.size(); ++depth) {
    const bool is_frame = depth < frames.size();
    if (is_frame && frames[depth].failed) continue;
    if ((is_frame ? frames[depth].event : intention.event).deadline <= now_) {
      return end_goal(intention, depth,
                      Fault{"deadline_reached", "the goal's deadline has passed"});
    }
    if (!is_frame || !frames[depth].attempt || frames[depth].attempt->deadline > now_) continue;
    while (frames.size() > depth + 1) pop_frame(intention, false);
    intention.event = {};
    return fail(intention, {"timeout", "the plan's time is up"});
  }
}

Milliseconds Interpreter::next_alarm() const {
  Milliseconds alarm = scheduled_.empty() ? kNever : scheduled_.begin()->first;
  for (const Intention& intention : intentions_) {
    if (intention.state == State::kWaiting) alarm = std::min(alarm, intention.wait.until);
    if (!intention.timed) continue;
    alarm = std::min(alarm, intention.event.deadline);
    for (const Frame& frame : intention.frames) {
      if (!frame.failed) alarm = std::min(alarm, frame.event.deadline);
      if (frame.attempt) alarm = std::min(alarm, frame.attempt->deadline);
    }
  }
  return alarm;
}

}  // namespace hamlet::bdi
