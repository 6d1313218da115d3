#pragma once

// Plans, rules, bodies and events as terms. The parser makes these, and so can a program.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hamlet/agents/bdi/term.h"

namespace hamlet::bdi {

enum class Trigger : std::uint8_t {
  kAdded,
  kRemoved,
  kAchieve,
  kAchieveFailed,
  kTest,
  kTestFailed,
  kAchieveState,  ///< A meta-event: a goal has changed its state.
  kTestState,
};

inline constexpr std::array<std::string_view, 8> kTriggerSigns{"+",  "-",  "+!", "-!",
                                                               "+?", "-?", "^!", "^?"};
constexpr std::string_view sign_of(Trigger trigger) {
  return kTriggerSigns[static_cast<std::size_t>(trigger)];
}

constexpr bool is_goal(Trigger trigger) {
  return trigger == Trigger::kAchieve || trigger == Trigger::kTest;
}
constexpr bool is_belief_change(Trigger trigger) { return trigger <= Trigger::kRemoved; }
constexpr bool is_goal_state(Trigger trigger) { return trigger >= Trigger::kAchieveState; }

/// `{+!g}` and the like. `{+b}` and `{-b}` are bodies of one step, since they read the same.
Term trigger_term(Trigger trigger, const Term& literal);

struct TriggeringEvent {
  Trigger trigger;
  Term literal;
};
/// The reverse of trigger_term().
std::optional<TriggeringEvent> as_triggering_event(const Term& term);

/// A step is named by its prefix, such as `!` or `-+`, which is empty for an action or a formula.
/// The rest are `if(Test, Then[, Else])`, `for(Test, Body)`, `while(Test, Body)`, and `|&|` or
/// `|||` with a body for each branch.
Term step_term(std::string_view name, std::span<const Term> arguments, std::uint32_t line = 0);
inline Term step_term(std::string_view prefix, const Term& subject, std::uint32_t line = 0) {
  return step_term(prefix, std::span(&subject, 1), line);
}
Term body_term(std::span<const Term> steps);
Term rule_term(const Term& head, const Term& body);

/// The arguments of a plan as a term.
struct PlanParts {
  static constexpr std::string_view kNoLabel = "nolabel";
  static constexpr std::string_view kUnnamed = "unnamed";  ///< The label of `@[atomic]`.
  /// So many parts take part in unification and in `=..`.
  static constexpr std::size_t kMatched = 4;

  Term label = Term::atom(kNoLabel);
  Term trigger;
  Term context = Term::atom("true");
  Term body = body_term({});
  Term condition;  ///< After `<:`, or no term.
  Term subplans = Term::list();
  std::uint32_t line = 0;

  static PlanParts of(const Term& plan);
  Term term() const;
};

/// Finishes what waited for a variable's value: `X[a]`, `N::X`, `~X`, and a body as a step.
Term folded(const Term& term);

/// Of a literal, or of a plan's label.
Term without_sources(const Term& term);
/// `p[source(bob)]` from ann becomes `p[source(ann)[source(bob)]]`. A list's elements each do.
Term with_nested_source(const Term& term, const Term& source);

/// `code_line(Line)` and `code_src("file:...")`.
std::array<Term, 2> place_annotations(const std::string& file, std::uint32_t line);

/// Turns terms into patterns that share one frame of slots.
class SlotNumbering {
 public:
  explicit SlotNumbering(std::uint32_t reserved) : reserved_(reserved) {}

  /// Throws LimitError.
  Term operator()(const Term& term);
  std::uint32_t slots() const { return reserved_ + static_cast<std::uint32_t>(variables_.size()); }
  /// In the order of their slots.
  const std::vector<Term>& variables() const { return variables_; }

 private:
  std::uint32_t reserved_;
  std::vector<Term> variables_;
};

}  // namespace hamlet::bdi
