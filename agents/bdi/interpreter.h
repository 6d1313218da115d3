#pragma once

#include <deque>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "agents/bdi/agent_random.h"
#include "agents/bdi/intention.h"
#include "agents/bdi/origin.h"
#include "agents/bdi/solver.h"

namespace hamlet::bdi {

/// Why a plan failed: the annotations of its `-!g` event.
struct Fault {
  std::string_view error;  ///< If it is empty, the event gets no annotations.
  std::string message;
};

/// The machine behind an Agent. It keeps Jason's order of work within a cycle, so that concurrent
/// intentions interleave as they do there.
class Interpreter {
 public:
  Interpreter(std::string name, std::uint64_t seed);

 private:
  friend class Agent;
  using State = Intention::State;

  struct RuleFunction {
    std::string name;
    std::size_t arity;
    std::string rule;
  };

  // loading.cpp: whole programs, in and out.
  void load(const Program& program, const std::string& space);
  void define_rule_function(const RuleFunction& function);
  void copy_mind(Interpreter& other);
  std::string source();

  // interpreter.cpp: beliefs and events.
  /// With `source(self)`, unless it has a source.
  Term sourced(const Term& literal) const;
  /// With `source(percept)`.
  Term perceived(const Term& literal) const;
  void perceive(std::vector<Term> percepts);
  void add_belief(const Term& literal, const Term& origin = {}, bool last = false);
  void add_rule(const Term& rule, bool last = false);
  void remove_belief(const Term& literal);
  /// Removes the first belief that matches, binds the pattern to it, and returns it.
  Term remove_matching(const Term& pattern);
  void abolish(const Term& pattern);
  std::vector<Term> facts_matching(const Term& pattern);
  /// Starts an intention for a change of belief, if a plan could handle it.
  void announce(Trigger trigger, const Term& literal, const Term& origin = {});
  /// Tells those who wait for the event, and those who interpret it.
  const PlanGroup& publish(Trigger trigger, const Term& literal, const Term& origin);
  Intention& spawn(Trigger trigger, const Term& literal, const Term& origin = {});
  /// What the running step passes on to the beliefs and events that it makes.
  Term running_origin() const;
  /// The event's own origin, or else the change of percept that it is.
  Term origin_or_percept(Trigger trigger, const Term& literal, const Term& origin) const;
  /// Starts the clock of a goal that is annotated `hard_deadline(Ms)`.
  void set_deadline(Intention& intention);

  // goal_states.cpp: the events that tell an agent about itself.
  /// Posts `^!goal[state(State)]` for each of the states, if any plan could want that.
  void report(const Event& goal, std::initializer_list<std::string_view> states,
              const Term& reason = {}) {
    if (library_.features().goal_states) post_states(goal, states, reason);
  }
  void post_states(const Event& goal, std::initializer_list<std::string_view> states,
                   const Term& reason);
  /// For the innermost goal that has a plan.
  void report_top(const Intention& intention, std::string_view state, const Term& reason = {});
  void report_wait(Intention& intention);
  /// It has just been suspended or resumed.
  void report_suspension(Intention& intention);
  void notice_sleep();

  // cycle.cpp: the choice of events and intentions.
  bool cycle();
  bool start_interpretation();
  bool deliberate();
  bool act();
  Intention* next_from(std::deque<Intention*>& queue);
  void requeue_unanswered();
  void sweep_plans();

  // plan_choice.cpp: from an event to a plan that runs.
  /// False if the event was let go with nothing done.
  bool select_plan(Intention& intention);
  bool do_without_plan(Intention& intention, const PlanGroup& group);
  /// These two leave the plan's slots on top of the intention's.
  const Plan* first_applicable(Intention& intention, std::span<const Plan* const> plans);
  const Plan* best_applicable(Intention& intention, const PlanGroup& group);
  bool applies(const Plan& plan, const Term& literal, Term* slots, const Solver::Accept* accept);
  /// Asks the program's `select__option` rule.
  bool is_selectable(const Intention& intention, const Plan& plan, Term* slots);
  /// Gives the event the values that its plan's head and context have bound.
  void instantiate(Intention& intention, const Plan& plan);
  /// Drops the spent frames that a new one for the event stands for. True if the top one is such.
  bool merge_spent_frames(Intention& intention);
  void push_frame(Intention& intention, const Plan& plan);

  // focus.cpp: the choice among intentions that have a utility.
  void refocus();
  std::size_t choose_focus();
  double utility_of(const Intention& intention) const;
  IntentionView view_of(const Intention& intention) const;

