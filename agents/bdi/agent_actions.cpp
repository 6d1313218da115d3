#include <algorithm>

#include "hamlet/agents/bdi/interpreter.h"

namespace hamlet::bdi {

Milliseconds Interpreter::duration_at(const Call& call, std::size_t index) {
  const double given = call.number(index);
  if (!(given < 1e15)) call.expected(index, "a shorter time");
  return static_cast<Milliseconds>(std::max(given, 0.0));
}

void Interpreter::define_agent_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  for (const char* name : {".print", ".println"}) {
    actions.define(name, {0, Arity::kAny}, [this](Call& call) {
      std::string line;
      for (std::size_t i = 0; i < call.size(); ++i) {
        const Term part = call[i];
        line += part.is_variable() ? to_string(call.pattern(i)) + "<no-value>" : to_text(part);
      }
      if (hooks_.print) hooks_.print(line);
      return true;
    });
  }
  actions.define(".my_name", 1, [this](Call& call) { return call.unify(0, Term::atom(name_)); });
  actions.define(".wait", {1, 3}, [this](Call& call) { return wait(call); });
  actions.define(".stopMAS", {0, 1}, [this](Call& call) {
    if (hooks_.stop) hooks_.stop(now_ + (call.size() > 0 ? duration_at(call, 0) : 0));
    return true;
  });
  actions.define(".abolish", 1, [this](Call& call) {
    abolish(call[0]);
    return true;
  });
  actions.define(".commit", 0, [this](Call&) {
    if (!may_wait_ || !current_->frames.back().attempt) {
      throw Failure(".commit belongs in the body of a plan that is labelled timed");
    }
    Frame& frame = current_->frames.back();
    *frame.attempt = {kNever, current_->step().next,
                      snapshot(current_->top_slots(), frame.plan->slots), frame.loops};
    focus_is_stale_ = true;
    return true;
  });
  vocabulary_.functions.define("system.time", 0,
                               [this](Call&) { return static_cast<double>(now_); });
}

bool Interpreter::wait(Call& call) {
  const Term& written = call.pattern(0);
  const Term subject = written.is_variable() || written.is_arithmetic() ? call[0] : written;
  if (subject.is_number()) {
    const Milliseconds duration = duration_at(call, 0);
    if (duration > 0) begin_wait(Wait::For::kTime, duration);
    return true;
  }
  if (subject.is_string() || subject.is_variable() || subject.is_list()) {
    call.expected(0, "a time, a condition or an event such as {+b}");
  }
  const Milliseconds most = call.size() > 1 ? duration_at(call, 1) : kNever;
  if (subject.is(Op::kTrigger)) {
    begin_wait(Wait::For::kEvent, most).answers = {call[0]};
    return true;
  }
  if (solver_.solve(written, call.slots()))
    return call.size() < 3 || call.unify(2, Term::number(0));
  begin_wait(Wait::For::kCondition, most);
  return true;
}

bool Interpreter::each_goal(Call& call, bool desired) {
  const Term wanted = call[0];
  std::vector<Term> goals;
  const auto consider = [&](const Event& event) {
    if (event.trigger == Trigger::kAchieve && event.literal &&
        solver_.matches(wanted, event.literal)) {
      goals.push_back(Renamer()(event.literal));
    }
  };
  for (const Intention& intention : intentions_) {
    if (desired || !intention.frames.empty()) consider(intention.event);
    for (std::size_t i = intention.frames.size(); i-- > 0;) consider(intention.frames[i].event);
  }
  return call.each(0, Term::list(goals));
}

void Interpreter::with_goal(const Term& goal, bool desired,
                            const std::function<void(Intention&, std::size_t)>& visit) {
  const auto is_it = [&](const Event& event) {
    return event.trigger == Trigger::kAchieve && event.literal &&
           solver_.matches(goal, event.literal);
  };
  for (auto next = intentions_.begin(); next != intentions_.end();) {
    Intention& intention = *next++;
    const auto found = std::ranges::find_if(intention.frames, is_it, &Frame::event);
    const bool pending = (desired || !intention.frames.empty()) && is_it(intention.event);
    if (found == intention.frames.end() && !pending) continue;
    visit(intention, static_cast<std::size_t>(found - intention.frames.begin()));
  }
}

void Interpreter::end_goals() {
  for (const auto& ending : std::exchange(goals_to_end_, {})) {
    const bool succeeded = ending.second;
    with_goal(ending.first, true, [&](Intention& intention, std::size_t depth) {
      std::vector<Frame>& frames = intention.frames;
      Event ended = depth < frames.size() ? frames[depth].event : intention.event;
      while (frames.size() > depth) pop_frame(intention, succeeded);
      if (!succeeded) {
        intention.event = std::move(ended);
        return fail(intention, {".fail_goal", "the goal was failed by .fail_goal"});
      }
      while (!frames.empty() && frames.back().spent) pop_frame(intention, true);
      if (frames.empty()) return drop(intention);
      dequeue(intention);
      intention.event = {};
      frames.back().awaiting = {};
      frames.back().step = intention.step().next;
      enqueue(intention, State::kReady);
    });
  }
}

void Interpreter::define_goal_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  for (const bool desired : {true, false}) {
    const std::string noun = desired ? "desire" : "intention";
    actions.define(desired ? ".desire" : ".intend", 1,
                   [this, desired](Call& call) { return each_goal(call, desired); });
    actions.define(".drop_" + noun, {0, 1}, [this, desired](Call& call) {
      if (call.size() == 0 && current_ != nullptr) drop(*current_);
      if (call.size() == 1)
        with_goal(call[0], desired, [&](Intention& one, auto) { give_up(one); });
      return true;
    });
    actions.define(".drop_all_" + noun + 's', 0, [this, desired](Call&) {
      for (auto next = intentions_.begin(); next != intentions_.end();) {
        Intention& intention = *next++;
        if (&intention != current_ && (desired || !intention.frames.empty())) give_up(intention);
      }
      return true;
    });
  }
  for (const bool succeeded : {true, false}) {
    actions.define(succeeded ? ".succeed_goal" : ".fail_goal", 1, [this, succeeded](Call& call) {
      goals_to_end_.emplace_back(Renamer()(call.literal(0)), succeeded);
      return true;
    });
  }
  actions.define(".suspend", {0, 1}, [this](Call& call) {
    if (call.size() == 0 && current_ != nullptr) current_->suspended = true;
    if (call.size() == 1)
      with_goal(call[0], true, [](Intention& one, auto) { one.suspended = true; });
    focus_is_stale_ = true;
    return true;
  });
  actions.define(".resume", 1, [this](Call& call) {
    with_goal(call[0], true, [this](Intention& one, auto) {
      one.suspended = false;
      release(one);
    });
    focus_is_stale_ = true;
    return true;
  });
}

}  // namespace hamlet::bdi
