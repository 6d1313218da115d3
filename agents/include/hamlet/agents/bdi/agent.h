#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/agents/bdi/call.h"
#include "hamlet/agents/bdi/program.h"

namespace hamlet::bdi {

using Milliseconds = std::int64_t;
using IntentionId = std::uint64_t;
/// Stands for an action that takes time.
using Ticket = std::uint64_t;

enum class Performative : std::uint8_t {
  kTell,
  kUntell,
  kAchieve,
  kUnachieve,
  kAskOne,
  kAskAll,
  kRegister,  ///< `.df_register`, which goes to everyone.
  kDeregister,
  kTellHow,
  kUntellHow,
  kAskHow,
  kSignal,
  kOther,  ///< A program's own, for a `+!kqml_received` plan.
};

/// Empty for kOther.
std::string_view name_of(Performative performative);
/// Any other name that a program could write is kOther.
std::optional<Performative> parse_performative(std::string_view name);

struct Message {
  std::string from;
  std::string to;  ///< Empty is everyone else.
  Performative performative = Performative::kTell;
  Term content;
  /// On a question whose asker waits, and on its answer. Else 0.
  std::uint64_t question = 0;
  std::string other;  ///< The name of a kOther performative.
  Term news;          ///< Its name in an Origin, if the receiver wants one.

  std::string_view performative_name() const {
    return performative == Performative::kOther ? std::string_view(other) : name_of(performative);
  }
  /// Whether it would change or reveal the receiver's plans, or give it a rule.
  bool concerns_code() const;
};

/// A plan that applies to an event.
struct PlanOption {
  Term label;  ///< With its variables filled in; no term if it has none.
  double utility = 0;
};

struct IntentionView {
  IntentionId id = 0;
  /// From the top-level one inwards: `+!g`, `+b` and so on.
  struct Goal {
    std::string_view sign;
    Term literal;
  };
  std::vector<Goal> goals;
  std::optional<double> utility;  ///< Less its boredom.
  /// running, waiting, suspended, set aside, or the phase of a timed plan: trying or finishing.
  std::string_view state;
};

/// The latest news that a step goes back to: through the event that began its intention, or through
/// a belief that the context of one of its plans used.
struct Origin {
  /// As notice() or a message named it. A change of percept is `perceived(P)` or `ended(P)`. It is
  /// empty if no news led to the step.
  Term news;
  Milliseconds time = 0;
  Term belief;  ///< The last one that it passed through, if any.
};

/// A step of a plan, while it is being taken.
struct StepView {
  std::vector<IntentionView::Goal> goals;
  Milliseconds since = 0;  ///< When its intention arose.
  std::string file;
  std::uint32_t line = 0;
  Term context;  ///< Of its plan, as it was written. It is empty if there is none.
  Origin origin;
};

/// How an agent reaches its surroundings, and how they steer it. Each may be left empty.
struct Hooks {
  std::function<void(std::string_view line)> print;
  /// A goal failed and no plan recovered. The text names the place.
  std::function<void(std::string_view text)> warn;
  /// May throw Failure.
  std::function<void(const Message&)> send;
  std::function<void(Milliseconds when)> stop;
  /// The second argument of `.stopMAS`.
  std::function<void(int status)> exit_status;
  /// In place of `print` at verbosity 0. The text holds its own line ends.
  std::function<void(std::string_view text)> write;
  /// Whether to heed a message that is not the answer to a question.
  std::function<bool(const Message&)> accept;