  // scopes.cpp: sub-plans and goal conditions.
  /// The sub-plans within reach, from the innermost outwards, and then the agent's own plans.
  const PlanGroup& candidates(const Intention& intention, Trigger trigger, const Term& literal) {
    if (library_.features().subplans) return candidates_in_scope(intention, trigger, literal);
    return library_.plans_for(trigger, literal);
  }
  const PlanGroup& candidates_in_scope(const Intention& intention, Trigger trigger,
                                       const Term& literal);
  /// Gives a sub-plan's slots the values of the plan around it. False if that is not running.
  static bool enter_scope(const Intention& intention, const Plan& subplan, Term* slots);
  /// A new intention that can use the sub-plans of the owner's frames below `height`.
  Intention& new_helper(Intention& owner, std::size_t height);
  /// Lets each intention's sub-plans answer a change of belief. True if any did.
  bool offer_to_subplans(const Event& event);
  void drop_subplans_of(const Intention& owner, std::size_t depth);
  bool check_goal_conditions();
  bool is_satisfied(const Frame& frame);
  void finish_own_goal();

  // fork.cpp: `|&|` and `|||`.
  void fork(Intention& intention, const Step& step);
  void join(Intention& branch);
  /// Null unless the intention is a branch for which another still waits.
  static Intention* forker_of(const Intention& branch);
  /// Branches rest while the intention that forked does.
  void hold_branches(Intention& forker);

  // intentions.cpp: their queues, waits and ends.
  Intention& new_intention();
  std::deque<Intention*>& queue_for(const Intention& intention);
  void enqueue(Intention& intention, State state);
  void dequeue(Intention& intention);
  bool is_held(const Intention& intention) const;
  void release(Intention& intention);
  void drop(Intention& intention);
  /// Drops it at a program's request. A query outside any plan, such as the condition of a `.wait`,
  /// may be using the intention, which is then only marked for drop_given_up().
  void give_up(Intention& intention);
  void drop_given_up();
  void retire(Intention& intention);
  Intention* find(IntentionId id);
  Intention* awaiting(Ticket ticket);
  void pop_frame(Intention& intention, bool succeeded);

  // waiting.cpp: waits, and the clock.
  Wait& begin_wait(Wait::For what, Milliseconds duration = kNever);
  /// Goes on after the step that waited, if its argument unifies with the result.
  void end_wait(Intention& intention, std::size_t argument = 0, const Term& result = {});
  void wake(Intention& intention);
  void wake_conditions();
  void set_time(Milliseconds now);
  void time_out(Intention& waiter);
  void enforce_deadlines(Intention& intention);
  Milliseconds next_alarm() const;

  // failure.cpp: from a failed step to the plan that recovers.
  void fail(Intention& intention, const Fault& fault);
  /// Abandons plans from the top down, until one of their goals can recover.
  bool unwind(Intention& intention, std::span<const Term> causes);
  void abandon_frame(Intention& intention, Frame& frame);
  /// Ends an intention that cannot recover, or passes the failure from a branch to its fork.
  void end_in_failure(Intention& intention, std::span<const Term> causes, const std::string& place,
                      const std::string& why, Event root);
  /// Posts the goal's failure as an event, if any plan could answer that.
  bool recover(Intention& intention, const Event& failed, std::span<const Term> causes);
  bool try_again(Intention& intention, std::size_t depth);
  Term code_of(Intention& intention, const Step* step);

  // steps.cpp: the bodies of plans.
  void execute(Intention& intention);
  void run_step(Intention& intention, const Step& step);
  void go_to(Intention& intention, std::uint32_t step);
  void finish_plans(Intention& intention);
  void post_subgoal(Intention& intention, Trigger trigger, Term goal, bool is_last);
  void test(Intention& intention, const Step& step);
  void change_belief(Intention& intention, const Step& step);
  void perform(Intention& intention, const Step& step);
  void run_loop(Intention& intention, const Step& step);
  /// Runs the body or the formula that a variable holds.
  void run_held_code(Intention& intention, const Step& step, const Term& code);
  /// With `or_code` it may be a plan or a rule as well.
  Term literal_of(const Step& step, Term* slots, bool or_code = false);
  static Term snapshot(const Term* slots, std::size_t count);
  static void restore(const Term& snapshot, Term* slots);

  // output_actions.cpp, time_actions.cpp and belief_actions.cpp.
  void define_output_actions();
  void print(std::string_view text, bool ends_line) const;
  std::string interpolated(Call& call);
  void define_time_actions();
  static Milliseconds duration_at(const Call& call, std::size_t index);
  /// An event in braces or in a string, with its arithmetic done.
  std::optional<TriggeringEvent> event_in(const Term& term);
  TriggeringEvent event_at(const Call& call, std::size_t index);
  bool wait(Call& call);
  void define_belief_actions();
  void define_namespace_actions();

  // plan_actions.cpp: the library, as a program sees and changes it.
  void define_plan_actions();
  /// A pattern of the plan with fresh variables, or with those of a frame.
  Term value_in(const Plan& plan, const Term& pattern, Term* slots = nullptr);
  std::vector<Term> relevant_plans(const TriggeringEvent& event);
  bool each_labelled_plan(Call& call);
  void list_plans(const Call& call);
  /// Throws Failure while plans are being tried.
  void check_plans_may_change() const;
  /// These two take one or a list of them: plans or their texts, and labels or plans.
  void add_plans(const Term& plans, const Term& source, bool first);
  void remove_plans(const Term& labels, const Term& source);

