#include "hamlet/agents/bdi/agent.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/agents/bdi/interpreter.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::bdi {
namespace {

/// Finds terms among many by their hashes.
class TermSet {
 public:
  explicit TermSet(const std::vector<Term>& terms) {
    entries_.reserve(terms.size());
    for (const Term& term : terms) entries_.emplace_back(hash_of(term), &term);
    std::ranges::sort(entries_, {}, &Entry::first);
  }

  bool contains(const Term& term) const {
    return std::ranges::any_of(std::ranges::equal_range(entries_, hash_of(term), {}, &Entry::first),
                               [&](const Entry& entry) { return *entry.second == term; });
  }

 private:
  using Entry = std::pair<std::uint64_t, const Term*>;
  std::vector<Entry> entries_;
};

Term with_source(const Term& literal, const Term& source_list) {
  return literal.annotations() ? literal.annotated(source_list[0])
                               : literal.with_annotations(source_list);
}

}  // namespace

Interpreter::Interpreter(std::string name, std::uint64_t seed)
    : name_(std::move(name)), random_(seed) {
  define_standard_library(vocabulary_, random_);
  define_agent_actions();
  define_goal_actions();
  define_message_actions();
}

void Interpreter::load(const Program& program, bool checks_actions) {
  library_ = Library(program, vocabulary_, checks_actions);
  const auto value_of = [this](const Clause& clause) {
    std::vector<Term> slots(clause.slots);
    const Trial trial(solver_);
    try {
      return sourced(Renamer()(solver_.build(clause.head, slots.data())));
    } catch (const Failure& failure) {
      throw InputError(fmt::format("{}: {}", clause.place, failure.what()));
    }
  };
  // The newest is found first, so these go in from the last.
  for (std::size_t i = library_.beliefs().size(); i-- > 0;) {
    const Clause& clause = library_.beliefs()[i];
    if (clause.body || clause.slots > 0) {
      beliefs_.add_rule(sourced(clause.head), clause.body ? clause.body : Term::atom("true"),
                        clause.slots);
    } else {
      add_belief(value_of(clause));
    }
  }
  for (const Clause& clause : library_.goals()) spawn(Trigger::kAchieve, value_of(clause));
}

Term Interpreter::sourced(const Term& literal) const {
  if (!literal.annotations()) return literal.with_annotations(from_self_);
  return literal.annotation("source") ? literal : literal.annotated(from_self_[0]);
}

void Interpreter::perceive(std::vector<Term> percepts) {
  if (percepts == percepts_) return;
  const std::vector<Term> before = std::exchange(percepts_, std::move(percepts));
  const TermSet present(percepts_);
  for (const Term& percept : before) {
    if (!present.contains(percept)) remove_belief(with_source(percept, from_percept_));
  }
  const TermSet known(before);
  for (const Term& percept : percepts_) {
    if (!known.contains(percept)) add_belief(with_source(percept, from_percept_));
  }
}

void Interpreter::add_belief(const Term& literal) {
  if (const Term news = beliefs_.add(literal)) announce(Trigger::kAdded, news);
}

void Interpreter::remove_belief(const Term& literal) {
  if (beliefs_.remove(literal)) announce(Trigger::kRemoved, literal);
}

std::vector<Term> Interpreter::facts_matching(const Term& pattern) {
  std::vector<Term> found;
  if (!pattern.is_literal()) {
    found = beliefs_.facts();
    std::erase_if(found, [&](const Term& fact) { return !solver_.matches(pattern, fact); });
  } else if (BeliefTable* table = beliefs_.table(pattern)) {
    const auto consider = [&](const Belief& row) {
      if (!row.rule && row.literal && solver_.matches(pattern, row.literal)) {
        found.push_back(row.literal);
      }
    };
    if (table->worth_indexing() && pattern.arity() > 0 && pattern[0].is_ground()) {
      for (const std::uint32_t row : table->bucket(0, hash_of(pattern[0]))) {
        consider(table->rows()[row]);
      }
    } else {
      std::ranges::for_each(table->rows(), consider);
    }
    std::ranges::reverse(found);
  }
  return found;
}

Term Interpreter::remove_matching(const Term& pattern) {
  if (pattern.is_ground()) return beliefs_.remove(pattern) ? pattern : Term();
  const std::vector<Term> found = facts_matching(pattern);
  if (found.empty()) return {};
  solver_.unify(pattern, nullptr, Renamer()(found[0]), nullptr);
  Term removed = found[0].with_annotations(resolved(pattern.annotations()));
  return beliefs_.remove(removed) ? removed : Term();
}

void Interpreter::abolish(const Term& pattern) {
  for (const Term& fact : facts_matching(pattern)) {
    remove_belief(fact);
    // What is still there to be seen comes back with the next percepts.
    if (fact.annotations() != from_self_) std::erase(percepts_, fact.with_annotations({}));
  }
}

const PlanGroup& Interpreter::publish(Trigger trigger, const Term& literal) {
  const std::size_t waiters = std::exchange(awaits_events_, false) ? waiting_.size() : 0;
  for (std::size_t i = 0; i < waiters; ++i) {
    Intention& waiter = *waiting_[i];
    if (waiter.wait.what != Wait::For::kEvent) continue;
    awaits_events_ = true;
    const Term& awaited = waiter.wait.answers[0];
    if (awaited.text() != sign_of(trigger) || !solver_.matches(awaited[0], literal)) continue;
    // A query may be open, so the waiter is woken at the start of the next cycle.
    waiter.wait.what = Wait::For::kCondition;
    waiter.wait.answers.push_back(literal);
    version_checked_ = 0;
  }
  const PlanGroup& group = library_.plans_for(trigger, literal);
  for (const Plan* plan : group.interpretations) {
    Intention& reader = new_intention();
    reader.event = {trigger, literal};
    reader.interpretation = plan;
    interpretations_.push_back(&reader);
  }
  return group;
}

