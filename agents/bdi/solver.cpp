#include "agents/bdi/solver.h"

#include <fmt/core.h>

#include "agents/bdi/code.h"
#include "agents/bdi/origin.h"

namespace hamlet::bdi {
namespace {

constexpr std::size_t kMostOpenQueries = 200;
constexpr std::size_t kMostOpenSteps = 4 * kMostItems;

bool orders(Op op, int order) {
  switch (op) {
    case Op::kEqual:
      return order == 0;
    case Op::kUnequal:
      return order != 0;
    case Op::kLess:
      return order < 0;
    case Op::kAtMost:
      return order <= 0;
    case Op::kGreater:
      return order > 0;
    default:
      return order >= 0;
  }
}

/// As in Jason, what is not a number is neither less nor greater than any, and equals none.
bool orders_numbers(Op op, double a, double b) {
  if (op == Op::kEqual || op == Op::kUnequal) return (a == b) == (op == Op::kEqual);
  return orders(op, static_cast<int>(a > b) - static_cast<int>(a < b));
}

}  // namespace

bool Solver::solve(const Term& formula, Term* slots, const Accept* accept) {
  // The commonest context is one comparison of numbers, which needs no machinery.
  if (accept == nullptr && formula.op() > Op::kUnify && formula.op() <= Op::kAtLeast) {
    const Term& a = look(formula[0], slots);
    const Term& b = look(formula[1], slots);
    if (a.is_number() && b.is_number()) return orders_numbers(formula.op(), a.value(), b.value());
  }
  struct Query {
    Solver& solver;
    std::size_t choices = solver.choices_.size();
    std::size_t continuations = solver.continuations_.size();

    ~Query() {
      solver.choices_.resize(choices);
      solver.continuations_.resize(continuations);
      --solver.open_queries_;
    }
  } const query{*this};
  if (++open_queries_ > kMostOpenQueries) exceeded(kMostOpenQueries, "queries inside each other");

  const Mark start = mark();
  Position at{&formula, slots};
  for (;;) {
    bool going = false;
    if (at.goal != nullptr) {
      going = advance(at);
    } else if (at.next != kSolved) {
      going = proceed(at);
    } else if (accept == nullptr || (*accept)()) {
      return true;
    }
    while (!going) {
      if (choices_.size() == query.choices) {
        undo(start);
        return false;
      }
      going = retry(at);
    }
  }
}

bool Solver::proceed(Position& at) {
  at = continuations_[static_cast<std::size_t>(at.next)];
  if (at.goal != nullptr) return true;
  choices_.resize(static_cast<std::size_t>(at.next));
  return false;
}

Solver::Choice& Solver::open_choice(const Position& at) {
  if (choices_.size() >= kMostItems) exceeded(kMostItems, "open choices in one query");
  return choices_.emplace_back(Choice{at, mark(), continuations_.size()});
}

bool Solver::advance(Position& at) {
  const Term& goal = look(*at.goal, at.slots);
  const auto then = [&](const Position& next) {
    if (continuations_.size() >= kMostOpenSteps) exceeded(kMostOpenSteps, "steps in one answer");
    continuations_.push_back(next);
    at.next = static_cast<std::int32_t>(continuations_.size() - 1);
  };
  at.goal = nullptr;
  if (goal.is_atom() && same_text(goal, true_)) return true;
  if (goal.is_atom() && same_text(goal, false_)) return false;
  if (goal.is_literal()) {
    open_table(goal, at);
    return false;
  }
  const Op op = goal.op();
  if (goal.is_variable() || (op >= Op::kAnnotated && op <= Op::kNegated)) {
    open_unnamed(goal, at);
    return false;
  }
  if (op == Op::kDecompose) return decompose(goal, at.slots);
  if (op >= Op::kUnify && op <= Op::kAtLeast) return relate(goal, at.slots);
  if (op == Op::kInternal) return call(goal, at);
  if (op == Op::kAnd) {
    then({&goal[1], at.slots, at.next, at.depth});
  } else if (op == Op::kOr) {
    open_choice({&goal[1], at.slots, at.next, at.depth});
  } else if (op == Op::kNot) {
    open_choice(at);
    then({nullptr, nullptr, static_cast<std::int32_t>(choices_.size() - 1)});
  } else {
    throw Failure(to_string(resolved(build(goal, at.slots))) + " is neither true nor false");
  }
  at.goal = &goal[0];
  return true;
}

void Solver::open_unnamed(const Term& goal, Position& at) {
  // The trail keeps it alive for as long as the choice can be tried.
  Term holder = Term::variable();
  assign(holder.binding(), resolved(build(goal, at.slots)), holder);
  const Term& built = holder.binding();
  if (built.is_literal()) return open_table(built, at);
  if (built.is(Op::kScoped) && built[0].is_variable() && built[1].is_literal()) {
    // Each namespace in turn, and then the goal again.
    continuations_.push_back({&built, nullptr, at.next, at.depth});
    const auto again = static_cast<std::int32_t>(continuations_.size() - 1);
    open_choice({&built[0], nullptr, again, at.depth}).answers = beliefs_.namespaces();
    return;
  }
  std::vector<Term> facts = beliefs_.facts();
  std::erase_if(facts, [&](const Term& fact) {
    const std::string_view space = namespace_of(fact.text());
    return built.is(Op::kScoped) ? space[0] == kLocalMark && built[0].text() != space
                                 : space != kDefaultNamespace;
  });
  for (Term& fact : facts) fact = Renamer()(fact);
  open_choice({&built, nullptr, at.next, at.depth}).answers = Term::list(facts);
}

bool Solver::relate(const Term& relation, Term* slots) {
  if (relation.op() == Op::kUnify) return unify(relation[0], slots, relation[1], slots);
  const Term& a = look(relation[0], slots);
  const Term& b = look(relation[1], slots);
  if (a.is_number() && b.is_number()) return orders_numbers(relation.op(), a.value(), b.value());
  const Term left = resolved(build(a, slots));
  const Term right = resolved(build(b, slots));
  if (left.is_number() && right.is_number())
    return orders_numbers(relation.op(), left.value(), right.value());
  return orders(relation.op(), compare(left, right));
}

bool Solver::call(const Term& action, const Position& at) {
  const auto* entry = vocabulary_.actions.find(action.name());
  if (entry == nullptr || !entry->arity.admits(action.arity())) {
    throw Failure(fmt::format("there is no action {}/{}", action.text(), action.arity()));
  }
  Call arguments(*this, action, at.slots);
  if (!entry->body(arguments)) return false;
  if (!arguments.answers_) return true;
  const Term& wanted =
      arguments.answered_ == Call::kWholeCall ? action : action[arguments.answered_];
  Choice& choice = open_choice({&wanted, at.slots, at.next, at.depth});
  choice.answers = std::move(arguments.answers_);
  choice.next_answer = std::move(arguments.next_answer_);
  return false;
}

void Solver::open_table(const Term& literal, const Position& at) {
  BeliefTable* table = beliefs_.table(literal);
  if (table == nullptr) return;
  const BeliefTable::Bucket* best = nullptr;
  if (table->worth_indexing()) {
    std::array<std::uint64_t, BeliefTable::kIndexedArguments> hashes{};
    std::uint64_t whole = 0;
    std::size_t known = 0;
    unsigned indexed = 0;
    for (std::size_t i = 0; i < literal.arity(); ++i) {
      const Term& argument = look(literal[i], at.slots);
      if (!argument.is_ground()) continue;
      const std::uint64_t hash = hash_of(argument);
      whole = BeliefTable::fold(whole, hash);
      ++known;
      if (i >= hashes.size()) continue;
      hashes[i] = hash;
      indexed |= 1U << i;
    }
    if (known == literal.arity()) {
      best = &table->bucket(BeliefTable::kWholeLiteral, whole);
      indexed = 0;
    }
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      if ((indexed & (1U << i)) == 0) continue;
      const BeliefTable::Bucket& rows = table->bucket(i, hashes[i]);
      if (best == nullptr || rows.size() < best->size()) best = &rows;
    }
  }
  Choice& choice = open_choice({&literal, at.slots, at.next, at.depth});
  choice.table = table;
  choice.bucket = best;
  choice.first_row = best != nullptr ? best->first() : table->rows().first();
  choice.end_row = best != nullptr ? best->end() : table->rows().end();
}

