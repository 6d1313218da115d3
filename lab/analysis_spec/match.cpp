#include "lab/analysis_spec/match.h"

#include <algorithm>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::analysis {
namespace {

constexpr std::string_view kRelationMarks = "<>=!";

Condition::Test parse_test(std::string_view text) {
  constexpr std::string_view kNot = "not ";
  text = trim(text);
  const std::size_t mark = text.find_first_of(kRelationMarks);
  const bool negated = text.starts_with(kNot);
  Condition::Test test{std::string(trim(text.substr(0, mark)))};
  if (test.quantity.empty() || (negated && mark != std::string_view::npos)) {
    throw InputError("expected NAME, not NAME or a comparison such as NAME > 2, got " +
                     quote(text));
  }
  if (mark != std::string_view::npos) {
    const std::size_t end = std::min(text.find_first_not_of(kRelationMarks, mark), text.size());
    const std::string_view right = trim(text.substr(end));
    const bool is_name = right.find_first_of("+-.0123456789") != 0 && !right.empty() &&
                         right.find_first_of(kRelationMarks) == std::string_view::npos;
    if (is_name) test.other = right;
    test.bound = Bound::parse(is_name ? fmt::format("{} 0", text.substr(mark, end - mark))
                                      : text.substr(mark));
  }
  if (negated) test = {std::string(trim(text.substr(kNot.size()))), {"==", 0}};
  return test;
}

}  // namespace

std::string fact_of(const Facts& facts, std::string_view name) {
  const auto found = facts.find(name);
  return found == facts.end() ? std::string() : found->second;
}

bool Match::holds(const Facts& facts, const Facts& first) const {
  const auto lookup = [&](std::string_view name) {
    constexpr std::string_view kFirst = "first.";
    return name.starts_with(kFirst) ? fact_of(first, name.substr(kFirst.size()))
                                    : fact_of(facts, name);
  };
  const auto fill = [&](std::string_view alternative) { return expand(alternative, lookup); };
  return std::ranges::all_of(patterns, [&](const auto& entry) {
    return entry.second.matches(fact_of(facts, entry.first), fill);
  });
}

Bound Bound::parse(std::string_view text) {
  text = trim(text);
  const std::string_view relation = text.substr(0, text.find_first_not_of(kRelationMarks));
  const auto limit = parse_number(text.substr(relation.size()));
  for (const std::string_view known : {"<", "<=", ">", ">=", "==", "!="}) {
    if (relation == known && limit) return {std::string(relation), *limit};
  }
  throw InputError("expected <, <=, >, >=, == or != and a number, got " + quote(text));
}

bool Bound::holds(double value) const {
  if (relation == "!=") return value != limit;
  if (value == limit) return relation.ends_with('=');
  return relation.starts_with(value < limit ? '<' : '>');
}

std::string Bound::text() const { return fmt::format("{} {}", relation, limit); }

std::optional<double> sum_of(const Quantities& quantities, const std::string& pattern) {
  const std::string stem = pattern.substr(0, pattern.find_first_of("*?["));
  const TextPattern names{{pattern}};
  std::optional<double> sum;
  for (auto next = quantities.lower_bound(stem);
       next != quantities.end() && next->first.starts_with(stem); ++next) {
    if (names.matches(next->first)) sum = sum.value_or(0) + next->second;
  }
  return sum;
}

std::vector<std::string> Condition::Test::quantities() const {
  return other.empty() ? std::vector{quantity} : std::vector{quantity, other};
}

void Condition::add_line(std::string_view text) {
  constexpr std::string_view kAnd = " and ";
  const std::string line = lower(text);
  std::vector<Test> tests;
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(kAnd, start), line.size());
    tests.push_back(parse_test(std::string_view(line).substr(start, end - start)));
    start = end + kAnd.size();
  }
  lines.push_back(std::move(tests));
}

bool Condition::holds(const Quantities& quantities) const {
  return std::ranges::any_of(lines, [&](const std::vector<Test>& tests) {
    return std::ranges::all_of(tests, [&](const Test& test) {
      Bound bound = test.bound;
      if (!test.other.empty()) bound.limit = sum_of(quantities, test.other).value_or(0);
      return bound.holds(sum_of(quantities, test.quantity).value_or(0));
    });
  });
}

}  // namespace hamlet::analysis