  // inspection_actions.cpp: intentions as terms.
  void define_inspection_actions();
  bool each_intention(Call& call);
  Term stack_of(Intention& intention);
  /// `[map(Variable, Value), ...]`
  static Term bindings_of(const Plan& plan, const Term* slots);
  /// Why it waits or is suspended, or no term.
  Term reason_of(Intention& intention);

  // goal_actions.cpp: asking about goals, and dropping, ending or suspending them.
  using GoalVisit = std::function<void(Intention&, std::size_t)>;
  void define_goal_actions();
  bool is_for_goal(const Event& event, const Term& goal);
  /// All intentions in Jason's order: this one, then those that deliberate, wait, and are ready.
  std::vector<Intention*> intentions_in_order();
  bool each_goal(Call& call, bool desired);
  /// Calls `visit` with each intention that has the goal, and the goal's lowest depth there.
  void with_goal(const Term& goal, bool desired, const GoalVisit& visit);
  /// With no fault it has succeeded.
  void end_goal(Intention& intention, std::size_t depth, const std::optional<Fault>& fault);
  void run_after_step();
  void drop_if_planned(const Term& goal);
  void set_suspended(Call& call, bool suspended);

  // messages.cpp: what agents tell and ask each other.
  void define_message_actions();
  bool send(Call& call);
  void post(const Message& message) const;
  void receive(Message message);
  void read(const Message& message);
  /// Does what the performative asks.
  void obey(const Message& message);
  void apply_message(const Message& message);
  void take_answer(const Message& answer);
  void answer(const Message& question, Performative performative, Term content);
  void take_question(const Message& question);
  Term sender_of(const Message& message) const;

  // directory.cpp: who offers which service.
  void define_directory_actions();
  void update_directory(const std::string& provider, const Term& service, bool offers);

  std::string name_;
  AgentRandom random_;
  Setup setup_;
  Hooks hooks_;
  Vocabulary vocabulary_;
  BeliefBase beliefs_;
  Solver solver_{beliefs_, vocabulary_};
  PlanLibrary library_;
  PlanGroup in_scope_;  ///< What candidates_in_scope() last returned.
  std::vector<RuleFunction> rule_functions_;
  /// By namespace and key.
  std::map<std::pair<std::string, std::string>, Term> properties_;
  std::uint64_t generated_spaces_ = 0;
  bool checks_actions_ = false;
  bool selects_options_ = false;  ///< It has a `select__option` rule.
  Milliseconds now_ = 0;
  std::multimap<Milliseconds, TriggeringEvent> scheduled_;  ///< By `.at`.

  std::list<Intention> intentions_;
  std::list<Intention> spare_;  ///< Ended ones. A pointer to one stays good, and its id changes.
  std::deque<Intention*> events_;
  std::deque<Intention*> goal_states_;  ///< Meta-events, which go before the other events.
  std::deque<Intention*> ready_;
  std::deque<Intention*> interpretations_;
  std::vector<Intention*> waiting_;
  std::vector<IntentionRef> conditioned_;
  std::vector<TriggeringEvent> unanswered_;  ///< Under `events=requeue`.
  std::vector<Intention*> contenders_;       ///< Those that have a utility.
  Intention* focus_ = nullptr;               ///< The one contender that may run.
  Intention* atomic_ = nullptr;
  Intention* current_ = nullptr;
  std::optional<Fault> fault_;  ///< Of the step that is running.
  /// What `.succeed_goal` and its like have asked for, which must wait until no query is open.
  std::vector<std::function<void()>> after_step_;
  std::optional<IntentionId>
      sleeping_;  ///< While it sleeps, the intention of `+jag_sleeping`, or 0.
  bool tries_plans_ = false;
  bool focus_is_stale_ = false;
  bool any_given_up_ = false;
  bool may_wait_ = false;
  bool watches_goals_ = false;  ///< A condition that is waited for may ask about goals.
  // These two avoid a scan of `waiting_`.
  bool awaits_events_ = false;
  Milliseconds quiet_until_ = kNever;
  std::uint64_t last_id_ = 0;
  std::uint64_t messages_named_ = 0;
  std::uint64_t version_requeued_ = 0;
  /// The beliefs' version when waits were last checked, plus 1.
  std::uint64_t version_checked_ = 0;

  std::vector<Term> percepts_;
  std::deque<Message> mailbox_;
  std::vector<std::pair<std::string, Term>> providers_;
  std::vector<Term> subscriptions_;

  const Term from_self_ = Term::list({{Term::make("source", {Term::atom("self")})}});
  const Term from_percept_ = Term::list({{Term::make("source", {Term::atom("percept")})}});
  const Term meta_rule_ = Term::make("select_intention", {Term::list(), Term::list()});
  /// For looking up its plans.
  const Term kqml_received_ =
      Term::make("kqml_received", {Term::list(), Term::list(), Term::list(), Term::list()});
};

}  // namespace hamlet::bdi
