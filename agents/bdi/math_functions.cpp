#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "agents/bdi/collection.h"
#include "agents/bdi/standard_library.h"

namespace hamlet::bdi {
namespace {

/// The two arguments, or the numbers in a list. As in Jason, its other elements are passed over.
std::vector<double> numbers_in(const Call& call) {
  if (call.size() == 2) return {call.number(0), call.number(1)};
  std::vector<double> numbers;
  for (const Term& item : call.list(0)) {
    if (item.is_number()) numbers.push_back(item.value());
  }
  return numbers;
}

double sum_of(const std::vector<double>& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

double mean_of(const std::vector<double>& numbers) {
  return sum_of(numbers) / static_cast<double>(numbers.size());
}

double median(Call& call) {
  std::vector<Term> items = call.list(0);
  if (items.empty() || !std::ranges::all_of(items, &Term::is_number)) {
    call.expected(0, "a list of one or more numbers");
  }
  std::ranges::sort(items, Collection::Less());
  const double upper = items[items.size() / 2].value();
  return items.size() % 2 == 1 ? upper : (items[items.size() / 2 - 1].value() + upper) / 2;
}

/// Of a sample.
double standard_deviation(Call& call) {
  const std::vector<double> numbers = numbers_in(call);
  const double mean = mean_of(numbers);
  double squares = 0;
  for (const double number : numbers) squares += (number - mean) * (number - mean);
  return std::sqrt(squares / (static_cast<double>(numbers.size()) - 1));
}

double extreme_number(const Call& call, bool greatest) {
  const std::vector<double> numbers = numbers_in(call);
  if (numbers.empty()) call.expected(0, "a list that holds a number");
  if (call.size() == 2 && std::isnan(numbers[1])) return numbers[1];
  return greatest ? std::ranges::max(numbers) : std::ranges::min(numbers);
}

/// As Java rounds to a long: halves go up, and what is no number is 0.
double rounded(double number) {
  if (std::isnan(number)) return 0;
  const double below = std::floor(number);
  return std::clamp(number - below >= 0.5 ? below + 1 : below, -0x1p63, 0x1p63) + 0.0;
}

}  // namespace

void define_math_functions(Registry<Function>& functions, AgentRandom& random) {
  const auto of_one = [&functions](std::string_view name, auto function) {
    functions.define(name, 1, [function](Call& call) { return function(call.number(0)); });
  };
  of_one("math.abs", [](double x) { return std::abs(x); });
  of_one("math.floor", [](double x) { return std::floor(x); });
  of_one("math.ceil", [](double x) { return std::ceil(x); });
  of_one("math.round", rounded);
  of_one("math.sqrt", [](double x) { return std::sqrt(x); });
  of_one("math.log", [](double x) { return std::log(x); });
  of_one("math.sin", [](double x) { return std::sin(x); });
  of_one("math.cos", [](double x) { return std::cos(x); });
  of_one("math.tan", [](double x) { return std::tan(x); });
  of_one("math.asin", [](double x) { return std::asin(x); });
  of_one("math.acos", [](double x) { return std::acos(x); });
  of_one("math.atan", [](double x) { return std::atan(x); });
  functions.define("math.pi", 0, [](Call&) { return std::numbers::pi; });
  functions.define("math.e", 0, [](Call&) { return std::numbers::e; });
  functions.define("math.sum", 1, [](Call& call) { return sum_of(numbers_in(call)); });
  for (const char* name : {"math.average", "math.mean"}) {
    functions.define(name, 1, [](Call& call) { return mean_of(numbers_in(call)); });
  }
  functions.define("math.median", 1, median);
  functions.define("math.std_dev", 1, standard_deviation);
  functions.define("math.min", {1, 2}, [](Call& call) { return extreme_number(call, false); });
  functions.define("math.max", {1, 2}, [](Call& call) { return extreme_number(call, true); });
  functions.define("math.random", {0, 1}, [&random](Call& call) {
    return random.fraction() * (call.size() == 1 ? call.number(0) : 1);
  });
}

}  // namespace hamlet::bdi
