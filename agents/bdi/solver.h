#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "agents/bdi/beliefs.h"
#include "hamlet/agents/bdi/call.h"

namespace hamlet::bdi {

/// The actions or the functions that a program may call.
template <class Body>
class Registry {
 public:
  struct Entry {
    std::string name;
    Arity arity;
    Body body;
  };

  void define(std::string_view name, Arity arity, Body body) {
    entries_.insert_or_assign(Term::atom(name).key(),
                              Entry{std::string(name), arity, std::move(body)});
  }
  const Entry* find(const Term& name) const {
    const auto found = entries_.find(name.key());
    return found == entries_.end() ? nullptr : &found->second;
  }
  /// In no order.
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) all.push_back(entry.name);
    return all;
  }

 private:
  std::unordered_map<std::uint64_t, Entry> entries_;
};

struct Vocabulary {
  Registry<Action> actions;
  Registry<Function> functions;
};

/// Unification and backtracking. A pattern is never copied to be matched: it is read together with
/// its frame of slots, and every binding goes on a trail so that it can be undone.
class Solver {
 public:
  struct Mark {
    std::size_t trail = 0;
    std::size_t rule_slots = 0;
    std::size_t origins = 0;
  };
  /// Says whether to stop at the answer that is bound.
  using Accept = std::function<bool()>;

  Solver(BeliefBase& beliefs, const Vocabulary& vocabulary)
      : beliefs_(beliefs), vocabulary_(vocabulary) {}

  Mark mark() const { return {trail_.size(), rule_slots_used_, origins_.size()}; }
  void undo(Mark mark) {
    for (; trail_.size() > mark.trail; trail_.pop_back()) *trail_.back().place = {};
    rule_slots_used_ = mark.rule_slots;
    while (origins_.size() > mark.origins) origins_.pop_back();
  }
  /// Makes all bindings last. No query may be open.
  void commit() {
    trail_.clear();
    origins_.clear();
    for (; rule_slots_used_ > 0; --rule_slots_used_) *rule_slot(rule_slots_used_ - 1) = {};
  }

  /// The annotations of `a` must be among those of `b`. A failure leaves bindings to be undone.
  bool unify(const Term& a, Term* a_slots, const Term& b, Term* b_slots, std::size_t depth = 0);
  /// The same for a plan's head and its event, which are mostly literals of one name.
  bool unify_head(const Term& head, Term* slots, const Term& event) {
    const bool is_plain = head.is(Op::kLiteral) && !head.annotations() && head.key() == event.key();
    return is_plain ? unify_arguments(head, slots, event, nullptr, 0)
                    : unify(head, slots, event, nullptr);
  }
  /// Whether they could be unified. Binds nothing.
  bool matches(const Term& a, const Term& b);
  /// The value of a pattern, with its arithmetic done.
  Term build(const Term& pattern, Term* slots) {
    const Term& known = look(pattern, slots);
    return known.is_pattern() ? build(pattern, slots, true) : known;
  }
  double evaluate(const Term& pattern, Term* slots);
  /// True leaves the accepted answer bound, and false leaves nothing bound.
  bool solve(const Term& formula, Term* slots, const Accept* accept = nullptr);
  /// The newest among those of the beliefs that the bound answer rests on.
  Term origin() const { return origins_.empty() ? Term() : origins_.back(); }

 private:
  static constexpr std::size_t kChunkSlots = 256;
  static constexpr std::int32_t kSolved = -1;

  struct Binding {
    Binding(Term* bound, Term&& keeper) : place(bound), owner(std::move(keeper)) {}

    Term* place;
    Term owner;  ///< Keeps a variable alive until it is unbound.
  };

  /// A goal and what follows it. With no goal it only goes on to `next`; as a continuation, it
  /// ends a `not`, whose choice is `next`.
  struct Position {
    const Term* goal = nullptr;
    Term* slots = nullptr;
    std::int32_t next = kSolved;
    std::uint32_t depth = 0;
  };

