#include "base/statistics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <tuple>
#include <utility>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

#include "base/edit_distance.h"

namespace hamlet::analysis {
namespace {

constexpr double kNormal975 = 1.959963984540054;

/// In doubles throughout, which halves what the compiler must build.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentsT = boost::math::students_t_distribution<double, InDoubles>;

/// Tukey's fences lie this many boxes beyond the box.
constexpr double kWhiskerReach = 1.5;

template <class Order>
void keep_if_among_first(std::vector<Distribution::Extreme>& heap, const Distribution::Extreme& one,
                         Order order) {
  if (heap.size() == BoxValues::kMostAtEachEnd) {
    if (!order(one.value, heap.front().value)) return;
    std::ranges::pop_heap(heap, order, &Distribution::Extreme::value);
    heap.pop_back();
  }
  heap.push_back(one);
  std::ranges::push_heap(heap, order, &Distribution::Extreme::value);
}

}  // namespace

Estimate proportion(double hits, double trials) {
  const double share = hits / trials;
  const double weight = kNormal975 * kNormal975 / trials;
  const double centre = (share + weight / 2) / (1 + weight);
  const double half = std::sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight);
  return {share, hits == 0 ? 0 : centre - half, hits == trials ? 1 : centre + half};
}

Estimate percentage(std::int64_t hits, std::int64_t trials) {
  const auto [share, low, high] =
      proportion(static_cast<double>(hits), static_cast<double>(trials));
  return {100 * share, 100 * low, 100 * high};
}

Estimate difference(const Estimate& a, const Estimate& b) {
  const double value = a.value - b.value;
  return {value, value - std::hypot(a.value - a.low, b.high - b.value),
          value + std::hypot(a.high - a.value, b.value - b.low)};
}

double p_value(const Estimate& difference, std::int64_t values) {
  const auto [value, low, high] = difference;
  if (value == 0) return 1;
  const double ratio = kNormal975 * value / (value - (value > 0 ? low : high));
  if (!std::isfinite(ratio)) return std::isnan(ratio) ? 1 : 0;
  return 2 * cdf(StudentsT(static_cast<double>(std::max<std::int64_t>(values - 2, 1))),
                 -std::abs(ratio));
}

double sign_test(int wins, int losses) {
  // The binomial distribution's tail.
  return wins == 0 ? 1 : boost::math::ibeta(1.0 * wins, losses + 1.0, 0.5, InDoubles());
}

void Moments::add(double value) {
  const double step = value - mean_;
  mean_ += step / static_cast<double>(++count_);
  squares_ += step * (value - mean_);
}

Moments Moments::padded_to(std::int64_t count) const {
  if (count <= count_) return *this;
  const double kept = static_cast<double>(count_) / static_cast<double>(count);
  Moments padded;
  padded.count_ = count;
  padded.mean_ = mean_ * kept;
  padded.squares_ = squares_ + mean_ * mean_ * kept * static_cast<double>(count - count_);
  return padded;
}

double Moments::deviation() const {
  if (count_ < 2) return std::numeric_limits<double>::quiet_NaN();
  return std::sqrt(squares_ / static_cast<double>(count_ - 1));
}

Estimate Moments::mean() const {
  const double half =
      quantile(StudentsT(static_cast<double>(std::max<std::int64_t>(count_ - 1, 1))), 0.975) *
      deviation() / std::sqrt(static_cast<double>(count_));
  return {mean_, mean_ - half, mean_ + half};
}

void Distribution::count(double value, std::int64_t times) {
  if (resolution_ > 0) value = std::round(value / resolution_) * resolution_;
  auto bin = std::ranges::lower_bound(bins_, value, {}, &Bin::value);
  if (bin == bins_.end() || bin->value != value) bin = bins_.insert(bin, {value, 0});
  bin->count += times;
}

void Distribution::add(double value, Occasion seen) {
  if (bins_.empty() || value < least_.value) least_ = {value, seen};
  if (bins_.empty() || value > most_.value) most_ = {value, seen};
  moments_.add(value);
  count(value, 1);
  if (bins_.size() <= kMostValues) return;
  constexpr double kBinsAfterRounding = 500;
  resolution_ = most_.value / kBinsAfterRounding - least_.value / kBinsAfterRounding;
  for (const Bin& bin : std::exchange(bins_, {})) count(bin.value, bin.count);
}

double Distribution::nth(std::int64_t rank) const {
  for (const Bin& bin : bins_) {
    rank -= bin.count;
    if (rank < 0) return std::clamp(bin.value, least_.value, most_.value);
  }
  return most_.value;
}

double Distribution::quantile(double fraction) const {
  const double rank = fraction * static_cast<double>(moments_.count() - 1);
  const auto below = static_cast<std::int64_t>(rank);
  return std::lerp(nth(below), nth(below + 1), rank - std::floor(rank));
}

Box Distribution::box() const {
  const double first = quantile(0.25);
  const double third = quantile(0.75);
  const double reach = kWhiskerReach * (third - first);
  Box box{first, first, quantile(0.5), third, third};
  for (const Bin& bin : bins_) {
    const double value = std::clamp(bin.value, least_.value, most_.value);
    if (value < first - reach || value > third + reach) {
      box.beyond += bin.count;
    } else {
      box.low_whisker = std::min(box.low_whisker, value);
      box.high_whisker = std::max(box.high_whisker, value);
    }
  }
  return box;
}

void BoxValues::add(double value, Occasion seen) {
  all_.add(value, seen);
  keep_if_among_first(least_, {value, seen}, std::less<>());
  keep_if_among_first(greatest_, {value, seen}, std::greater<>());
}

std::vector<Distribution::Extreme> BoxValues::outliers() const {
  const Box box = all_.box();
  const double reach = kWhiskerReach * (box.third_quartile - box.first_quartile);
  std::vector<Distribution::Extreme> found;
  std::ranges::copy_if(least_, std::back_inserter(found),
                       [&](const auto& one) { return one.value < box.first_quartile - reach; });
  std::ranges::copy_if(greatest_, std::back_inserter(found),
                       [&](const auto& one) { return one.value > box.third_quartile + reach; });
  std::ranges::sort(found, {}, [](const auto& one) {
    return std::tuple(one.value, one.seen.run, one.seen.tick);
  });
  return found;
}

std::vector<std::size_t> group_similar(const std::vector<const Series*>& series, double share,
                                       std::size_t most_groups) {
  std::vector<std::size_t> leaders;
  std::vector<std::size_t> groups(series.size(), series.size());
  for (std::size_t i = 0; i < series.size(); ++i) {
    std::size_t nearest = std::numeric_limits<std::size_t>::max();
    for (const std::size_t leader : leaders) {
      const auto longer = static_cast<double>(std::max(series[i]->size(), series[leader]->size()));
      const std::size_t limit = std::min(static_cast<std::size_t>(share * longer), nearest);
      const std::size_t distance = edit_distance(*series[i], *series[leader], limit);
      if (distance > limit || distance == nearest) continue;
      nearest = distance;
      groups[i] = leader;
    }
    if (groups[i] == series.size() && leaders.size() < most_groups) {
      leaders.push_back(groups[i] = i);
    }
  }
  return groups;
}

}  // namespace hamlet::analysis
