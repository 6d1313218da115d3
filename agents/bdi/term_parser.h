#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "hamlet/agents/bdi/lexer.h"
#include "hamlet/agents/bdi/library.h"

namespace hamlet::bdi {

/// Reads terms and formulas. Names are interned, so that equal ones mostly compare as pointers.
class TermParser {
 public:
  using Names = std::unordered_map<std::string, Term>;

  /// With a vocabulary it reads patterns, whose variables are slots. Without one it reads values.
  TermParser(Tokens& tokens, Names& names, const Vocabulary* vocabulary)
      : tokens_(tokens), names_(names), vocabulary_(vocabulary) {}

  /// Starts afresh with the variables, after the slots that are `reserved`.
  void begin_clause(std::uint32_t reserved);
  std::uint32_t slots() const { return slots_; }

  Term formula();
  /// A literal, or a variable that stands for one. `what` names it in an error.
  Term literal(std::string_view what);
  /// The annotations of `@[atomic]`, on a name that stands for none.
  Term unnamed_label() { return intern("unnamed").with_annotations(annotations()); }
  /// Takes `+`, `-!` and the like, if one stands next.
  std::optional<Trigger> trigger();
  /// Refuses an action that is not in the vocabulary, or not with so many arguments.
  void check_action(const Token& at, const Term& action) const;

  /// Counts one level of nesting while it lives.
  class Level {
   public:
    explicit Level(TermParser& parser);
    ~Level() { --parser_.depth_; }

   private:
    TermParser& parser_;
  };

 private:
  Term chain(std::string_view sign, Op op, Term (TermParser::*operand)());
  Term conjunction();
  Term negation();
  Term relation();
  Term sum();
  Term product();
  Term power();
  Term primary();
  Term variable();
  Term named();
  Term list();
  Term braces();
  Term annotations();
  Term arithmetic(Op op, const Token& sign, std::initializer_list<Term> operands);
  Term operation(Op op, std::string_view sign, std::initializer_list<Term> operands);
  const Term& intern(std::string_view name);

  Tokens& tokens_;
  Names& names_;
  const Vocabulary* vocabulary_;
  std::vector<Term> variables_;
  std::uint32_t slots_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace hamlet::bdi
