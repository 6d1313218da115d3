#include <algorithm>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

bool Interpreter::is_for_goal(const Event& event, const Term& goal) {
  return event.trigger == Trigger::kAchieve && event.literal &&
         solver_.matches(goal, event.literal);
}

std::vector<Intention*> Interpreter::intentions_in_order() {
  std::vector<Intention*> all;
  if (current_ != nullptr) all.push_back(current_);
  const auto add = [&](Intention* one) {
    if (one != current_) all.push_back(one);
  };
  std::ranges::for_each(goal_states_, add);
  std::ranges::for_each(events_, add);
  for (Intention& one : intentions_) {
    if (one.parked || one.state == State::kWaiting) add(&one);
  }
  std::ranges::for_each(ready_, add);
  return all;
}

bool Interpreter::each_goal(Call& call, bool desired) {
  const Term wanted = call[0];
  const std::vector<Intention*> all = intentions_in_order();
  std::vector<Term> answers;
  const auto consider = [&](const Intention& intention, const Event& event) {
    if (!is_for_goal(event, wanted)) return;
    answers.push_back(call.answer({Renamer()(event.literal), Term::number(intention.id)}));
  };
  for (const Intention* intention : all) {
    if (desired && !intention->mail) consider(*intention, intention->event);
  }
  for (const Intention* intention : all) {
    if (!desired && intention->suspended) continue;
    for (std::size_t i = intention->frames.size(); i-- > 0;) {
      const Frame& frame = intention->frames[i];
      if (intention->intends(frame)) consider(*intention, frame.event);
    }
  }
  watches_goals_ = true;
  return call.each(Call::kWholeCall, Term::list(answers));
}

void Interpreter::with_goal(const Term& goal, bool desired, const GoalVisit& visit) {
  // A visit may end other intentions, whose memory a new one may then take.
  std::vector<IntentionRef> all;
  for (Intention* intention : intentions_in_order()) all.push_back(intention->ref());
  for (const IntentionRef& ref : all) {
    Intention* intention = ref.get();
    if (intention == nullptr) continue;
    const auto found = std::ranges::find_if(intention->frames, [&](const Frame& frame) {
      return intention->intends(frame) && is_for_goal(frame.event, goal);
    });
    if (found == intention->frames.end() && !(desired && is_for_goal(intention->event, goal)))
      continue;
    visit(*intention, static_cast<std::size_t>(found - intention->frames.begin()));
  }
}

void Interpreter::end_goal(Intention& intention, std::size_t depth,
                           const std::optional<Fault>& fault) {
  drop_subplans_of(intention, depth);
  std::vector<Frame>& frames = intention.frames;
  const bool is_own = intention.state == State::kRunning;
  Event ended = depth < frames.size() ? frames[depth].event : intention.event;
  const Term goal = ended.literal;
  while (frames.size() > depth) pop_frame(intention, !fault);
  intention.suspended = false;
  if (fault) {
    const bool handled = !candidates(intention, Trigger::kAchieveFailed, goal).plans.empty();
    // As in Jason, an intention that fails a goal of its own ends with that goal's failure plan.
    if (is_own && handled) {
      while (!frames.empty()) pop_frame(intention, false);
    }
    intention.event = std::move(ended);
    return fail(intention, *fault);
  }
  report(ended, {"achieved", "finished"});
  const auto turn =
      static_cast<std::size_t>(std::ranges::find(ready_, &intention) - ready_.begin());
  const bool had_turn = turn < ready_.size();
  dequeue(intention);
  intention.event = {};
  while (!frames.empty() && frames.back().spent) {
    if (!frames.back().failed) report(frames.back().event, {"achieved", "finished"});
    pop_frame(intention, true);
  }
  if (frames.empty()) return retire(intention);
  frames.back().awaiting = {};
  frames.back().step = intention.step().next;
  finish_plans(intention);
  if (had_turn && !ready_.empty() && ready_.back() == &intention) {
    // As in Jason, it keeps its turn.
    std::rotate(ready_.begin() + static_cast<std::ptrdiff_t>(turn), ready_.end() - 1, ready_.end());
  }
}

