#include "agents/bdi/beliefs.h"

#include <algorithm>

#include "agents/bdi/code.h"
#include "agents/bdi/head_arithmetic.h"
#include "agents/bdi/origin.h"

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

void add_origin(Belief& belief, const Term& literal, const Term& origin) {
  constexpr std::size_t kMostKept = 16;
  if (!origin) return;
  std::vector<Term> origins = belief.origins.items();
  if (origins.size() == kMostKept) return;
  Origin through_it = unpacked(origin);
  through_it.belief = literal;
  origins.push_back(packed(through_it));
  belief.origins = Term::list(origins);
}

void drop_origins_of_lost_annotations(Belief& belief) {
  if (!belief.origins) return;
  std::vector<Term> origins = belief.origins.items();
  std::erase_if(origins, [&](const Term& origin) {
    return !annotations_beyond(unpacked(origin).belief, belief.literal).empty();
  });
  belief.origins = origins.empty() ? Term() : Term::list(origins);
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
    for (Row row = rows_.first(); row < rows_.end(); ++row) {
      if (rows_[row].literal) (*index)[hash_at(argument, rows_[row].literal)].add(row, false);
    }
  }
  const auto found = index->find(hash);
  return found == index->end() ? no_rows_ : found->second;
}

Belief* BeliefTable::find(const Term& literal) {
  if (rows_.size() > kScannedRows) {
    const Bucket& candidates = bucket(kWholeLiteral, hash_at(kWholeLiteral, literal));
    for (Row i = candidates.first(); i < candidates.end(); ++i) {
      if (states(rows_[candidates[i]], literal)) return &rows_[candidates[i]];
    }
    return nullptr;
  }
  for (Row row = rows_.first(); row < rows_.end(); ++row) {
    if (states(rows_[row], literal)) return &rows_[row];
  }
  return nullptr;
}

void BeliefTable::insert(Belief belief, bool as_oldest) {
  if (!is_indexable(belief)) ++unindexable_;
  const Row row = rows_.add(std::move(belief), as_oldest);
  for (std::size_t argument = 0; argument < indexes_.size(); ++argument) {
    if (!indexes_[argument]) continue;
    (*indexes_[argument])[hash_at(argument, rows_[row].literal)].add(row, as_oldest);
  }
}

void BeliefTable::compact() {
  rows_.remove_if([](const Belief& belief) { return !belief.literal; });
  removed_ = 0;
  indexes_ = {};
}

BeliefTable& BeliefBase::table_for(const Term& literal) {
  BeliefTable*& table = by_key_[literal.key()];
  if (table == nullptr) {
    table = tables_.emplace_back(std::make_unique<BeliefTable>()).get();
    namespaces_.emplace(namespace_of(literal.text()));
  }
  return *table;
}

Term BeliefBase::add(const Term& literal, bool last, const Term& origin) {
  BeliefTable& table = table_for(literal);
  if (Belief* known = table.find(literal)) {
    const std::vector<Term> news = annotations_beyond(literal, known->literal);
    if (news.empty()) return {};
    ++version_;
    known->literal = known->literal.annotated(news);
    add_origin(*known, literal, origin);
    return literal.with_annotations(Term::list(news));
  }
  if (++count_ > kMostItems) exceeded(kMostItems, "beliefs");
  ++version_;
  Belief belief{.literal = literal, .predates_origins = !origin};
  add_origin(belief, literal, origin);
  table.insert(std::move(belief), last);
  return literal;
}

void BeliefBase::add_rule(const Term& rule, bool last) {
  SlotNumbering numbering(0);
  const Term pattern = numbering(rule);
  std::uint32_t slots = numbering.slots();
  const SplitHead split = split_head(pattern[0], slots);
  const Term body = both(split.before, both(pattern[1], split.after));
  if (++count_ > kMostItems) exceeded(kMostItems, "beliefs");
  ++version_;
  table_for(split.head)
      .insert({split.head, Term::make(Term(), {body, Renamer()(rule)}), slots}, last);
}

void BeliefBase::remove_rule(const Term& rule) {
  BeliefTable* holder = table(rule[0]);
  if (holder == nullptr) return;
  const auto plain = [](const Term& one) {
    return to_source(rule_term(one[0].with_annotations({}), one[1]));
  };
  const std::string wanted = plain(rule);
  for (BeliefTable::Row row = holder->rows_.end(); row-- > holder->rows_.first();) {
    Belief& belief = holder->rows_[row];
    if (!belief.literal || !belief.rule || plain(belief.rule[1]) != wanted) continue;
    ++version_;
    return erase(*holder, belief);
  }
}

void BeliefBase::erase(BeliefTable& table, Belief& belief) {
  if (!is_indexable(belief)) --table.unindexable_;
  belief.literal = {};
  --count_;
  if (++table.removed_ * 2 > table.rows_.size()) untidy_.push_back(&table);
}

bool BeliefBase::remove(const Term& literal) {
  BeliefTable* holder = table(literal);
  Belief* known = holder != nullptr ? holder->find(literal) : nullptr;
  if (known == nullptr || !annotations_beyond(literal, known->literal).empty()) return false;
  ++version_;
  const std::vector<Term> left = annotations_beyond(known->literal, literal);
  if (std::ranges::any_of(left, [](const Term& one) { return one.is("source", 1); })) {
    known->literal = known->literal.with_annotations(Term::list(left));
    drop_origins_of_lost_annotations(*known);
    return true;
  }
  erase(*holder, *known);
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
    for (BeliefTable::Row row = table->rows_.end(); row-- > table->rows_.first();) {
      const Belief& belief = table->rows_[row];
      if (belief.literal && !belief.rule) all.push_back(belief.literal);
    }
  }
  return all;
}

std::vector<Term> BeliefBase::rules(const Term& like) {
  std::vector<Term> all;
  const auto collect = [&all](const BeliefTable& table) {
    for (BeliefTable::Row row = table.rows_.end(); row-- > table.rows_.first();) {
      const Belief& belief = table.rows_[row];
      if (belief.literal && belief.rule) all.push_back(Renamer()(belief.rule[1]));
    }
  };
  if (!like.is_literal()) {
    for (const auto& one : tables_) collect(*one);
  } else if (const BeliefTable* one = table(like)) {
    collect(*one);
  }
  return all;
}

Term BeliefBase::namespaces() const {
  std::vector<Term> spaces;
  for (const std::string& space : namespaces_) {
    if (space[0] != kLocalMark) spaces.push_back(Term::atom(space));
  }
  return Term::list(spaces);
}

}  // namespace hamlet::bdi
