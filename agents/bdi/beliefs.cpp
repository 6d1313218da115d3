#include "hamlet/agents/bdi/beliefs.h"

#include <algorithm>

namespace hamlet::bdi {
namespace {

bool is_indexable(const Belief& belief) { return !belief.rule && belief.literal.is_ground(); }

bool states(const Belief& belief, const Term& literal) {
  return belief.literal && !belief.rule && same_text(belief.literal.name(), literal.name()) &&
         std::ranges::equal(belief.literal.arguments(), literal.arguments());
}

/// The annotations of `a` that `b` lacks.
std::vector<Term> annotations_beyond(const Term& a, const Term& b) {
  if (a.annotations() == b.annotations()) return {};
  std::vector<Term> own = a.annotations().items();
  const std::vector<Term> others = b.annotations().items();
  std::erase_if(own, [&](const Term& one) { return std::ranges::count(others, one) > 0; });
  return own;
}

}  // namespace

std::uint64_t BeliefTable::hash_at(std::size_t argument, const Term& literal) {
  if (argument != kWholeLiteral) return hash_of(literal[argument]);
  std::uint64_t hash = 0;
  for (const Term& part : literal.arguments()) hash = fold(hash, hash_of(part));
  return hash;
}

const BeliefTable::Bucket& BeliefTable::bucket(std::size_t argument, std::uint64_t hash) {
  std::unique_ptr<Index>& index = indexes_[argument];
  if (!index) {
    index = std::make_unique<Index>();
    for (std::uint32_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].literal) (*index)[hash_at(argument, rows_[row].literal)].push_back(row);
    }
  }
  const auto found = index->find(hash);
  return found == index->end() ? no_rows_ : found->second;
}

Belief* BeliefTable::find(const Term& literal) {
  if (rows_.size() > kScannedRows) {
    for (const std::uint32_t row : bucket(kWholeLiteral, hash_at(kWholeLiteral, literal))) {
      if (states(rows_[row], literal)) return &rows_[row];
    }
    return nullptr;
  }
  for (Belief& belief : rows_) {
    if (states(belief, literal)) return &belief;
  }
  return nullptr;
}

void BeliefTable::append(Belief belief) {
  if (!is_indexable(belief)) ++unindexable_;
  for (std::size_t argument = 0; argument < indexes_.size(); ++argument) {
    if (!indexes_[argument]) continue;
    (*indexes_[argument])[hash_at(argument, belief.literal)].push_back(
        static_cast<std::uint32_t>(rows_.size()));
  }
  rows_.push_back(std::move(belief));
}

void BeliefTable::compact() {
  std::erase_if(rows_, [](const Belief& belief) { return !belief.literal; });
  removed_ = 0;
  indexes_ = {};
}

BeliefTable& BeliefBase::table_for(const Term& literal) {
  BeliefTable*& table = by_key_[literal.key()];
  if (table == nullptr) table = tables_.emplace_back(std::make_unique<BeliefTable>()).get();
  return *table;
}

Term BeliefBase::add(const Term& literal, bool last) {
  BeliefTable& table = table_for(literal);
  if (Belief* known = table.find(literal)) {
    const std::vector<Term> news = annotations_beyond(literal, known->literal);
    if (news.empty()) return {};
    ++version_;
    known->literal = known->literal.annotated(news);
    return literal.with_annotations(Term::list(news));
  }
  if (++count_ > kMostItems) exceeded(kMostItems, "beliefs");
  ++version_;
  table.append({literal});
  if (last) {
    std::rotate(table.rows_.begin(), table.rows_.end() - 1, table.rows_.end());
    table.compact();
  }
  return literal;
}

void BeliefBase::add_rule(Term head, const Term& body, std::uint32_t slots) {
  BeliefTable& table = table_for(head);
  table.append({std::move(head), Term::make(Term(), {body}), slots});
}

bool BeliefBase::remove(const Term& literal) {
  BeliefTable* holder = table(literal);
  Belief* known = holder != nullptr ? holder->find(literal) : nullptr;
  if (known == nullptr || !annotations_beyond(literal, known->literal).empty()) return false;
  ++version_;
  const std::vector<Term> left = annotations_beyond(known->literal, literal);
  if (std::ranges::any_of(left, [](const Term& one) { return one.is("source", 1); })) {
    known->literal = known->literal.with_annotations(Term::list(left));
    return true;
  }
  if (!is_indexable(*known)) --holder->unindexable_;
  known->literal = {};
  --count_;
  if (++holder->removed_ * 2 > holder->rows_.size()) untidy_.push_back(holder);
  return true;
}

void BeliefBase::compact_tables() {
  for (BeliefTable* table : untidy_) {
    if (table->removed_ > 0) table->compact();
  }
  untidy_.clear();
}

std::vector<Term> BeliefBase::facts() const {
  std::vector<Term> all;
  for (const auto& table : tables_) {
    for (std::size_t row = table->rows_.size(); row-- > 0;) {
      const Belief& belief = table->rows_[row];
      if (belief.literal && !belief.rule) all.push_back(belief.literal);
    }
  }
  return all;
}

}  // namespace hamlet::bdi
