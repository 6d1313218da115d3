#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace hamlet::analysis {

/// A value with its 95% confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// A share of trials, with Wilson's interval.
Estimate proportion(double hits, double trials);
/// The same in percent.
Estimate percentage(std::int64_t hits, std::int64_t trials);
/// `a` less `b` for independent samples, by Newcombe's way of joining two intervals.
Estimate difference(const Estimate& a, const Estimate& b);

/// The approximate two-sided p-value of a difference, for samples of that many values in all.
double p_value(const Estimate& difference, std::int64_t values);

/// How likely a fair coin is to win at least that often, in that many wins and losses together.
double sign_test(int wins, int losses);

class Moments {
 public:
  void add(double value);
  /// As if zeros had been added up to that count.
  Moments padded_to(std::int64_t count) const;

  std::int64_t count() const { return count_; }
  double deviation() const;
  /// With Student's interval, whose ends are NaN for fewer than two values.
  Estimate mean() const;

 private:
  std::int64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// Where a value was seen.
struct Occasion {
  std::size_t run = 0;
  std::int64_t tick = 0;
};

/// Tukey's box: the whiskers reach the last values within 1.5 boxes of it.
struct Box {
  double low_whisker = 0;
  double first_quartile = 0;
  double median = 0;
  double third_quartile = 0;
  double high_whisker = 0;
  std::int64_t beyond = 0;
};

/// Values in bounded memory. Quantiles are exact up to kMostValues different ones; beyond that,
/// values are rounded to about a 500th of their range.
class Distribution {
 public:
  static constexpr std::size_t kMostValues = 1024;

  struct Extreme {
    double value = 0;
    Occasion seen;
  };

  void add(double value, Occasion seen);

  const Moments& moments() const { return moments_; }
  // These need a value.
  const Extreme& least() const { return least_; }
  const Extreme& most() const { return most_; }
  /// Interpolated as R and NumPy do by default.
  double quantile(double fraction) const;
  Box box() const;

 private:
  struct Bin {
    double value;
    std::int64_t count;
  };

  void count(double value, std::int64_t times);
  double nth(std::int64_t rank) const;

  Moments moments_;
  Extreme least_;
  Extreme most_;
  double resolution_ = 0;
  std::vector<Bin> bins_;
};

/// The values of a box plot. It knows where each of the least and the greatest was seen.
class BoxValues {
 public:
  static constexpr std::size_t kMostAtEachEnd = 5000;

  void add(double value, Occasion seen);

  const Distribution& all() const { return all_; }
  /// Those beyond the whiskers, from the least to the greatest.
  std::vector<Distribution::Extreme> outliers() const;

 private:
  Distribution all_;
  // Heaps, each with the value on top that is the next to go.
  std::vector<Distribution::Extreme> least_;
  std::vector<Distribution::Extreme> greatest_;
};

/// A series of sub-scenes or deeds, each as a number.
using Series = std::u32string;

/// Gives each series the index of its group's first member: the nearest earlier one from which it
/// differs in at most that share of the longer one's steps. Once there are `most_groups`, a series
/// that fits none gets `series.size()`.
std::vector<std::size_t> group_similar(const std::vector<const Series*>& series, double share,
                                       std::size_t most_groups);

}  // namespace hamlet::analysis