void Interpreter::announce(Trigger trigger, const Term& literal) {
  if (publish(trigger, literal).plans.empty()) return;
  Intention& intention = new_intention();
  intention.event = {trigger, literal};
  enqueue(intention, State::kDeliberating);
}

Intention& Interpreter::spawn(Trigger trigger, const Term& literal) {
  const auto number_in = [&](std::string_view name) -> std::optional<double> {
    const Term& annotation = literal.annotation(name);
    if (annotation.arity() != 1 || !annotation[0].is_number()) return std::nullopt;
    return annotation[0].value();
  };
  publish(trigger, literal);
  Intention& intention = new_intention();
  intention.event = {trigger, literal};
  intention.utility = number_in("utility");
  if (intention.utility) {
    intention.boredom_step = number_in("boredom").value_or(0);
    contenders_.push_back(&intention);
    focus_is_stale_ = true;
  }
  enqueue(intention, State::kDeliberating);
  return intention;
}

Agent::Agent(std::string name, std::uint64_t seed)
    : core_(std::make_unique<Interpreter>(std::move(name), seed)) {}
Agent::~Agent() = default;

const std::string& Agent::name() const { return core_->name_; }
Hooks& Agent::hooks() { return core_->hooks_; }

void Agent::define(std::string_view name, Arity arity, Action action) {
  core_->vocabulary_.actions.define(name, arity, std::move(action));
}

void Agent::define_function(std::string_view name, Arity arity, Function function) {
  core_->vocabulary_.functions.define(name, arity, std::move(function));
}

void Agent::load(const Program& program, UnknownActions unknown) {
  core_->load(program, unknown == UnknownActions::kRefuse);
}

void Agent::identify(std::string name, std::uint64_t seed) {
  core_->name_ = std::move(name);
  core_->random_ = Random(seed);
}

bool Agent::cycle() { return core_->cycle(); }

std::size_t Agent::run(std::size_t most) {
  std::size_t cycles = 0;
  while (cycles < most && core_->cycle()) ++cycles;
  return cycles;
}

Milliseconds Agent::time() const { return core_->now_; }
void Agent::set_time(Milliseconds now) { core_->set_time(now); }

std::optional<Milliseconds> Agent::next_alarm() const {
  const Milliseconds alarm = core_->next_alarm();
  return alarm == kNever ? std::nullopt : std::optional(alarm);
}

void Agent::perceive(std::vector<Term> percepts) { core_->perceive(std::move(percepts)); }

void Agent::notice(const Term& literal) {
  core_->announce(Trigger::kAdded, with_source(literal, core_->from_percept_));
}

void Agent::receive(Message message) { core_->receive(std::move(message)); }
void Agent::believe(const Term& literal) { core_->add_belief(core_->sourced(Renamer()(literal))); }
void Agent::forget(const Term& pattern) { core_->abolish(pattern); }

bool Agent::believes(const Term& query) {
  const Trial trial(core_->solver_);
  return core_->solver_.solve(query, nullptr);
}

std::vector<Term> Agent::answers(const Term& query) {
  std::vector<Term> all;
  const Solver::Accept collect = [&] {
    all.push_back(Renamer()(query));
    return false;
  };
  const Trial trial(core_->solver_);
  core_->solver_.solve(query, nullptr, &collect);
  return all;
}

std::vector<Term> Agent::beliefs() const { return core_->beliefs_.facts(); }

IntentionId Agent::achieve(const Term& goal) {
  return core_->spawn(Trigger::kAchieve, core_->sourced(Renamer()(goal))).id;
}

bool Agent::has_plans_for(const Term& goal) const {
  return !core_->library_.plans_for(Trigger::kAchieve, goal).plans.empty();
}

std::vector<IntentionView> Agent::intentions() const {
  std::vector<IntentionView> views;
  views.reserve(core_->intentions_.size());
  for (const Intention& intention : core_->intentions_) views.push_back(core_->view_of(intention));
  return views;
}

bool Agent::pursues(IntentionId id) const { return core_->find(id) != nullptr; }

void Agent::set_utility(IntentionId id, double utility) {
  Intention* intention = core_->find(id);
  if (intention == nullptr) return;
  if (!intention->utility) core_->contenders_.push_back(intention);
  intention->utility = utility;
  core_->focus_is_stale_ = true;
}

void Agent::drop(IntentionId id) {
  if (Intention* intention = core_->find(id)) core_->drop(*intention);
}

Ticket Agent::await(IfInterrupted policy) {
  Wait& wait = core_->begin_wait(Wait::For::kAction);
  wait.repeats = policy == IfInterrupted::kRepeat;
  return wait.ticket;
}

bool Agent::awaits(Ticket ticket) const { return core_->awaiting(ticket) != nullptr; }

void Agent::finish(Ticket ticket, const Term& result) {
  if (Intention* intention = core_->awaiting(ticket)) {
    core_->end_wait(*intention, intention->step().term.arity() - 1, result);
  }
}

void Agent::fail(Ticket ticket, std::string_view reason) {
  if (Intention* intention = core_->awaiting(ticket)) {
    core_->fail(*intention, {"action_failed", std::string(reason)});
  }
}

}  // namespace hamlet::bdi