void Interpreter::run_after_step() {
  for (const auto& task : std::exchange(after_step_, {})) task();
}

void Interpreter::drop_if_planned(const Term& goal) {
  for (Intention* intention : intentions_in_order()) {
    if (intention->frames.empty()) continue;
    const Plan& plan = *intention->frames.back().plan;
    const auto posts_it = [&](const Step& step) {
      const bool posts = step.type == Step::Type::kAchieve || step.type == Step::Type::kSpawn;
      return posts && solver_.matches(value_in(plan, step.code), step_term(step.code.text(), goal));
    };
    if (std::ranges::any_of(plan.body, posts_it)) give_up(*intention);
  }
}

void Interpreter::set_suspended(Call& call, bool suspended) {
  with_goal(call[0], true, [&](Intention& one, std::size_t depth) {
    if (!suspended && !one.suspended) return;
    // As in Jason, the first goal that matches binds the pattern, so only its equals follow.
    const Event& event = depth < one.frames.size() ? one.frames[depth].event : one.event;
    call.unify(0, Renamer()(event.literal));
    one.suspended = suspended;
    release(one);
    hold_branches(one);
    report_suspension(one);
  });
  focus_is_stale_ = true;
}

void Interpreter::define_goal_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  for (const bool desired : {true, false}) {
    const std::string noun = desired ? "desire" : "intention";
    actions.define(desired ? ".desire" : ".intend", {1, 2},
                   [this, desired](Call& call) { return each_goal(call, desired); });
    actions.define(".drop_" + noun, {0, 1}, [this, desired](Call& call) {
      if (call.size() == 0 && current_ != nullptr) drop(*current_);
      if (call.size() == 0) return true;
      with_goal(call[0], desired, [&](Intention& one, auto) { give_up(one); });
      return true;
    });
    actions.define(".drop_all_" + noun + 's', 0, [this, desired](Call&) {
      for (Intention* one : intentions_in_order()) {
        const bool is_wanted = !one->frames.empty() || (desired && is_goal(one->event.trigger));
        if (one != current_ && is_wanted && !one->mail) give_up(*one);
      }
      scheduled_.clear();
      return true;
    });
  }
  for (const bool succeeded : {true, false}) {
    actions.define(succeeded ? ".succeed_goal" : ".fail_goal", 1, [this, succeeded](Call& call) {
      after_step_.emplace_back([this, succeeded, goal = Renamer()(call.literal(0))] {
        const Fault fault{"", "the goal was failed by .fail_goal"};
        with_goal(goal, true, [&](Intention& one, std::size_t depth) {
          end_goal(one, depth, succeeded ? std::nullopt : std::optional(fault));
        });
      });
      return true;
    });
  }
  actions.define(".done", {0, 1}, [this](Call& call) {
    if (call.size() == 1) return vocabulary_.actions.find(Term::atom(".succeed_goal"))->body(call);
    finish_own_goal();
    return true;
  });
  for (const bool all : {true, false}) {
    actions.define(all ? ".drop_all_events" : ".drop_event", all ? 0 : 1, [this, all](Call& call) {
      for (Intention* one : intentions_in_order()) {
        if (one->state != State::kDeliberating || one->mail) continue;
        if (all || is_for_goal(one->event, call[0])) give_up(*one);
      }
      return true;
    });
  }
  actions.define(".drop_future_intention", 1, [this](Call& call) {
    drop_if_planned(call.literal(0));
    return vocabulary_.actions.find(Term::atom(".drop_event"))->body(call);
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
  actions.define(".suspend", {0, 1}, [this](Call& call) {
    if (call.size() == 0 && current_ != nullptr) {
      current_->suspended = focus_is_stale_ = true;
      report_suspension(*current_);
    }
    if (call.size() == 1) set_suspended(call, true);
    return true;
  });
  actions.define(".resume", 1, [this](Call& call) {
    set_suspended(call, false);
    return true;
  });
}

}  // namespace hamlet::bdi
