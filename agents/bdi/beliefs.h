#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "agents/bdi/names.h"

namespace hamlet::bdi {

/// A fact, or a rule with its body. A row whose literal is no term has been removed.
struct Belief {
  Term literal;
  /// A structure that holds the body, so that the body stays where it is, and the rule as written.
  Term rule;
  std::uint32_t slots = 0;
  /// A list, the oldest first, with an origin for each time that news gave it a source; see
  /// origin.h.
  Term origins;
  bool predates_origins = false;  ///< It was first believed with none.
};

/// A sequence that grows at both ends while each element keeps its place, which may be negative.
template <class Element>
class TwoEnded {
 public:
  using Place = std::int32_t;

  Place first() const { return -static_cast<Place>(low_.size()); }
  Place end() const { return static_cast<Place>(high_.size()); }
  std::size_t size() const { return low_.size() + high_.size(); }
  const Element& operator[](Place place) const {
    return place >= 0 ? high_[static_cast<std::size_t>(place)]
                      : low_[static_cast<std::size_t>(~place)];
  }
  Element& operator[](Place place) {
    return place >= 0 ? high_[static_cast<std::size_t>(place)]
                      : low_[static_cast<std::size_t>(~place)];
  }
  Place add(Element element, bool at_front) {
    (at_front ? low_ : high_).push_back(std::move(element));
    return at_front ? first() : end() - 1;
  }
  template <class Test>
  void remove_if(const Test& test) {
    std::erase_if(low_, test);
    std::erase_if(high_, test);
  }

 private:
  std::vector<Element> low_;
  std::vector<Element> high_;
};

/// The beliefs of one name and arity, oldest first. Queries read them newest first.
class BeliefTable {
 public:
  using Row = TwoEnded<Belief>::Place;
  using Bucket = TwoEnded<Row>;

  /// The first few arguments can each have an index, and so can all arguments together.
  static constexpr std::size_t kIndexedArguments = 4;
  static constexpr std::size_t kWholeLiteral = kIndexedArguments;

  const TwoEnded<Belief>& rows() const { return rows_; }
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
  void insert(Belief belief, bool as_oldest);
  void compact();

  TwoEnded<Belief> rows_;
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

  /// Returns the literal with the annotations that are new, or no term if none is. Only what is
  /// added `last` is found after the rest.
  Term add(const Term& literal, bool last = false, const Term& origin = {});
  /// Both take a rule as a term, whose head is a literal.
  void add_rule(const Term& rule, bool last = false);
  /// Removes the newest that reads the same, but for the head's annotations.
  void remove_rule(const Term& rule);
  /// Takes the literal's annotations from the belief, which goes when it has no source left.
  /// Returns whether the belief had them all.
  bool remove(const Term& literal);
  /// Frees the rows that were removed. No query may be open.
  void tidy() {
    if (!untidy_.empty()) compact_tables();
  }

  /// All but the rules.
  std::vector<Term> facts() const;
  /// The rules of a literal's name and arity, or all of them for any other term.
  std::vector<Term> rules(const Term& like);
  /// A list of those that have had a belief and are not local to a file, in order.
  Term namespaces() const;
  /// Grows with every change.
  std::uint64_t version() const { return version_; }

 private:
  BeliefTable& table_for(const Term& literal);
  void compact_tables();
  void erase(BeliefTable& table, Belief& belief);

  std::vector<std::unique_ptr<BeliefTable>> tables_;
  std::unordered_map<std::uint64_t, BeliefTable*> by_key_;
  std::vector<BeliefTable*> untidy_;
  std::set<std::string, std::less<>> namespaces_{std::string(kDefaultNamespace)};
  std::size_t count_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace hamlet::bdi
