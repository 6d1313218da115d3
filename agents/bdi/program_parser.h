#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agents/bdi/names.h"
#include "agents/bdi/solver.h"
#include "hamlet/agents/bdi/program.h"

namespace hamlet::bdi {

/// A belief, a rule, a goal or a plan, and where it stands.
struct Clause {
  Term term;
  std::string file;
  std::uint32_t line = 0;
};

/// Each in the order of the text, with includes and directives worked in.
struct Clauses {
  std::vector<Clause> beliefs;
  std::vector<Clause> goals;
  std::vector<Clause> plans;
};

/// What reading a program needs of its agent.
struct ParseContext {
  const Vocabulary& vocabulary;
  /// Whether an action on the world must be in the vocabulary, as an internal action always must.
  bool checks_actions = false;
  std::string space{kDefaultNamespace};
  /// Counts the namespaces that have been given generated names.
  std::uint64_t& generated_spaces;
  /// For `register_function`: the function's value is the last argument of that rule.
  std::function<void(const std::string& name, std::size_t arity, const std::string& rule)>
      define_function;
};

/// Throws InputError.
Clauses parse_program(const Program& program, const ParseContext& context);

}  // namespace hamlet::bdi
