#include "agents/bdi/interpreter.h"

#include <algorithm>

#include "agents/bdi/head_arithmetic.h"
#include "agents/bdi/standard_library.h"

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

}  // namespace

Interpreter::Interpreter(std::string name, std::uint64_t seed)
    : name_(std::move(name)), random_(seed) {
  define_list_actions(vocabulary_, random_);
  define_string_actions(vocabulary_.actions);
  define_term_actions(vocabulary_);
  define_collection_actions(vocabulary_.actions);
  define_math_functions(vocabulary_.functions, random_);
  define_head_actions(vocabulary_.actions);
  define_output_actions();
  define_time_actions();
  define_belief_actions();
  define_namespace_actions();
  define_plan_actions();
  define_inspection_actions();
  define_goal_actions();
  define_message_actions();
  define_directory_actions();
}

Term Interpreter::sourced(const Term& literal) const {
  if (!literal.annotations()) return literal.with_annotations(from_self_);
  return literal.annotation("source") ? literal : literal.annotated(from_self_[0]);
}

Term Interpreter::perceived(const Term& literal) const {
  return literal.annotations() ? literal.annotated(from_percept_[0])
                               : literal.with_annotations(from_percept_);
}

void Interpreter::perceive(std::vector<Term> percepts) {
  if (percepts == percepts_) return;
  const std::vector<Term> before = std::exchange(percepts_, std::move(percepts));
  const TermSet present(percepts_);
  for (const Term& percept : before) {
    if (!present.contains(percept)) remove_belief(perceived(percept));
  }
  const TermSet known(before);
  for (const Term& percept : percepts_) {
    if (!known.contains(percept)) add_belief(perceived(percept));
  }
}

void Interpreter::add_belief(const Term& literal, const Term& origin, bool last) {
  if (const Term news = beliefs_.add(literal, last, origin))
    announce(Trigger::kAdded, news, origin);
}

void Interpreter::add_rule(const Term& rule, bool last) {
  if (!rule[0].is_literal()) throw Failure(to_string(rule[0]) + " cannot be the head of a rule");
  selects_options_ |= rule[0].is("select__option", 4);
  beliefs_.add_rule(rule_term(sourced(rule[0]), rule[1]), last);
}

void Interpreter::remove_belief(const Term& literal) {
  if (beliefs_.remove(literal)) announce(Trigger::kRemoved, literal);
}

std::vector<Term> Interpreter::facts_matching(const Term& pattern) {
  std::vector<Term> found;
  if (!pattern.is_literal()) {
    found = beliefs_.facts();
    std::erase_if(found, [&](const Term& fact) {
      const bool in_reach =
          pattern.is(Op::kScoped) || namespace_of(fact.text()) == kDefaultNamespace;
      return !in_reach || !solver_.matches(pattern, fact);
    });
  } else if (BeliefTable* table = beliefs_.table(pattern)) {
    const auto consider = [&](const Belief& row) {
      if (!row.rule && row.literal && solver_.matches(pattern, row.literal)) {
        found.push_back(row.literal);
      }
    };
    if (table->worth_indexing() && pattern.arity() > 0 && pattern[0].is_ground()) {
      const BeliefTable::Bucket& bucket = table->bucket(0, hash_of(pattern[0]));
      for (auto i = bucket.end(); i-- > bucket.first();) consider(table->rows()[bucket[i]]);
    } else {
      for (auto i = table->rows().end(); i-- > table->rows().first();) consider(table->rows()[i]);
    }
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

Term Interpreter::running_origin() const {
  return current_ == nullptr || current_->frames.empty() ? Term()
                                                         : current_->frames.back().event.origin;
}

Term Interpreter::origin_or_percept(Trigger trigger, const Term& literal,
                                    const Term& origin) const {
  if (origin || current_ != nullptr || !literal.annotations() ||
      std::ranges::count(literal.annotations().items(), from_percept_[0]) == 0) {
    return origin;
  }
  return packed(
      {Term::make(trigger == Trigger::kRemoved ? "ended" : "perceived", {literal}), now_});
}

const PlanGroup& Interpreter::publish(Trigger trigger, const Term& literal, const Term& origin) {
  const std::size_t waiters = std::exchange(awaits_events_, false) ? waiting_.size() : 0;
  for (std::size_t i = 0; i < waiters; ++i) {
    Intention& waiter = *waiting_[i];
    if (waiter.wait.what != Wait::For::kEvent) continue;
    awaits_events_ = true;
    const TriggeringEvent awaited = *as_triggering_event(waiter.wait.answers[0]);
    if (awaited.trigger != trigger || !solver_.matches(awaited.literal, literal)) continue;
    // A query may be open, so the waiter is woken at the start of the next cycle.
    waiter.wait.what = Wait::For::kCondition;
    waiter.wait.answers.push_back(literal);
    version_checked_ = 0;
  }
  const PlanGroup& group = library_.plans_for(trigger, literal);
  for (const Plan* plan : group.interpretations) {
    Intention& reader = new_intention();
    reader.event = {trigger, literal};
    reader.event.origin = origin_or_percept(trigger, literal, origin);
    reader.interpretation = plan;
    interpretations_.push_back(&reader);
  }
  return group;
}

void Interpreter::announce(Trigger trigger, const Term& literal, const Term& origin) {
  if (publish(trigger, literal, origin).plans.empty() && !library_.features().subplans) return;
  Intention& intention = new_intention();
  intention.event = {trigger, literal};
  intention.event.origin = origin_or_percept(trigger, literal, origin);
  enqueue(intention, State::kDeliberating);
}

Intention& Interpreter::spawn(Trigger trigger, const Term& literal, const Term& origin) {
  const auto number_in = [&](std::string_view name) -> std::optional<double> {
    const Term& annotation = literal.annotation(name);
    if (annotation.arity() != 1 || !annotation[0].is_number()) return std::nullopt;
    return annotation[0].value();
  };
  publish(trigger, literal, origin);
  Intention& intention = new_intention();
  intention.event = {trigger, literal};
  intention.event.origin = origin;
  intention.utility = number_in("utility");
  if (intention.utility) {
    intention.boredom_step = number_in("boredom").value_or(0);
    contenders_.push_back(&intention);
    focus_is_stale_ = true;
  }
  set_deadline(intention);
  enqueue(intention, State::kDeliberating);
  if (is_goal(trigger)) report(intention.event, {"pending"});
  return intention;
}

void Interpreter::set_deadline(Intention& intention) {
  const Term& limit = intention.event.literal.annotation("hard_deadline");
  if (intention.event.trigger != Trigger::kAchieve || limit.arity() != 1 || !limit[0].is_number())
    return;
  if (!(limit[0].value() < 1e15)) return;
  intention.event.deadline = now_ + static_cast<Milliseconds>(std::max(limit[0].value(), 0.0));
  intention.timed = true;
  quiet_until_ = std::min(quiet_until_, intention.event.deadline);
}

}  // namespace hamlet::bdi
