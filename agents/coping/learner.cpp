#include "hamlet/agents/coping/learner.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"

namespace hamlet::coping {

Learner::Learner(Settings settings, Personality personality, std::uint64_t seed)
    : settings_(std::move(settings)), personality_(std::move(personality)), random_(seed) {}

int& Learner::preference(const std::string& situation, const std::string& plan) {
  if (personality_.habits.size() >= Personality::kMostSituations &&
      !personality_.habits.contains(situation)) {
    throw InputError(fmt::format("the limit is {} situations", Personality::kMostSituations));
  }
  const auto [entry, is_new] = personality_.habits[situation].preferences.try_emplace(plan);
  if (is_new) {
    entry->second =
        random_.between(settings_.least_first_preference, settings_.most_first_preference);
  }
  return entry->second;
}

std::size_t Learner::choose(const std::string& situation, std::span<const std::string> plans) {
  std::size_t chosen = 0;
  int best = -1;
  std::uint64_t tied = 0;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const int liking = preference(situation, plans[i]);
    if (liking > best) tied = 0;
    best = std::max(best, liking);
    if (liking == best && random_.below(++tied) == 0) chosen = i;
  }
  return chosen;
}

double Learner::result_of(const Outcome& outcome) const {
  double result = 0;
  for (const auto& [variable, value] : outcome) {
    if (personality_.weights.empty()) {
      result += value / static_cast<double>(settings_.variables.size());
    } else if (personality_.weights.contains(variable)) {
      result += value * personality_.weights.at(variable);
    }
  }
  return result;
}

double Learner::evaluate(const Outcome& outcome, std::span<const std::string> subjects) {
  double result = result_of(outcome);
  if (personality_.weights.empty() && evaluations_ < settings_.initial_period) {
    result += settings_.noise * (2 * random_.fraction() - 1);
    ++evaluations_;
    if (settings_.adapts) grow_weights(outcome, result);
  }
  return take_to_heart(result, subjects);
}

double Learner::react(const Outcome& outcome, std::span<const std::string> subjects) {
  if (settings_.reactions_teach) return evaluate(outcome, subjects);
  return take_to_heart(result_of(outcome), subjects);
}

double Learner::take_to_heart(double result, std::span<const std::string> subjects) {
  for (const std::string& subject : subjects) reappraise(subject, settings_.impression * result);
  const double event = result * (result > 0 ? personality_.positive : personality_.negative).uptake;
  double& level = event > 0 ? positive_ : negative_;
  level = std::min(1.0, level + std::abs(event));
  return event;
}

void Learner::grow_weights(const Outcome& outcome, double result) {
  // A variable comes to matter to the extent that it went along with how things felt.
  for (const auto& [variable, value] : outcome) credit_[variable] += value * result;
  if (evaluations_ < settings_.initial_period) return;
  constexpr double kLeastCredit = 0.1;
  double sum = 0;
  for (const std::string& variable : settings_.variables) {
    sum += personality_.weights[variable] = std::max(kLeastCredit, credit_[variable]);
  }
  for (auto& entry : personality_.weights) entry.second /= sum;
}

void Learner::learn(const std::string& situation, const std::string& plan, double event) {
  if (!settings_.adapts) return;
  int& liking = preference(situation, plan);
  int& trials = personality_.habits[situation].trials;
  const int needed = trials < settings_.first_stage ? 1 : settings_.patience;
  trials = std::min(trials + 1, Personality::kMostTrials);
  if (std::abs(event) <= (event > 0 ? personality_.positive : personality_.negative).threshold) {
    return;
  }
  const int direction = event > 0 ? 1 : -1;
  int& streak = streaks_[{situation, plan}];
  streak = streak * direction > 0 ? streak + direction : direction;
  if (std::abs(streak) < needed) return;
  streak = 0;
  liking = std::clamp(liking + direction, 0, kMostPreferred);
}

void Learner::step() {
  positive_ = personality_.positive.faded(positive_);
  negative_ = personality_.negative.faded(negative_);
}

double Learner::expressed() const {
  const double glad = positive_ > personality_.positive.threshold ? positive_ : 0;
  const double sad = negative_ > personality_.negative.threshold ? negative_ : 0;
  return sad > glad ? -sad : glad;
}

double Learner::opinion(const std::string& subject) const {
  const auto found = opinions_.find(subject);
  return found == opinions_.end() ? 0 : found->second;
}

void Learner::reappraise(const std::string& subject, double change) {
  double& held = opinions_[subject];
  held = std::clamp(held + change, -1.0, 1.0);
}

}  // namespace hamlet::coping