  /// Asked for each event that has labelled plans, with all that apply. Returns the index of one,
  /// or nothing to reject them all. Without it the highest utility wins, and then the first.
  std::function<std::optional<std::size_t>(const Term& goal, std::span<const PlanOption>)>
      choose_plan;
  /// A labelled plan has ended.
  std::function<void(const Term& label, const Term& goal, bool succeeded)> plan_ended;
  /// Picks which of the intentions that have a utility may run. Returns its index.
  std::function<std::size_t(std::span<const IntentionView>)> choose_intention;
};

/// What a Jason project can say of one agent.
struct Setup {
  /// These come before the program's own.
  std::vector<Term> beliefs;
  std::vector<Term> goals;
  /// At 0 `.print` writes bare text and `.log` only warnings. At 2 `.log` writes all.
  int verbosity = 1;
  /// `events=requeue`: a change of belief that no plan takes waits for one that does.
  bool requeues = false;
  /// `intBels=newFocus`: `+b` and `-b` act as `++b` and `--b`.
  bool new_focus = false;
};

class Interpreter;

/// An AgentSpeak agent; see docs/reference/agentspeak.md. It has no clock, thread or socket of its
/// own. Define its actions, load its program, and then give it time, percepts and cycles.
class Agent {
 public:
  explicit Agent(std::string name, std::uint64_t seed = 1);
  ~Agent();
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;

  const std::string& name() const;
  /// For an agent that learns who it is only after it has been made.
  void identify(std::string name, std::uint64_t seed);
  Hooks& hooks();

  /// A name with a dot, such as `.score` or `fire.risk`, is an internal action, which contexts and
  /// rules may call too. One without is an action on the world.
  void define(std::string_view name, Arity arity, Action action);
  /// For use in arithmetic. The name must have a dot.
  void define_function(std::string_view name, Arity arity, Function function);

  enum class UnknownActions { kRefuse, kFailWhenRun };
  /// Call it once. Throws InputError, with file, line and column.
  void load(const Program& program, UnknownActions unknown = UnknownActions::kRefuse,
            const Setup& setup = {});
  /// Adds more to a loaded agent, in a namespace, or in a new one if that is empty. Returns the
  /// namespace. Throws InputError, and Failure if called from a plan's context.
  std::string include(const Program& program, std::string_view space = "default");
  /// In place of load(): takes the other's beliefs, rules, plans and functions made of rules.
  void copy_mind(const Agent& other);
  /// Its beliefs, rules and plans as a program.
  std::string source() const;

  /// One reasoning cycle: a message, an event and a step. False if there was nothing to do.
  /// Throws LimitError, after which the agent is of no more use.
  bool cycle();
  /// Cycles until it is idle, or `most` times. Returns how many there were.
  std::size_t run(std::size_t most);

  Milliseconds time() const;
  void set_time(Milliseconds now);
  /// When a `.wait`, an `.at`, a deadline or a timed plan next runs out.
  std::optional<Milliseconds> next_alarm() const;

  /// Replaces all percepts, which must be ground literals. The changes are events.
  void perceive(std::vector<Term> percepts);
  /// The event `+literal`, for what happens and does not last. No belief is kept. `news` is its
  /// name in an Origin.
  void notice(const Term& literal, const Term& news = {});
  void receive(Message message);

  void believe(const Term& literal);
  /// Removes every belief that matches.
  void forget(const Term& pattern);
  bool believes(const Term& query);
  /// A copy of the query for each of its answers.
  std::vector<Term> answers(const Term& query);
  /// Newest first for each name; no rules.
  std::vector<Term> beliefs() const;

  /// As `!!goal`.
  IntentionId achieve(const Term& goal);
  bool has_plans_for(const Term& goal) const;
  std::vector<IntentionView> intentions() const;
  /// From inside an action. Elsewhere it has no goals.
  StepView running_step() const;
  bool pursues(IntentionId id) const;
  /// These two ignore an intention that has ended.
  void set_utility(IntentionId id, double utility);
  void drop(IntentionId id);

  /// If another intention takes over, a kRepeat action is given up, and later called again.
  enum class IfInterrupted { kGoOn, kRepeat };
  /// From inside an action: its intention waits until finish() is called with the ticket.
  Ticket await(IfInterrupted policy = IfInterrupted::kGoOn);
  /// False once the action has finished or has been given up.
  bool awaits(Ticket ticket) const;
  /// `result`, if given, is unified with the action's last argument.
  void finish(Ticket ticket, const Term& result = {});
  void fail(Ticket ticket, std::string_view reason);

 private:
  std::unique_ptr<Interpreter> core_;
};

}  // namespace hamlet::bdi
