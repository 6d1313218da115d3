#include <algorithm>
#include <cmath>
#include <optional>

#include "agents/bdi/collection.h"
#include "agents/bdi/names.h"
#include "agents/bdi/regex.h"
#include "agents/bdi/standard_library.h"

namespace hamlet::bdi {
namespace {

std::vector<Term> sequence_at(const Call& call, std::size_t index) {
  const Term given = call[index];
  if (given.is_string()) return characters_of(given.text());
  if (!given.is_list()) call.expected(index, "a list or a string");
  return given.items();
}

/// A list, or a string if `like` is one.
Term sequence_like(const Term& like, std::span<const Term> items) {
  if (!like.is_string()) return Term::list(items);
  std::string text;
  for (const Term& character : items) text += character.text();
  return Term::string(text);
}

double length(Call& call) {
  const Term given = call[0];
  return static_cast<double>(given.is_collection() ? given.collection().entries.size()
                                                   : sequence_at(call, 0).size());
}

bool member(Call& call) {
  const Term whole = call[1];
  if (whole.is_list()) return call.each(0, whole);
  if (whole.is_collection() && whole.collection().type == Collection::Type::kSet) {
    if (const Term wanted = call[0]; wanted.is_ground()) {
      return whole.collection().entries.contains(wanted);
    }
  }
  return call.each(0, Renamer()(Term::list(elements_at(call, 1))));
}

bool extreme(Call& call, bool greatest) {
  const std::vector<Term> items = call.size() == 2 ? elements_at(call, 0) : instances(call);
  if (items.empty()) return false;
  return call.unify(call.size() - 1, greatest
                                         ? *std::ranges::max_element(items, Collection::Less())
                                         : *std::ranges::min_element(items, Collection::Less()));
}

bool nth(Call& call) {
  const std::vector<Term> items = sequence_at(call, 1);
  if (call[0].is_variable()) {
    const Term whole = call[1];
    std::vector<Term> places;
    places.reserve(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      places.push_back(call.answer({Term::number(i), whole, items[i]}));
    }
    return call.each(Call::kWholeCall, Term::list(places));
  }
  const int index = call.integer(0);
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    call.expected(0, "a place in the list, from 0");
  }
  return call.unify(2, items[static_cast<std::size_t>(index)]);
}

bool concatenate(Call& call) {
  const std::size_t last = call.size() - 1;
  if (call[0].is_list()) {
    std::vector<Term> all;
    for (std::size_t i = 0; i < last; ++i) std::ranges::move(call.list(i), std::back_inserter(all));
    return call.unify(last, Term::list(all));
  }
  std::string text;
  for (std::size_t i = 0; i < last; ++i) {
    const Term part = call[i];
    text += part.is_atom() ? std::string(unquoted_name(part.text())) : to_text(part);
  }
  const Term result = call[last];
  return result.is_variable() ? call.unify(last, Term::string(text)) : to_text(result) == text;
}

bool reverse(Call& call) {
  std::vector<Term> items = sequence_at(call, 0);
  std::ranges::reverse(items);
  return call.unify(1, sequence_like(call[0], items));
}

bool range(Call& call) {
  const std::int64_t last = call.integer(2);
  const std::int64_t stride = call.size() > 3 ? call.integer(3) : 1;
  if (stride == 0) call.expected(3, "a step other than 0");
  return call.each_of(0, [last, stride, next = std::int64_t{call.integer(1)}]() mutable {
    if (stride > 0 ? next > last : next < last) return Term();
    return Term::number(std::exchange(next, next + stride));
  });
}

/// By place, by a range of places, or by what matches.
bool delete_part(Call& call) {
  const std::size_t source = call.size() - 2;
  const Term whole = call[source];
  const Term unwanted = call[0];
  if (unwanted.is_string() && whole.is_string()) {
    return call.unify(source + 1,
                      Term::string(Regex(unwanted.text()).replace_all(whole.text(), "")));
  }
  const std::vector<Term> items = sequence_at(call, source);
  const bool by_place = unwanted.is_number() || call.size() == 4;
  if (!by_place && whole.is_string()) call.expected(0, "a place or a string");
  const std::int64_t from = by_place ? call.integer(0) : 0;
  const std::int64_t to = call.size() == 4 ? call.integer(1) : from + 1;
  std::vector<Term> kept;
  for (std::int64_t place = 0; const Term& item : items) {
    if (by_place ? place < from || place >= to : !call.fits(0, item)) kept.push_back(item);
    ++place;
  }
  return call.unify(source + 1, sequence_like(whole, kept));
}

/// Which parts of a sequence are answers.
enum class Part { kPrefix, kSuffix, kAny };

// The longest first, from the left, and the empty one last.
bool each_part(Call& call, Part part) {
  const Term whole = call[1];
  std::vector<Term> items = sequence_at(call, 1);
  const Term wanted = call[0];
  // A part whose length is known need not be sought among all lengths.
  std::optional<std::size_t> only;
  if (wanted.is_string() || (wanted.is_list() && wanted.is_ground()))
    only = sequence_at(call, 0).size();
  const std::size_t size = items.size();
  if (only > size) return false;
  std::size_t start = part == Part::kSuffix && only ? size - *only : 0;
  std::size_t count = only.value_or(size);
  bool ended = false;
  return call.each_of(0, [=, items = std::move(items)]() mutable {
    if (ended) return Term();
    Term answer = sequence_like(whole, std::span(items).subspan(start, count));
    ended = count == 0 || (only && (part != Part::kAny || start + count == size));
    if (ended) return answer;
    if (only) {
      ++start;
    } else if (part == Part::kSuffix || (part == Part::kAny && count == 1)) {
      count = size - ++start;
    } else {
      --count;
    }
    return answer;
  });
}

/// `.union` and its like, whose result is sorted.
template <class Merge>
Action set_operation(Merge merge) {
  return [merge](Call& call) {
    std::vector<Term> a = elements_at(call, 0);
    std::vector<Term> b = elements_at(call, 1);
    sort_unique(a);
    sort_unique(b);
    std::vector<Term> result;
    merge(a, b, std::back_inserter(result), Collection::Less());
    return call.unify(2, Term::list(result));
  };
}

// `.random(X)`, `.random(X, Count)`, `.random(List, X)` and `.random(List, X, Count)`.
bool draw(Call& call, AgentRandom& random) {
  if (call.size() == 1) return call.unify(0, Term::number(random.fraction()));
  const bool picks = call.size() == 3 || !call[0].is_variable();
  const std::vector<Term> items = picks ? call.list(0) : std::vector<Term>();
  if (picks && items.empty()) return false;
  const int most = picks && call.size() == 2 ? 1 : call.integer(call.size() - 1);
  return call.each_of(picks ? 1 : 0, [&random, items, most, drawn = 0]() mutable {
    if (most != 0 && drawn++ >= most) return Term();
    return items.empty() ? Term::number(random.fraction()) : items[random.below(items.size())];
  });
}

}  // namespace

