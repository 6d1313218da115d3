#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/match/text_pattern.h"
#include "engine/story/wording.h"

/// The two small languages of `[analysis]`: patterns over facts, and conditions over numbers.
namespace hamlet::analysis {

/// What is true of a character, such as its `state`. A fact that is not there is empty.
using Facts = std::map<std::string, std::string, std::less<>>;

std::string fact_of(const Facts& facts, std::string_view name);

/// A pattern for each of some facts. In one, `{name}` stands for one of `facts`, and
/// `{first.name}` for one of `first`.
struct Match {
  std::vector<std::pair<std::string, TextPattern>> patterns;

  bool holds(const Facts& facts, const Facts& first = {}) const;
};

/// Such as "<= 0".
struct Bound {
  std::string relation = "!=";
  double limit = 0;

  /// Throws InputError.
  static Bound parse(std::string_view text);
  bool holds(double value) const;
  std::string text() const;
};

/// A run's numbers, by their names in lower case.
using Quantities = std::map<std::string, double>;

/// The sum of those that the pattern names, or nothing if it names none.
std::optional<double> sum_of(const Quantities& quantities, const std::string& pattern);

/// Such as "kisses > 3 and red > blue and not won". It holds if any of its lines does.
struct Condition {
  struct Test {
    std::string quantity;
    Bound bound;
    std::string other;  ///< If given, this quantity takes the place of the bound's limit.

    std::vector<std::string> quantities() const;
  };

  std::vector<std::vector<Test>> lines;

  /// Throws InputError.
  void add_line(std::string_view text);
  /// A quantity that the run lacks is 0.
  bool holds(const Quantities& quantities) const;
};

}  // namespace hamlet::analysis
