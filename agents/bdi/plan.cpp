#include "agents/bdi/plan.h"

#include <algorithm>

#include <fmt/core.h>

#include "agents/bdi/head_arithmetic.h"
#include "agents/bdi/names.h"

namespace hamlet::bdi {
namespace {

/// Lays out a body as steps that lead to each other.
class BodyCompiler {
 public:
  std::vector<Step> steps_of(const Term& body) && {
    add_body(body);
    for (Step& step : steps_) {
      for (std::uint32_t* target : {&step.next, &step.otherwise, &step.after}) {
        while (*target < here() && steps_[*target].type == Type::kJump) {
          *target = steps_[*target].next;
        }
      }
    }
    return std::move(steps_);
  }

 private:
  using Type = Step::Type;

  static constexpr std::array<std::pair<std::string_view, Type>, 9> kPrefixes{
      {{"!", Type::kAchieve},
       {"!!", Type::kSpawn},
       {"?", Type::kTest},
       {"+", Type::kAdd},
       {"+>", Type::kAddLast},
       {"++", Type::kAddApart},
       {"-", Type::kRemove},
       {"--", Type::kRemoveApart},
       {"-+", Type::kReplace}}};

  std::uint32_t here() const { return static_cast<std::uint32_t>(steps_.size()); }

  std::uint32_t emit(Type type, const Term& code) {
    steps_.push_back({type, code[0], code.line(), here() + 1, 0, here() + 1, code});
    return here() - 1;
  }

  void add_body(const Term& body) {
    for (const Term& code : body.arguments()) {
      const std::uint32_t first = here();
      add_step(code);
      steps_[first].after = here();
    }
  }

  void add_step(const Term& code) {
    const std::string_view name = code.text();
    if (name == "if") return add_choice(code);
    if (name == "while") return add_loop(Type::kWhile, Type::kWhileAgain, code);
    if (name == "for") return add_loop(Type::kFor, Type::kForAgain, code);
    if (name.starts_with('|')) return add_fork(code);
    const auto* prefix =
        std::ranges::find(kPrefixes, name, &decltype(kPrefixes)::value_type::first);
    const Term& term = code[0];
    const bool acts = term.is_variable() || term.is(Op::kInternal) || term.is(Op::kScoped) ||
                      (term.is_literal() && !term.is("false", 0) && !term.is("true", 0));
    emit(prefix != kPrefixes.end() ? prefix->second
         : acts                    ? Type::kAction
                                   : Type::kConstraint,
         code);
  }

  void add_choice(const Term& code) {
    const std::uint32_t test = emit(Type::kIf, code);
    add_body(code[1]);
    const std::uint32_t leave = emit(Type::kJump, code);
    steps_[test].otherwise = here();
    if (code.arity() == 3) add_body(code[2]);
    steps_[leave].next = here();
  }

  void add_loop(Type first, Type again, const Term& code) {
    const std::uint32_t top = emit(first, code);
    add_body(code[1]);
    const std::uint32_t bottom = emit(again, code);
    steps_[bottom].next = top + 1;
    steps_[top].otherwise = steps_[bottom].otherwise = here();
  }

  void add_fork(const Term& code) {
    const std::uint32_t fork = emit(code.text() == "|&|" ? Type::kForkAll : Type::kForkAny, code);
    std::vector<Term> starts;
    for (const Term& branch : code.arguments()) {
      starts.push_back(Term::number(here()));
      add_body(branch);
      emit(Type::kJoin, code);
    }
    steps_[fork].term = Term::list(starts);
    steps_[fork].next = here();
  }

  std::vector<Step> steps_;
};

void read_label(Plan& plan, const Term& label) {
  if (!label.is_literal()) throw Failure(to_string(label) + " is not a label");
  if (label.text() == PlanParts::kNoLabel) return;
  const auto argument_of = [&](std::string_view name) {
    const Term& annotation = label.annotation(name);
    if (annotation && annotation.arity() != 1)
      throw Failure(fmt::format("{} takes 1 argument", name));
    return annotation ? annotation[0] : Term();
  };
  plan.label = label;
  plan.utility = argument_of("utility");
  plan.timed = argument_of("timed");
  plan.interprets = static_cast<bool>(label.annotation("interpretation"));
  plan.atomic = plan.interprets || label.annotation("atomic");
  if (plan.interprets && !is_belief_change(plan.trigger)) {
    throw Failure("an interpretation must be triggered by a belief");
  }
}

/// A sub-plan has the slots of the plans around it, so that it can take their values.
void compile_into(Plan& plan, const Term& code) {
  const PlanParts parts = PlanParts::of(code);
  const TriggeringEvent event = *as_triggering_event(parts.trigger);
  plan.code = code;
  plan.line = parts.line;
  plan.trigger = event.trigger;
  read_label(plan, parts.label);

  Term head = event.literal;
  if (head.is_variable() || head.is(Op::kAnnotated) || head.is(Op::kNegated)) {
    // `+X` is for the default namespace alone.
    head = Term::structure(Op::kScoped, Term::atom("::"), {{Term::atom(kDefaultNamespace), head}});
  } else if (!head.is_literal() && !head.is(Op::kScoped)) {
    throw Failure(to_string(head) + " is not a belief or a goal");
  }
  const SplitHead split = split_head(head, plan.slots);
  plan.head = split.head;
  plan.context = both(split.before, parts.context.is("true", 0) ? Term() : parts.context);
  plan.results = split.after;
  plan.condition = parts.condition;
  plan.body = BodyCompiler().steps_of(parts.body);
  for (const Term& inner : parts.subplans.items()) {
    Plan& subplan = *plan.subplans.emplace_back(std::make_unique<Plan>(
        Plan{.slots = plan.slots, .parent = &plan, .names = plan.names, .file = plan.file}));
    compile_into(subplan, inner);
  }
  plan.outlasts_body = plan.results || plan.condition || !plan.subplans.empty();
}

}  // namespace

std::unique_ptr<Plan> compile_plan(const Term& code, const std::string& file,
                                   std::vector<Term>* variables) {
  SlotNumbering numbering(Plan::kAnswerSlot + 1);
  const Term pattern = numbering(code);
  auto plan = std::make_unique<Plan>(Plan{.slots = numbering.slots(), .file = file});
  for (const Term& variable : numbering.variables()) plan->names.emplace_back(variable.text());
  if (variables != nullptr) *variables = numbering.variables();
  compile_into(*plan, pattern);
  return plan;
}

}  // namespace hamlet::bdi