std::vector<Term> elements_at(const Call& call, std::size_t index) {
  const Term given = call[index];
  return given.is_collection() ? given.collection().items() : call.list(index);
}

void define_list_actions(Vocabulary& vocabulary, AgentRandom& random) {
  vocabulary.functions.define(".length", 1, length);
  Registry<Action>& actions = vocabulary.actions;
  actions.define(".member", 2, member);
  actions.define(".length", 2,
                 [](Call& call) { return call.unify(1, Term::number(length(call))); });
  actions.define(".empty", 1, [](Call& call) { return length(call) == 0; });
  actions.define(".nth", 3, nth);
  actions.define(".reverse", 2, reverse);
  actions.define(".concat", {2, Arity::kAny}, concatenate);
  actions.define(".range", {3, 4}, range);
  actions.define(".min", {2, 3}, [](Call& call) { return extreme(call, false); });
  actions.define(".max", {2, 3}, [](Call& call) { return extreme(call, true); });
  actions.define(".sort", 2, [](Call& call) {
    std::vector<Term> items = call.list(0);
    std::ranges::stable_sort(items, Collection::Less());
    return call.unify(1, Term::list(items));
  });
  actions.define(".shuffle", 2, [&random](Call& call) {
    std::vector<Term> items = call.list(0);
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random.below(i)]);
    return call.unify(1, Term::list(items));
  });
  actions.define(".random", {1, 3}, [&random](Call& call) { return draw(call, random); });
  actions.define(".set_random_seed", 1, [&random](Call& call) {
    const double seed = call.number(0);
    if (!(std::abs(seed) < 0x1p63)) call.expected(0, "a smaller number");
    random.seed_as_java(static_cast<std::int64_t>(seed));
    return true;
  });
  actions.define(".delete", {3, 4}, delete_part);
  actions.define(".prefix", 2, [](Call& call) { return each_part(call, Part::kPrefix); });
  actions.define(".suffix", 2, [](Call& call) { return each_part(call, Part::kSuffix); });
  actions.define(".sublist", 2, [](Call& call) { return each_part(call, Part::kAny); });
  actions.define(".union", 3, set_operation(std::ranges::set_union));
  actions.define(".intersection", 3, set_operation(std::ranges::set_intersection));
  actions.define(".difference", 3, set_operation(std::ranges::set_difference));
}

}  // namespace hamlet::bdi
