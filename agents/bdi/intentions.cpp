#include <algorithm>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

Intention& Interpreter::new_intention() {
  if (intentions_.size() >= kMostPending) exceeded(kMostPending, "intentions and events at once");
  if (spare_.empty()) spare_.emplace_back();
  intentions_.splice(intentions_.end(), spare_, spare_.begin());
  Intention& intention = intentions_.back();
  intention.id = ++last_id_;
  intention.since = now_;
  intention.self = std::prev(intentions_.end());
  return intention;
}

std::deque<Intention*>& Interpreter::queue_for(const Intention& intention) {
  if (intention.state == State::kReady) return ready_;
  return is_goal_state(intention.event.trigger) ? goal_states_ : events_;
}

void Interpreter::enqueue(Intention& intention, State state) {
  intention.state = state;
  intention.parked = false;
  // One that waits for its branches or for a goal condition must let others run.
  if (intention.atomic() &&
      !(state == State::kWaiting && intention.wait.what >= Wait::For::kJoin)) {
    if (atomic_ == nullptr) atomic_ = &intention;
  } else if (atomic_ == &intention) {
    atomic_ = nullptr;
  }
  if (state == State::kWaiting) {
    waiting_.push_back(&intention);
    quiet_until_ = std::min(quiet_until_, intention.wait.until);
    awaits_events_ |= intention.wait.what == Wait::For::kEvent;
  } else {
    queue_for(intention).push_back(&intention);
  }
}

void Interpreter::dequeue(Intention& intention) {
  if (intention.state == State::kWaiting) {
    std::erase(waiting_, &intention);
    intention.wait.ticket = 0;
    for (const IntentionRef& ref : std::exchange(intention.wait.branches, {})) {
      if (Intention* branch = ref.get()) branch->given_up = any_given_up_ = true;
    }
  } else if (intention.interpretation != nullptr) {
    std::erase(interpretations_, &intention);
  } else if (!intention.parked && intention.state != State::kRunning) {
    std::deque<Intention*>& queue = queue_for(intention);
    if (queue.back() == &intention) return queue.pop_back();
    std::erase(queue, &intention);
  }
}

bool Interpreter::is_held(const Intention& intention) const {
  return intention.suspended || intention.owner.is_held ||
         (intention.utility && &intention != focus_);
}

void Interpreter::release(Intention& intention) {
  if (intention.parked && !is_held(intention)) enqueue(intention, intention.state);
}

void Interpreter::drop(Intention& intention) {
  drop_subplans_of(intention, 0);
  if (&intention == current_) {
    // Its slots are in use, so whoever runs it retires it.
    intention.state = State::kDropped;
    return;
  }
  for (std::size_t i = intention.frames.size(); i-- > 0;) {
    const Frame& frame = intention.frames[i];
    if (is_goal(frame.event.trigger)) report(frame.event, {"dropped", "finished"});
  }
  dequeue(intention);
  retire(intention);
}

void Interpreter::give_up(Intention& intention) {
  if (current_ != nullptr) return drop(intention);
  intention.given_up = any_given_up_ = true;
}

void Interpreter::drop_given_up() {
  // Dropping one gives up those that work for it.
  while (std::exchange(any_given_up_, false)) {
    for (auto next = intentions_.begin(); next != intentions_.end();) {
      if (Intention& intention = *next++; intention.given_up) drop(intention);
    }
  }
}

void Interpreter::retire(Intention& intention) {
  if (intention.utility) {
    std::erase(contenders_, &intention);
    focus_is_stale_ = true;
  }
  for (Intention** role : {&focus_, &atomic_, &current_}) {
    if (*role == &intention) *role = nullptr;
  }
  if (Intention* forker = forker_of(intention);
      forker != nullptr && --forker->wait.branches_left == 0) {
    // A branch was dropped, so the join will never be complete.
    forker->given_up = any_given_up_ = true;
  }
  const std::optional<Message> question = std::move(intention.question);
  const auto place = intention.self;
  intention.frames.clear();
  intention.slots.clear();
  intention = {.frames = std::move(intention.frames), .slots = std::move(intention.slots)};
  spare_.splice(spare_.begin(), intentions_, place);
  if (question) answer(*question, Performative::kUntell, question->content);
}

Intention* Interpreter::find(IntentionId id) {
  const auto found = std::ranges::find(intentions_, id, &Intention::id);
  return found == intentions_.end() ? nullptr : &*found;
}

Intention* Interpreter::awaiting(Ticket ticket) {
  for (Intention* waiter : waiting_) {
    if (waiter->wait.ticket == ticket) return waiter;
  }
  return nullptr;
}

void Interpreter::pop_frame(Intention& intention, bool succeeded) {
  Frame& frame = intention.frames.back();
  if (frame.label && hooks_.plan_ended)
    hooks_.plan_ended(frame.label, frame.event.literal, succeeded);
  if (!frame.spent) intention.slots.resize(frame.base);
  if (frame.attempt) focus_is_stale_ = true;
  intention.frames.pop_back();
}

}  // namespace hamlet::bdi
