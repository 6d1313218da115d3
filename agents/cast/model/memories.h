#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "hamlet/agents/cast/language_model.h"

namespace hamlet::cast {

/// What a character has lived through, as sentences.
class Memories {
 public:
  void add(News news) {
    lines_.push_back(std::move(news));
    if (lines_.size() <= kCapacity) return;
    // The oldest of the least important goes, so small talk never drives out a slap.
    lines_.erase(std::min_element(
        lines_.begin(), lines_.end() - kRecent,
        [](const News& a, const News& b) { return importance(a) < importance(b); }));
  }

  /// The latest, and before them the most important of the rest, in the order that they happened.
  /// What has to do with `other` counts for more.
  std::string recall(const std::string& other) const {
    std::vector<std::size_t> chosen(lines_.size());
    std::iota(chosen.rbegin(), chosen.rend(), 0);
    if (std::ssize(chosen) > kRecent + kOlder) {
      const auto worth = [&](std::size_t i) {
        return importance(lines_[i]) + (lines_[i].who == other ? 1 : 0);
      };
      std::stable_sort(chosen.begin() + kRecent, chosen.end(),
                       [&](std::size_t a, std::size_t b) { return worth(a) > worth(b); });
      chosen.resize(kRecent + kOlder);
    }
    std::ranges::sort(chosen);
    std::string text;
    for (const std::size_t i : chosen) text += "- " + lines_[i].text + '\n';
    return text;
  }

 private:
  static constexpr std::size_t kCapacity = 200;
  static constexpr std::ptrdiff_t kRecent = 8;
  static constexpr std::ptrdiff_t kOlder = 4;

  static int importance(const News& news) { return (news.is_deed ? 2 : 0) + (news.for_me ? 1 : 0); }

  std::deque<News> lines_;
};

}  // namespace hamlet::cast
