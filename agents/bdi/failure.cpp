#include <algorithm>

#include <fmt/core.h>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {
namespace {

constexpr Milliseconds kRetryPause = 250;
constexpr int kMostFailuresWhenFinishing = 3;

}  // namespace

void Interpreter::abandon_frame(Intention& intention, Frame& frame) {
  if (!frame.spent) {
    frame.last_values = snapshot(&intention.slots[frame.base], frame.plan->slots);
    intention.slots.resize(frame.base);
  }
  if (frame.label && hooks_.plan_ended) hooks_.plan_ended(frame.label, frame.event.literal, false);
  if (frame.attempt) focus_is_stale_ = true;
  frame.label = frame.awaiting = frame.loops = {};
  frame.attempt.reset();
  frame.spent = frame.failed = true;
}

bool Interpreter::try_again(Intention& intention, std::size_t depth) {
  Frame& frame = intention.frames[depth];
  Attempt* attempt = frame.attempt.get();
  if (attempt == nullptr || attempt->deadline <= now_) return false;
  if (attempt->deadline == kNever && ++attempt->failures >= kMostFailuresWhenFinishing) {
    return false;
  }
  intention.frames.resize(depth + 1);
  restore(attempt->snapshot, intention.top_slots());
  frame.step = attempt->step;
  frame.loops = attempt->loops;
  frame.awaiting = {};
  intention.wait = {Wait::For::kRetry, now_, now_ + kRetryPause};
  enqueue(intention, State::kWaiting);
  return true;
}

bool Interpreter::recover(Intention& intention, const Event& failed, std::span<const Term> causes) {
  if (!failed.literal || !is_goal(failed.trigger)) return false;
  const Trigger trigger =
      failed.trigger == Trigger::kAchieve ? Trigger::kAchieveFailed : Trigger::kTestFailed;
  if (candidates(intention, trigger, failed.literal).plans.empty()) return false;
  intention.event = {trigger, failed.literal.annotated(causes), failed.reply};
  intention.event.origin = failed.origin;
  publish(trigger, intention.event.literal, failed.origin);
  enqueue(intention, State::kDeliberating);
  return true;
}

bool Interpreter::unwind(Intention& intention, std::span<const Term> causes) {
  std::vector<Frame>& frames = intention.frames;
  for (std::size_t depth = frames.size(); depth-- > 0;) {
    Frame& frame = frames[depth];
    if (frame.failed) continue;
    if (try_again(intention, depth)) return true;
    abandon_frame(intention, frame);
    if (is_goal(frame.event.trigger) && frame.event.literal.annotation("try_all")) {
      Event again = frame.event;
      again.tried = Term::list({{Term::number(frame.plan->serial)}}, again.tried);
      frames.resize(depth);
      intention.event = std::move(again);
      enqueue(intention, State::kDeliberating);
      return true;
    }
    if (recover(intention, frame.event, causes)) return true;
  }
  return false;
}

void Interpreter::fail(Intention& intention, const Fault& fault) {
  dequeue(intention);
  const std::vector<Frame>& frames = intention.frames;
  if (intention.boredom_step != 0) {
    intention.boredom += intention.boredom_step;
    focus_is_stale_ = true;
  }
  const Plan* plan = frames.empty() ? nullptr : frames.back().plan;
  const bool in_step = plan != nullptr && frames.back().step < plan->body.size();
  const Step* step = in_step ? &intention.step() : nullptr;
  const Event unanswered = std::exchange(intention.event, {});
  const Term code = unanswered.literal ? unanswered.literal : code_of(intention, step);
  std::vector<Term> causes;
  if (!fault.error.empty()) {
    causes = {Term::make("error", {Term::atom(fault.error)}),
              Term::make("error_msg", {Term::string(fault.message)}), Term::make("code", {code})};
    if (step != nullptr) {
      std::ranges::move(place_annotations(plan->file, step->line), std::back_inserter(causes));
    }
  }
  const Event failing = unanswered.literal || frames.empty() ? unanswered : frames.back().event;
  // As in Jason, a failure whose own plans all turn it down goes no further.
  const bool turned_down = unanswered.literal && !is_goal(unanswered.trigger);
  if (!turned_down) {
    report(failing, {"failed"},
           Term::atom(fault.error.empty() ? "drop_by_fail_goal" : fault.error));
    if (recover(intention, unanswered, causes) || unwind(intention, causes)) {
      if (!fault.error.empty()) report(failing, {"executing"}, Term::atom("has_failure_plan"));
      return;
    }
    report(failing, {"finished"});
    for (std::size_t i = frames.size() - (unanswered.literal || frames.empty() ? 0 : 1); i-- > 0;) {
      report(frames[i].event, {"failed", "finished"});
    }
  }
  end_in_failure(intention, causes,
                 step != nullptr ? fmt::format("{}:{}: ", plan->file, step->line) : "",
                 fault.message.empty() ? to_string(code) : fault.message, unanswered);
}

void Interpreter::end_in_failure(Intention& intention, std::span<const Term> causes,
                                 const std::string& place, const std::string& why, Event root) {
  Intention* failing = &intention;
  while (Intention* forker = forker_of(*failing)) {
    const bool others_may_do =
        forker->step().type == Step::Type::kForkAny && forker->wait.branches_left > 1;
    if (others_may_do) return retire(*failing);
    failing->owner = {};
    retire(*failing);
    dequeue(*forker);
    forker->state = State::kRunning;
    if (unwind(*forker, causes)) return;
    failing = forker;
  }
  const auto outermost = std::ranges::find_if(
      failing->frames, [](const Frame& frame) { return static_cast<bool>(frame.event.literal); });
  if (outermost != failing->frames.end()) root = outermost->event;
  if (hooks_.warn && !failing->question && root.literal) {
    hooks_.warn(fmt::format("{}{}{} failed: {}", place, sign_of(root.trigger),
                            to_string(root.literal.with_annotations({})), why));
  }
  retire(*failing);
}

Term Interpreter::code_of(Intention& intention, const Step* step) {
  if (step == nullptr || intention.frames.back().spent) return Term::atom("no_code");
  const Trial trial(solver_);
  try {
    return Renamer()(solver_.build(step->term, intention.top_slots()));
  } catch (const Failure&) {
    return Term::string(to_string(step->term));
  }
}

}  // namespace hamlet::bdi
