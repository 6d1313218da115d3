#include "agents/bdi/code.h"

#include <algorithm>

#include "agents/bdi/names.h"

namespace hamlet::bdi {
namespace {

Term with_more_annotations(const Term& literal, const Term& written) {
  const Term more = resolved(written);
  Term whole = literal.annotated(more.items());
  const Term* tail = &more;
  while (tail->is(Op::kCons)) tail = &(*tail)[1];
  if (!tail->is_variable()) return whole;
  return whole.with_annotations(Term::list(whole.annotations().items(), *tail));
}

bool holds_a_body(const Term& step) { return step.text().empty() && step[0].is(Op::kBody); }

Term spliced(const Term& body) {
  std::vector<Term> steps;
  for (const Term& step : body.arguments()) {
    const std::span<const Term> more =
        holds_a_body(step) ? step[0].arguments() : std::span(&step, 1);
    if (steps.size() + more.size() > kMostItems) exceeded(kMostItems, "steps in a body");
    steps.insert(steps.end(), more.begin(), more.end());
  }
  return body_term(steps).bare(body.is_bare());
}

template <class Change>
Term with_label(const Term& plan, const Change& change) {
  PlanParts parts = PlanParts::of(plan);
  if (parts.label.is_literal()) parts.label = change(parts.label);
  return parts.term();
}

}  // namespace

Term trigger_term(Trigger trigger, const Term& literal) {
  if (is_belief_change(trigger)) return body_term({{step_term(sign_of(trigger), literal)}});
  return Term::structure(Op::kTrigger, Term::atom(sign_of(trigger)), {&literal, 1});
}

std::optional<TriggeringEvent> as_triggering_event(const Term& term) {
  const bool one_step = term.is(Op::kBody) && term.arity() == 1;
  if (!one_step && !term.is(Op::kTrigger)) return std::nullopt;
  const Term& signed_part = one_step ? term[0] : term;
  const auto* sign = std::ranges::find(kTriggerSigns, signed_part.text());
  if (sign == kTriggerSigns.end()) return std::nullopt;
  return TriggeringEvent{static_cast<Trigger>(sign - kTriggerSigns.begin()), signed_part[0]};
}

Term step_term(std::string_view name, std::span<const Term> arguments, std::uint32_t line) {
  return Term::structure(Op::kStep, Term::atom(name), arguments).at_line(line);
}

Term body_term(std::span<const Term> steps) {
  return Term::structure(Op::kBody, Term::atom(";"), steps);
}

Term rule_term(const Term& head, const Term& body) {
  return Term::structure(Op::kRule, Term::atom(":-"), {{head, body}});
}

PlanParts PlanParts::of(const Term& plan) {
  return {plan[0], plan[1], plan[2], plan[3], plan[4], plan[5], plan.line()};
}

Term PlanParts::term() const {
  return Term::structure(Op::kPlan, Term::atom("<-"),
                         {{label, trigger, context, body, condition, subplans}})
      .at_line(line);
}

Term folded(const Term& term) {
  if (term.is(Op::kBody)) {
    return std::ranges::any_of(term.arguments(), holds_a_body) ? spliced(term) : term;
  }
  if (term.op() < Op::kAnnotated || term.op() > Op::kNegated) return term;
  const Term& core = followed(term[term.arity() - 1]);
  if (term.is(Op::kAnnotated) && core.is(Op::kRule) && core[0].is_literal()) {
    return rule_term(with_more_annotations(core[0], term.annotations()), core[1]);
  }
  if (term.is(Op::kScoped) && !core.is_literal()) {
    // Only literals have namespaces.
    const bool may_become_one =
        core.is_variable() || core.is(Op::kAnnotated) || core.is(Op::kNegated);
    return may_become_one ? term : core;
  }
  if (!core.is_literal()) return term;
  if (term.is(Op::kAnnotated)) return with_more_annotations(core, term.annotations());
  if (term.is(Op::kNegated)) {
    return Term::structure(Op::kLiteral, core.name(), core.arguments(), core.annotations(), true);
  }
  const Term& space = followed(term[0]);
  return space.is_atom() && is_namespace(space.text()) ? in_namespace(core, space.text()) : term;
}

Term without_sources(const Term& term) {
  if (term.is(Op::kPlan)) return with_label(term, without_sources);
  if (!term.is_literal()) return term;
  std::vector<Term> kept = term.annotations().items();
  std::erase_if(kept, [](const Term& one) { return one.is("source", 1); });
  return term.with_annotations(Term::list(kept));
}

Term with_nested_source(const Term& term, const Term& source) {
  const auto nested = [&](const Term& part) { return with_nested_source(part, source); };
  if (term.is_list()) {
    std::vector<Term> items = term.items();
    std::ranges::transform(items, items.begin(), nested);
    return Term::list(items);
  }
  if (term.is(Op::kPlan)) return with_label(without_sources(term), nested);
  if (term.is(Op::kRule)) return rule_term(nested(term[0]), term[1]);
  if (!term.is_literal()) return term;
  std::vector<Term> sources = term.annotations().items();
  std::erase_if(sources, [](const Term& one) { return !one.is("source", 1); });
  return without_sources(term).annotated(Term::make("source", {source}).annotated(sources));
}

std::array<Term, 2> place_annotations(const std::string& file, std::uint32_t line) {
  return {Term::make("code_line", {Term::number(line)}),
          Term::make("code_src", {Term::string("file:" + file)})};
}

Term SlotNumbering::operator()(const Term& term) {
  return with_variables(term, [this](const Term& variable) {
    const auto known = std::ranges::find_if(
        variables_, [&](const Term& other) { return other.shares_node(variable); });
    const auto place = static_cast<std::uint32_t>(known - variables_.begin());
    if (place == kMostVariables) exceeded(kMostVariables, "variables in one clause");
    if (place == variables_.size()) variables_.push_back(variable);
    return Term::slot(reserved_ + place, Term::atom(variable.text()));
  });
}

}  // namespace hamlet::bdi