bool Solver::retry(Position& at) {
  Choice& choice = choices_.back();
  undo(choice.mark);
  continuations_.resize(choice.continuations);
  at = choice.at;
  if (choice.table != nullptr) return retry_table(at);
  if (!choice.answers) {
    choices_.pop_back();
    return true;
  }
  Term answer;
  if (choice.next_answer) {
    if (choice.answers.value() > kMostItems) exceeded(kMostItems, "answers to one query");
    choice.answers = Term::number(choice.answers.value() + 1);
    answer = (*choice.next_answer)();
  } else if (choice.answers.is(Op::kCons)) {
    answer = choice.answers[0];
    choice.answers = followed(choice.answers[1]);
  }
  if (!answer) {
    choices_.pop_back();
    return false;
  }
  return unify(*std::exchange(at.goal, nullptr), at.slots, answer, nullptr);
}

bool Solver::retry_table(Position& at) {
  const Term& goal = *std::exchange(at.goal, nullptr);
  // A function among the arguments may open choices of its own, so this one is looked up afresh.
  while (choices_.back().end_row > choices_.back().first_row) {
    Choice& choice = choices_.back();
    const BeliefTable::Row position = --choice.end_row;
    const std::size_t tried = std::exchange(choice.annotations_tried, 0);
    const Mark before = choice.mark;
    const Belief& belief =
        choice.table->rows()[choice.bucket != nullptr ? (*choice.bucket)[position] : position];
    if (!belief.literal) continue;

    const Term* body = belief.rule ? &belief.rule[0] : nullptr;
    Term* frame = body != nullptr ? new_rule_frame(belief.slots) : nullptr;
    const Term head = Renamer()(belief.literal);
    std::size_t skip = tried;
    if (!unify_arguments(goal, at.slots, head, frame, 0) ||
        (goal.annotations() && !unify_annotations(goal.annotations(), at.slots,
                                                  build(head.annotations(), frame), skip))) {
      undo(before);
      continue;
    }
    if (goal.annotations()) {
      // The same belief may match again, by another source.
      ++choices_.back().end_row;
      choices_.back().annotations_tried = tried + 1;
    }
    if (choices_.back().end_row == choices_.back().first_row) choices_.pop_back();
    if (belief.origins) note_origin(belief, goal, at.slots);
    if (body == nullptr) return true;
    if (at.depth >= kMostDepth) {
      exceeded(kMostDepth, fmt::format("rules inside each other, the last for {}/{}", goal.text(),
                                       goal.arity()));
    }
    at = {body, frame, at.next, at.depth + 1};
    return true;
  }
  choices_.pop_back();
  return false;
}

