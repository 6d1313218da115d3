
#include "agents/bdi/code.h"
#include "agents/bdi/collection.h"
#include "agents/bdi/standard_library.h"

namespace hamlet::bdi {
namespace {

double count_answers(Call& call) {
  double count = 0;
  call.for_each_answer(0, [&count] { ++count; });
  return count;
}

bool has_parts(const Term& term) { return term.is_structure() || term.is_list(); }

/// The most specific first.
Term types_of(const Term& term) {
  const auto holds = [&](Collection::Type type) {
    return term.is_collection() && term.collection().type == type;
  };
  const std::array<std::pair<std::string_view, bool>, 13> all{{
      {"number", term.is_number()},
      {"atom", term.is_atom()},
      {"literal", term.is_literal()},
      {"string", term.is_string()},
      {"list", term.is_list()},
      {"set", holds(Collection::Type::kSet)},
      {"map", holds(Collection::Type::kMap)},
      {"structure", has_parts(term)},
      {"rule", term.is(Op::kRule)},
      {"plan", term.is(Op::kBody) || term.is(Op::kPlan)},
      {"queue", holds(Collection::Type::kQueue) || holds(Collection::Type::kPriorityQueue)},
      {"ground", !term.has_variables()},
      {"free", term.is_variable()},
  }};
  std::vector<Term> types;
  for (const auto& [name, is_so] : all) {
    if (is_so) types.push_back(Term::atom(name));
  }
  return Term::list(types);
}

/// Applies `change` to a term, or to each element of a list.
template <class Change>
Term each_changed(const Term& term, const Change& change) {
  if (!term.is_list()) return change(term);
  std::vector<Term> items = term.items();
  for (Term& item : items) item = each_changed(item, change);
  return Term::list(items);
}

void define_type_tests(Registry<Action>& actions) {
  using Test = bool (Term::*)() const;
  constexpr std::array<std::pair<std::string_view, Test>, 5> kTests{
      {{".number", &Term::is_number},
       {".string", &Term::is_string},
       {".atom", &Term::is_atom},
       {".literal", &Term::is_literal},
       {".list", &Term::is_list}}};
  for (const auto& row : kTests) {
    actions.define(row.first, 1, [test = row.second](Call& call) { return (call[0].*test)(); });
  }
  actions.define(".ground", 1, [](Call& call) { return !call[0].has_variables(); });
  actions.define(".structure", 1,
                 [](Call& call) { return call[0].is_atom() || has_parts(call[0]); });
  actions.define(".internal_action", 1, [](Call& call) { return call[0].is(Op::kInternal); });
  actions.define(".type", 2, [](Call& call) { return call.each(1, types_of(call[0])); });
}

}  // namespace

std::vector<Term> instances(const Call& call) {
  std::vector<Term> all;
  call.for_each_answer(1, [&] {
    if (all.size() >= kMostItems) exceeded(kMostItems, "answers to one query");
    all.push_back(Renamer()(call[0]));
  });
  return all;
}

void define_term_actions(Vocabulary& vocabulary) {
  vocabulary.functions.define(".count", 1, count_answers);
  Registry<Action>& actions = vocabulary.actions;
  define_type_tests(actions);
  actions.define(".fail", 0, [](Call&) { return false; });
  actions.define(".count", 2,
                 [](Call& call) { return call.unify(1, Term::number(count_answers(call))); });
  actions.define(".findall", 3,
                 [](Call& call) { return call.unify(2, Term::list(instances(call))); });
  actions.define(".setof", 3, [](Call& call) {
    std::vector<Term> items = instances(call);
    sort_unique(items);
    return call.unify(2, Term::list(items));
  });
  actions.define(".eval", 2, [](Call& call) {
    return call.unify(0, Term::atom(call.holds(1) ? "true" : "false"));
  });
  for (const char* name : {".copy_term", ".rename_apart"}) {
    actions.define(name, 2, [](Call& call) { return call.unify(1, Renamer()(call[0])); });
  }
  actions.define(".add_annot", 3, [](Call& call) {
    return call.unify(2, each_changed(call[0], [annotation = call[1]](const Term& one) {
                        return one.is_literal() ? one.annotated(annotation) : one;
                      }));
  });
  actions.define(".add_nested_source", 3,
                 [](Call& call) { return call.unify(2, with_nested_source(call[0], call[1])); });
  actions.define(".remove_source_annot", 2,
                 [](Call& call) { return call.unify(1, each_changed(call[0], without_sources)); });
}

}  // namespace hamlet::bdi
