#include "hamlet/agents/affect/alma_history.h"

#include <algorithm>
#include <cmath>

namespace hamlet::affect::detail {
namespace {

auto matching(Emotion emotion, std::string_view elicitor) {
  return [=](const History::Instance& instance) {
    return instance.now.emotion == emotion && instance.elicitor == elicitor;
  };
}

}  // namespace

void History::Leader::challenge(const Felt& rival, std::uint64_t rival_record) {
  if (rival.intensity > felt.intensity ||
      (rival.intensity == felt.intensity && rival_record >= record)) {
    *this = {rival, rival_record};
  }
}

void History::configure(const AlmaSettings& settings) {
  function_ = settings.decay_function;
  full_life_ = std::floor(static_cast<double>(settings.emotion_decay_ms) / settings.period_ms);
  limit_ = static_cast<std::size_t>(settings.history_limit);
}

void History::append(std::span<const Felt> elicited, std::string_view elicitor,
                     const ByEmotion<double>& resting) {
  while (size() >= limit_) drop_oldest();
  const std::uint64_t record = oldest_ + size();
  resting_.push_back(resting);
  for (const Emotion e : kEmotions)
    highest_resting_[e].challenge({e, resting[e], resting[e]}, record);
  for (const Felt& felt : elicited) {
    const double range = felt.intensity - felt.baseline;
    instances_.push_back({.now = felt,
                          .record = record,
                          .range = range,
                          .life = static_cast<int>(full_life_ * range),
                          .elicitor = std::string(elicitor)});
  }
  find_strongest();
}

std::optional<double> History::consume(Emotion emotion, std::string_view elicitor) {
  const auto matches = matching(emotion, elicitor);
  const auto newest = std::find_if(instances_.rbegin(), instances_.rend(), matches);
  if (newest == instances_.rend()) return std::nullopt;
  const double intensity = newest->now.intensity;
  std::erase_if(instances_, [&](const Instance& instance) {
    return instance.now.intensity == intensity && matches(instance);
  });
  return intensity;
}

std::optional<double> History::settle(Emotion emotion, std::string_view elicitor) {
  const auto matches = matching(emotion, elicitor);
  std::optional<double> oldest;
  for (Instance& instance : instances_) {
    if (!matches(instance)) continue;
    if (!oldest) oldest = instance.now.intensity;
    instance.now.intensity = instance.now.baseline;
  }
  return oldest;
}

void History::decay() {
  if (resting_.empty()) return;
  for (Instance& instance : instances_) {
    if (!instance.now.active()) continue;
    ++instance.age;
    instance.now.intensity = next_intensity(instance);
  }
  if (!oldest_is_active()) drop_oldest();
  find_strongest();
}

double History::next_intensity(const Instance& instance) const {
  const double baseline = instance.now.baseline;
  if (instance.age > instance.life) return baseline;
  if (function_ == DecayFunction::kLinear) {
    return std::max(instance.now.intensity - 1 / full_life_, baseline);
  }
  const double range = instance.range;
  if (function_ == DecayFunction::kExponential) {
    return std::exp(instance.age * std::log(0.004) / instance.life) * range + baseline;
  }
  const double steepness = 1 / (0.2 * full_life_);
  const double u = (instance.age - 1 - 0.5 * instance.life) / range * steepness;
  return range + baseline - (0.5 * std::tanh(u) + 0.5) * range;
}

bool History::oldest_is_active() const {
  for (const Instance& instance : instances_) {
    if (instance.record != oldest_) break;
    if (instance.now.active()) return true;
  }
  return false;
}

void History::drop_oldest() {
  const std::uint64_t dropped = oldest_++;
  resting_.pop_front();
  const auto is_kept = [=](const Instance& instance) { return instance.record != dropped; };
  instances_.erase(instances_.begin(), std::ranges::find_if(instances_, is_kept));
  for (const Emotion e : kEmotions) {
    Leader& leader = highest_resting_[e];
    if (leader.record != dropped) continue;
    leader = {};
    std::uint64_t record = oldest_;
    for (const auto& levels : resting_) leader.challenge({e, levels[e], levels[e]}, record++);
  }
}

void History::find_strongest() {
  strongest_ = highest_resting_;
  for (const Instance& instance : instances_) {
    strongest_[instance.now.emotion].challenge(instance.now, instance.record);
  }
}

}  // namespace hamlet::affect::detail
