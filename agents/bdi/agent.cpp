#include "hamlet/agents/bdi/agent.h"

#include <utility>

#include "agents/bdi/interpreter.h"

namespace hamlet::bdi {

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

void Agent::load(const Program& program, UnknownActions unknown, const Setup& setup) {
  core_->checks_actions_ = unknown == UnknownActions::kRefuse;
  core_->setup_ = setup;
  core_->load(program, std::string(kDefaultNamespace));
}

std::string Agent::include(const Program& program, std::string_view space) {
  std::string name =
      space.empty() ? "ns" + std::to_string(++core_->generated_spaces_) : std::string(space);
  core_->load(program, name);
  return name;
}

void Agent::copy_mind(const Agent& other) { core_->copy_mind(*other.core_); }
std::string Agent::source() const { return core_->source(); }

void Agent::identify(std::string name, std::uint64_t seed) {
  core_->name_ = std::move(name);
  core_->random_ = AgentRandom(seed);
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

void Agent::notice(const Term& literal, const Term& news) {
  core_->announce(Trigger::kAdded, core_->perceived(literal), packed({news, time()}));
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

StepView Agent::running_step() const {
  const Intention* running = core_->current_;
  if (running == nullptr || running->frames.empty()) return {};
  const Frame& top = running->frames.back();
  // A branch of a fork has no goal of its own.
  const Intention* whole = running;
  while (whole->owner.fork != 0 && whole->owner.intention.get() != nullptr) {
    whole = whole->owner.intention.get();
  }
  return {core_->view_of(*whole).goals,
          whole->since,
          top.plan->file,
          top.step < top.plan->body.size() ? running->step().line : top.plan->line,
          top.plan->context,
          unpacked(top.event.origin)};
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