  /// Where to go on after a failure: a table's other rows, a list's other answers, or a branch.
  struct Choice {
    Position at;
    Mark mark;
    std::size_t continuations = 0;
    const BeliefTable* table = nullptr;
    const BeliefTable::Bucket* bucket = nullptr;
    BeliefTable::Row first_row = 0;
    BeliefTable::Row end_row = 0;  ///< Of those that are left.
    std::size_t annotations_tried = 0;
    Term answers;  ///< A list, or how many `next_answer` has given.
    std::unique_ptr<std::function<Term()>> next_answer;
  };

  /// A slot's value and a variable's, or the slot or variable that has none.
  [[gnu::always_inline]] static const Term& look(const Term& term, const Term* slots) {
    if (term.kind() != Kind::kSlot) return followed(term);
    const Term& held = slots[term.slot_index()];
    return held ? followed(held) : term;
  }

  [[gnu::always_inline]] void assign(Term& place, Term value, Term owner = {}) {
    place = std::move(value);
    trail_.emplace_back(&place, std::move(owner));
  }
  bool bind(const Term& variable, Term* slots, const Term& value, Term* value_slots);
  /// For all but literals, lists, variables and constants.
  bool unify_unusual(const Term& a, Term* a_slots, const Term& b, Term* b_slots, std::size_t depth);
  /// `wrapper` is `N::X` or `~X`. These two and unify_code() take values.
  bool unify_wrapped(const Term& wrapper, const Term& other, bool is_left, std::size_t depth);
  bool unify_bodies(const Term& a, const Term& b, std::size_t depth);
  bool unify_code(const Term& a, const Term& b, std::size_t depth);
  /// `=..`
  bool decompose(const Term& relation, Term* slots);
  bool unify_annotated(const Term& a, Term* a_slots, const Term& b, Term* b_slots);
  bool unify_arguments(const Term& a, Term* a_slots, const Term& b, Term* b_slots,
                       std::size_t depth);
  /// Takes the way of matching that comes after `skip` others.
  bool unify_annotations(const Term& wanted, Term* slots, const Term& held, std::size_t& skip);
  bool unify_from(const Term& wanted, Term* slots, const Term& held, std::uint64_t taken,
                  std::size_t& skip);
  Term build(const Term& pattern, Term* slots, bool evaluates);

  /// One step forward. False if the goal failed, or left a choice to be tried.
  bool advance(Position& at);
  bool proceed(Position& at);
  bool relate(const Term& relation, Term* slots);
  bool call(const Term& action, const Position& at);
  /// For a goal that has a variable in place of its name or its namespace.
  void open_unnamed(const Term& goal, Position& at);
  void open_table(const Term& literal, const Position& at);
  Choice& open_choice(const Position& at);
  /// Moves `at` to the newest choice's next alternative. False once it has none.
  bool retry(Position& at);
  bool retry_table(Position& at);
  void note_origin(const Belief& belief, const Term& goal, Term* slots);
  Term* rule_slot(std::size_t index) { return &chunks_[index / kChunkSlots][index % kChunkSlots]; }
  Term* new_rule_frame(std::size_t count);

  BeliefBase& beliefs_;
  const Vocabulary& vocabulary_;
  std::vector<Binding> trail_;
  std::vector<Term> origins_;  ///< Each is newer than the one before.
  std::vector<Position> continuations_;
  std::vector<Choice> choices_;
  std::vector<std::vector<Term>> chunks_;
  std::size_t rule_slots_used_ = 0;
  std::size_t open_queries_ = 0;
  bool in_code_ = false;  ///< Arithmetic is matched as it is written, and not worked out.
  const Term true_ = Term::atom("true");
  const Term false_ = Term::atom("false");
};

/// Undoes all that is bound while it lives.
class Trial {
 public:
  explicit Trial(Solver& solver) : solver_(solver), mark_(solver.mark()) {}
  ~Trial() { solver_.undo(mark_); }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

 private:
  Solver& solver_;
  Solver::Mark mark_;
};

}  // namespace hamlet::bdi
