// The part of Solver that matches namespaces, plans and bodies, and takes terms apart.

#include "agents/bdi/code.h"
#include "agents/bdi/solver.h"

namespace hamlet::bdi {
namespace {

/// A step that is only a variable with no value.
bool is_open_step(const Term& step) {
  return step.text().empty() && followed(step[0]).is_variable();
}

Term parts_of(const Term& whole, bool with_namespace) {
  if (whole.is(Op::kPlan)) {
    return Term::list({{whole[0], whole[1].bare(), whole[2], whole[3].bare()}});
  }
  const Term name =
      Term::structure(Op::kLiteral, Term::atom(local_name(whole.text())), {}, {}, whole.negated());
  const Term& annotations = whole.annotations();
  const std::array parts{Term::atom(namespace_of(whole.text())), name,
                         Term::list(whole.arguments()), annotations ? annotations : Term::list()};
  return Term::list(std::span(parts).subspan(with_namespace ? 0 : 1));
}

Term made_of(const std::vector<Term>& parts) {
  if (parts.size() == PlanParts::kMatched && parts[3].is(Op::kBody) &&
      as_triggering_event(parts[1])) {
    return PlanParts{parts[0], parts[1], parts[2], parts[3]}.term();
  }
  const std::size_t first = parts.size() == 4 ? 1 : 0;
  const auto list_at = [&](std::size_t index) {
    return first + index < parts.size() ? parts[first + index] : Term::list();
  };
  if (parts.empty() || parts.size() > 4 ||
      !(parts[first].is_literal() || parts[first].is_string()) || !list_at(1).is_list() ||
      !list_at(2).is_list() ||
      (first == 1 && !(parts[0].is_atom() && is_namespace(parts[0].text())))) {
    throw Failure("=.. takes [Name, Arguments, Annotations], perhaps after a namespace, not " +
                  to_string(Term::list(parts)));
  }
  const Term literal = Term::structure(Op::kLiteral, Term::atom(parts[first].text()),
                                       list_at(1).items(), {}, parts[first].negated())
                           .annotated(list_at(2).items());
  return first == 1 ? in_namespace(literal, parts[0].text()) : literal;
}

}  // namespace

bool Solver::unify_wrapped(const Term& wrapper, const Term& other, bool is_left,
                           std::size_t depth) {
  // Annotations make the sides differ.
  const auto in_order = [&](const Term& own, const Term& others) {
    return unify(is_left ? own : others, nullptr, is_left ? others : own, nullptr, depth + 1);
  };
  if (wrapper.is(Op::kNegated)) {
    if (other.is(Op::kNegated)) return in_order(wrapper[0], other[0]);
    return other.is_literal() && other.negated() &&
           in_order(wrapper[0], Term::structure(Op::kLiteral, other.name(), other.arguments(),
                                                other.annotations()));
  }
  if (other.is(Op::kScoped))
    return in_order(wrapper[0], other[0]) && in_order(wrapper[1], other[1]);
  if (!other.is_literal()) return in_order(wrapper[1], other);
  return in_order(wrapper[0], Term::atom(namespace_of(other.text()))) &&
         in_order(wrapper[1], in_namespace(other, kDefaultNamespace));
}

// A variable stands for one step, or in the last place for all that are left.
bool Solver::unify_bodies(const Term& a, const Term& b, std::size_t depth) {
  const std::array<std::span<const Term>, 2> sides{a.arguments(), b.arguments()};
  for (std::size_t i = 0;; ++i) {
    const auto open = [&](std::size_t side) {
      return i < sides[side].size() && is_open_step(sides[side][i]);
    };
    const auto takes = [&](std::size_t side, std::span<const Term> steps) {
      const bool one_variable = steps.size() == 1 && is_open_step(steps[0]);
      return unify(sides[side][i][0], nullptr, one_variable ? steps[0][0] : body_term(steps).bare(),
                   nullptr, depth + 1);
    };
    for (const std::size_t side : {0U, 1U}) {
      if (open(side) && i + 1 == sides[side].size()) return takes(side, sides[1 - side].subspan(i));
    }
    if (i == sides[0].size() || i == sides[1].size()) return sides[0].size() == sides[1].size();
    const std::size_t side = open(0) ? 0 : 1;
    if (open(side) ? !takes(side, sides[1 - side].subspan(i, 1))
                   : !unify_arguments(a[i], nullptr, b[i], nullptr, depth)) {
      return false;
    }
  }
}

bool Solver::unify_code(const Term& a, const Term& b, std::size_t depth) {
  if (a.op() != b.op()) return false;
  struct Restore {
    bool& flag;
    bool before;
    ~Restore() { flag = before; }
  } const restore{in_code_, std::exchange(in_code_, true)};
  if (a.is(Op::kBody)) return unify_bodies(resolved(a), resolved(b), depth);
  if (!a.is(Op::kPlan)) return unify_arguments(a, nullptr, b, nullptr, depth);
  for (std::size_t i = 0; i < PlanParts::kMatched; ++i) {
    if (!unify(a[i], nullptr, b[i], nullptr, depth + 1)) return false;
  }
  return true;
}

bool Solver::decompose(const Term& relation, Term* slots) {
  const Term whole = resolved(build(relation[0], slots));
  const Term parts = resolved(build(relation[1], slots));
  if (whole.is_literal() || whole.is(Op::kPlan)) {
    return unify(parts_of(whole, parts.items().size() != 3), nullptr, parts, nullptr);
  }
  if (!parts.is_list() || !(whole.is_variable() || whole.is(Op::kScoped))) {
    throw Failure(
        "=.. needs a literal or a plan on its left, or a variable there and a list on its right");
  }
  return unify(whole, nullptr, made_of(parts.items()), nullptr);
}

}  // namespace hamlet::bdi
