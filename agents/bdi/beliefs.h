#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "hamlet/agents/bdi/term.h"

namespace hamlet::bdi {

/// A fact, or a rule with its body. A row whose literal is no term has been removed.
struct Belief {
  Term literal;
  Term rule;  ///< A structure that holds the body, so that the body stays where it is.
  std::uint32_t slots = 0;
};

/// The beliefs of one name and arity, oldest first. Queries read them newest first.
class BeliefTable {
 public:
  using Bucket = std::vector<std::uint32_t>;

  /// The first few arguments can each have an index, and so can all arguments together.
  static constexpr std::size_t kIndexedArguments = 4;
  static constexpr std::size_t kWholeLiteral = kIndexedArguments;

  const std::vector<Belief>& rows() const { return rows_; }
  bool worth_indexing() const { return rows_.size() > kScannedRows && unindexable_ == 0; }
  /// The rows whose argument, or whole literal, may have that hash. Builds the index on first use.
  const Bucket& bucket(std::size_t argument, std::uint64_t hash);
  /// Folds the hash of one more argument into that of a whole literal.
  static std::uint64_t fold(std::uint64_t hash, std::uint64_t argument) {
    return hash * 0x100000001B3U + argument;
  }

 private:
  friend class BeliefBase;
  using Index = std::unordered_map<std::uint64_t, Bucket>;

  static constexpr std::size_t kScannedRows = 8;

  static std::uint64_t hash_at(std::size_t argument, const Term& literal);
  /// The fact that equals the literal but for annotations, or null.
  Belief* find(const Term& literal);
  void append(Belief belief);
  void compact();

  std::vector<Belief> rows_;
  std::array<std::unique_ptr<Index>, kIndexedArguments + 1> indexes_;
  std::size_t removed_ = 0;
  std::size_t unindexable_ = 0;
  const Bucket no_rows_{};
};

class BeliefBase {
 public:
  /// Null if there has never been such a belief.
  BeliefTable* table(const Term& literal) {
    const auto found = by_key_.find(literal.key());
    return found == by_key_.end() ? nullptr : found->second;
  }

  /// Returns the literal with the annotations that are news, or no term if nothing is. Only what
  /// is added `last` is found after the rest, and that must not happen while a query is open.
  Term add(const Term& literal, bool last = false);
  void add_rule(Term head, const Term& body, std::uint32_t slots);
  /// Takes the literal's annotations from the belief, which goes when it has no source left.
  /// Returns whether the belief had them all.
  bool remove(const Term& literal);
  /// Frees the rows that were removed. No query may be open.
  void tidy() {
    if (!untidy_.empty()) compact_tables();
  }

  /// All but the rules.
  std::vector<Term> facts() const;
  /// Grows with every change.
  std::uint64_t version() const { return version_; }

 private:
  BeliefTable& table_for(const Term& literal);
  void compact_tables();

  std::vector<std::unique_ptr<BeliefTable>> tables_;
  std::unordered_map<std::uint64_t, BeliefTable*> by_key_;
  std::vector<BeliefTable*> untidy_;
  std::size_t count_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace hamlet::bdi
