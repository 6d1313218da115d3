#pragma once

#include <cstdint>
#include <limits>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agents/bdi/library.h"
#include "hamlet/agents/bdi/agent.h"

namespace hamlet::bdi {

inline constexpr Milliseconds kNever = std::numeric_limits<Milliseconds>::max();

/// What a plan is wanted for. Its variables are never bound: each plan works on a copy, so that
/// one that fails leaves nothing behind.
struct Event {
  Trigger trigger = Trigger::kAdded;
  Term literal;
  /// What the caller waits for, in the literal's variables. No term if it waits for nothing.
  Term reply;
  /// A list of the plans that have failed for a `[try_all]` goal, by their serial numbers.
  Term tried;
  Milliseconds deadline = kNever;  ///< From `[hard_deadline(Ms)]`.
  Term origin;                     ///< See origin.h. The context of its plan may bring a newer one.
  bool begins_round = false;       ///< It is a goal that has come round again by tail calls.
};

/// The time slot of a timed plan, and the point from which it tries again.
struct Attempt {
  Milliseconds deadline = kNever;  ///< Never, once it has committed.
  std::uint32_t step = 0;
  Term snapshot;
  Term loops;
  int failures = 0;
};

/// A plan that is being run. Its event has no literal if it only carries on another frame's work:
/// in a branch of a fork, or in a body that a variable held.
struct Frame {
  const Plan* plan = nullptr;
  Event event;
  std::uint32_t step = 0;
  std::uint32_t base = 0;  ///< Of its slots, among the intention's.
  bool atomic = false;     ///< Itself, or through a frame below.
  /// It is in its last step, a subgoal, which will answer its caller in its place.
  bool spent = false;
  /// It is spent too, and stays only because its goal is intended until the failure plan ends.
  bool failed = false;
  Term label;
  Term awaiting;  ///< The subgoal that it waits for, if that has variables.
  Term loops;     ///< For each open loop, a list of the snapshots that it has yet to run.
  /// The slots as its head and context bound them, if it has sub-plans or a goal condition.
  Term entry;
  Term last_values;  ///< The slots as they were when it failed.
  std::unique_ptr<Attempt> attempt;
};

struct Intention;

/// Names an intention that may have ended since.
struct IntentionRef {
  Intention* place = nullptr;
  IntentionId id = 0;

  /// Null if it has.
  Intention* get() const;
};

struct Wait {
  enum class For : std::uint8_t {
    kTime,
    kCondition,
    kEvent,
    kAction,
    kAnswer,
    kRetry,
    kJoin,
    kGoalCondition
  };

  For what = For::kTime;
  Milliseconds since = 0;
  Milliseconds until = kNever;
  std::uint64_t ticket = 0;
  bool repeats = false;
  std::size_t answers_due = 0;  ///< When a list of agents was asked.
  std::vector<Term> answers;
  std::vector<IntentionRef> branches;
  std::size_t joins_due = 0;
  std::size_t branches_left = 0;  ///< Those that have not ended, in any way.
};

/// The intention for which another works: as a branch of its fork, or to run one of its sub-plans
/// for a change of belief.
struct Owner {
  IntentionRef intention;
  Ticket fork = 0;
  // For a sub-plan, the frame that it belongs to.
  std::size_t depth = 0;
  Term entry;
  bool is_held = false;
};

/// A stack of plans. An event that has no plan yet is an intention too, with an empty stack.
struct Intention {
  enum class State : std::uint8_t { kDeliberating, kReady, kRunning, kWaiting, kDropped };

  IntentionId id = 0;
  Milliseconds since = 0;
  Term origin;  ///< Of the event that began it.
  State state = State::kDeliberating;
  bool suspended = false;
  bool given_up = false;
  bool parked = false;       ///< Out of its queue until it may run again.
  bool timed = false;        ///< It has had a timed plan or a deadline.
  bool conditioned = false;  ///< It is among those whose goal conditions are checked.
  Event event;               ///< While it is deliberating.
  std::vector<Frame> frames;
  std::vector<Term> slots;
  Wait wait;
  const Plan* interpretation = nullptr;

  std::optional<double> utility;
  double boredom_step = 0;
  double boredom = 0;

  /// The question that its test goal answers.
  std::optional<Message> question;
  /// What its `+!kqml_received` event is about, for when no plan takes that.
  std::unique_ptr<Message> mail;
  Owner owner;
  std::list<Intention>::iterator self;

  bool atomic() const { return !frames.empty() && frames.back().atomic; }
  /// One that has a utility may be set aside for long, so it lets go of a goal as soon as that
  /// fails.
  bool intends(const Frame& frame) const { return !frame.failed || !utility; }
  Term* top_slots() { return slots.data() + frames.back().base; }
  const Step& step() const { return frames.back().plan->body[frames.back().step]; }
  IntentionRef ref() { return {this, id}; }
};

inline Intention* IntentionRef::get() const {
  return place != nullptr && place->id == id ? place : nullptr;
}

}  // namespace hamlet::bdi
