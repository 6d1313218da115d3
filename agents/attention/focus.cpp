#include "hamlet/agents/attention/focus.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "hamlet/agents/affect/values.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::attention {
namespace {

using affect::require_between;

constexpr std::uint32_t kLeft = 0;
constexpr std::uint32_t kTaken = 1;

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

void check_interests(const std::vector<double>& interests) {
  for (const double interest : interests) require_between("an interest", interest, 0, 1);
  if (sum_of(interests) == 0) throw InputError("at least one interest must be above 0");
}

/// Positive floats order as their bits do, so one integer ranks by score and then by place.
std::uint64_t rank_of(float score, std::size_t index) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(score)} << 32U |
         ~static_cast<std::uint32_t>(index);
}

std::size_t part_of(std::size_t whole, double share) {
  // The nudge keeps 0.7 of 480 at 336.
  return static_cast<std::size_t>(static_cast<double>(whole) * share + 1e-9);
}

}  // namespace

void FocusSettings::check() const {
  require_between("the limit", static_cast<double>(limit), 1, Focus::kMostIds);
  require_between("the share", share, 0, 1);
  require_between("the number of aspects", static_cast<double>(interests.size()), 1, kMostAspects);
  check_interests(interests);
  if (!anxious_interests.empty()) {
    if (anxious_interests.size() != interests.size()) {
      throw InputError("give one anxious interest for each interest");
    }
    check_interests(anxious_interests);
  }
  require_between("the threshold of a rise", rise, 0, 1);
  require_between("the threshold of a fall", fall, 0, 1);
  require_between("the best stress", best_stress, 0, 1);
  require_between("the sharpness", sharpness, 0, 100);
}

double stress_of(const affect::Pad& mood) {
  const auto [pleasure, arousal, dominance] = mood;
  const double from_relaxed = affect::length({pleasure - 1, arousal + 1, dominance - 1});
  const double from_anxious = affect::length({pleasure + 1, arousal - 1, dominance + 1});
  return from_relaxed / (from_relaxed + from_anxious);
}

Focus::Focus(FocusSettings settings) : settings_(std::move(settings)) { settings_.check(); }

std::size_t Focus::limit_at(double stress) const {
  const double off = stress - settings_.best_stress;
  return std::max<std::size_t>(
      1, part_of(settings_.limit, std::exp(-settings_.sharpness * off * off)));
}

std::vector<double> Focus::interests_at(double stress) const {
  const std::vector<double>& calm = settings_.interests;
  const std::vector<double>& anxious =
      settings_.anxious_interests.empty() ? calm : settings_.anxious_interests;
  const double shift = std::clamp(2 * stress - 1, 0.0, 1.0);
  std::vector<double> interests(calm.size());
  for (std::size_t i = 0; i < calm.size(); ++i) {
    interests[i] = std::lerp(calm[i] / sum_of(calm), anxious[i] / sum_of(anxious), shift);
  }
  return interests;
}

std::span<const Element> Focus::attend(std::span<const Element> elements, const affect::Pad& mood) {
  std::uint32_t highest_id = 0;
  for (const Element& element : elements) {
    highest_id = std::max(highest_id, element.id);
    if (element.value >= 0 && element.value <= 1) continue;
    require_between("an element's value", element.value, 0, 1);
  }
  require_between("an element's id", highest_id, 0, kMostIds - 1);
  if (highest_id >= traces_.size()) traces_.resize(std::size_t{highest_id} + 1);
  candidates_.resize(elements.size());
  taken_.assign(elements.size(), kLeft);

  const double stress = stress_of(mood);
  const std::size_t limit = limit_at(stress);
  const std::size_t by_interest = part_of(limit, settings_.share);
  const std::vector<double> interests = interests_at(stress);
  for (std::size_t aspect = 0; aspect < interests.size(); ++aspect) {
    const std::size_t room = part_of(by_interest, interests[aspect]);
    if (room > 0) take_best(list_aspect(elements, aspect), room);
  }
  take_best(list_surprises(elements), limit - by_interest);

  attended_.resize(elements.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    attended_[count] = elements[i];
    count += taken_[i];
  }
  return {attended_.data(), count};
}

// Both write each element and count only those that qualify: a branch here is hard to predict.

std::size_t Focus::list_aspect(std::span<const Element> elements, std::size_t aspect) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Element& element = elements[i];
    candidates_[count] = rank_of(element.value, i);
    count += (std::size_t{element.aspects} >> aspect) & (taken_[i] ^ kTaken) &
             (element.value > 0 ? 1U : 0U);
  }
  return count;
}

std::size_t Focus::list_surprises(std::span<const Element> elements) {
  const float rise = std::max(static_cast<float>(settings_.rise), FLT_MIN);
  const float fall = std::max(static_cast<float>(settings_.fall), FLT_MIN);
  // By Watch.
  const std::array<float, 4> rises{HUGE_VALF, rise, HUGE_VALF, rise};
  const std::array<float, 4> falls{HUGE_VALF, HUGE_VALF, fall, fall};
  const std::uint32_t last = perceptions_++;
  std::size_t count = 0;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Element& element = elements[i];
    Trace& trace = traces_[element.id];
    const float change = element.value - (trace.perception == last ? trace.value : 0);
    trace = {element.value, last + 1};
    const auto watch = static_cast<std::size_t>(element.watch);
    candidates_[count] = rank_of(std::abs(change), i);
    count += ((change >= rises[watch] ? 1U : 0U) | (-change >= falls[watch] ? 1U : 0U)) &
             (taken_[i] ^ kTaken);
  }
  return count;
}

void Focus::take_best(std::size_t count, std::size_t room) {
  std::span<std::uint64_t> best(candidates_.data(), count);
  if (count > room) {
    std::nth_element(best.begin(), best.begin() + static_cast<std::ptrdiff_t>(room), best.end(),
                     std::greater<>());
    best = best.first(room);
  }
  for (const std::uint64_t rank : best) taken_[~static_cast<std::uint32_t>(rank)] = kTaken;
}

}  // namespace hamlet::attention
