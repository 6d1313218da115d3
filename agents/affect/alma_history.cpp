#include "hamlet/agents/affect/alma_history.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hamlet::affect::detail {
namespace {

auto matching(Emotion emotion, std::size_t elicitor) {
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
  for (const Emotion e : kEmotions) {
    highest_resting_[e].challenge({e, resting[e], resting[e]}, record);
    strongest_[e].challenge({e, resting[e], resting[e]}, record);
  }
  const std::size_t cause = add_elicitor(elicitor);
  elicitors_[cause].instances += elicited.size();
  for (const Felt& felt : elicited) {
    const double range = felt.intensity - felt.baseline;
    instances_.push_back({.now = felt,
                          .record = record,
                          .range = range,
                          .life = static_cast<int>(full_life_ * range),
                          .elicitor = cause});
    compare_with_strongest(instances_.back());
  }
  if (maxima_outdated_) find_strongest();
}

std::size_t History::find_elicitor(std::string_view name) const {
  const std::size_t hash = std::hash<std::string_view>()(name);
  for (std::size_t i = 0; i < name_hashes_.size(); ++i) {
    if (name_hashes_[i] == hash && elicitors_[i].name == name) return i;
  }
  return elicitors_.size();
}

std::size_t History::add_elicitor(std::string_view name) {
  if (const std::size_t known = find_elicitor(name); known < elicitors_.size()) return known;
  const auto free = static_cast<std::size_t>(
      std::ranges::find(elicitors_, 0U, &Elicitor::instances) - elicitors_.begin());
  if (free == elicitors_.size()) {
    elicitors_.emplace_back();
    name_hashes_.emplace_back();
  }
  elicitors_[free] = {.name = std::string(name)};
  name_hashes_[free] = std::hash<std::string_view>()(name);
  return free;
}

ByEmotion<double> History::strongest_from(std::string_view elicitor) const {
  const std::size_t found = find_elicitor(elicitor);
  return found < elicitors_.size() ? elicitors_[found].strongest : ByEmotion<double>{};
}

std::optional<double> History::consume(Emotion emotion, std::string_view elicitor) {
  const std::size_t cause = find_elicitor(elicitor);
  const auto matches = matching(emotion, cause);
  const auto newest = std::find_if(instances_.rbegin(), instances_.rend(), matches);
  if (newest == instances_.rend()) return std::nullopt;
  const double intensity = newest->now.intensity;
  elicitors_[cause].instances -= std::erase_if(instances_, [&](const Instance& instance) {
    return instance.now.intensity == intensity && matches(instance);
  });
  maxima_outdated_ = true;
  return intensity;
}

std::optional<double> History::settle(Emotion emotion, std::string_view elicitor) {
  const auto matches = matching(emotion, find_elicitor(elicitor));
  std::optional<double> oldest;
  for (Instance& instance : instances_) {
    if (!matches(instance)) continue;
    if (!oldest) oldest = instance.now.intensity;
    instance.now.intensity = instance.now.baseline;
    maxima_outdated_ = true;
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
  auto kept = instances_.begin();
  for (; kept != instances_.end() && kept->record == dropped; ++kept) {
    --elicitors_[kept->elicitor].instances;
    if (kept->now.active()) maxima_outdated_ = true;
  }
  instances_.erase(instances_.begin(), kept);
  for (const Emotion e : kEmotions) {
    if (strongest_[e].record == dropped) maxima_outdated_ = true;
    Leader& leader = highest_resting_[e];
    if (leader.record != dropped) continue;
    leader = {};
    std::uint64_t record = oldest_;
    for (const auto& levels : resting_) leader.challenge({e, levels[e], levels[e]}, record++);
  }
}

void History::compare_with_strongest(const Instance& instance) {
  const Felt& felt = instance.now;
  strongest_[felt.emotion].challenge(felt, instance.record);
  if (!felt.active()) return;
  double& strongest = elicitors_[instance.elicitor].strongest[felt.emotion];
  strongest = std::max(strongest, felt.intensity);
}

void History::find_strongest() {
  strongest_ = highest_resting_;
  for (Elicitor& elicitor : elicitors_) elicitor.strongest = {};
  for (const Instance& instance : instances_) compare_with_strongest(instance);
  maxima_outdated_ = false;
}

}  // namespace hamlet::affect::detail