/// A goal that asks for annotations rests on the news that brought those.
void Solver::note_origin(const Belief& belief, const Term& goal, Term* slots) {
  if (!goal.annotations() && belief.predates_origins) return;
  for (const Term* rest = &belief.origins; rest->is(Op::kCons); rest = &(*rest)[1]) {
    const Term& each = (*rest)[0];
    const Mark before = mark();
    std::size_t skip = 0;
    const bool fits =
        !goal.annotations() ||
        unify_annotations(goal.annotations(), slots, unpacked(each).belief.annotations(), skip);
    undo(before);
    if (!fits) continue;
    if (is_newer(each, origin())) origins_.push_back(each);
    return;
  }
}

Term* Solver::new_rule_frame(std::size_t count) {
  if (rule_slots_used_ % kChunkSlots + count > kChunkSlots) {
    rule_slots_used_ += kChunkSlots - rule_slots_used_ % kChunkSlots;
  }
  if (rule_slots_used_ >= chunks_.size() * kChunkSlots) {
    if (rule_slots_used_ >= kMostOpenSteps) exceeded(kMostOpenSteps, "variables in one answer");
    chunks_.emplace_back(kChunkSlots);
  }
  Term* frame = rule_slot(rule_slots_used_);
  rule_slots_used_ += count;
  return frame;
}

}  // namespace hamlet::bdi
