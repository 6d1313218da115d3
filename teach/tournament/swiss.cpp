#include "teach/tournament/swiss.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

namespace hamlet::course {
namespace {

/// Groups entries with the nearest in rank whom they have not met, and improves that draw by swaps.
/// With two teams, that leaves no repeat while each entry has met fewer than half of the others.
/// Past that, it goes on by branch and bound. Within it, an entry is known by its position in the
/// ranking.
class DrawSearch {
 public:
  DrawSearch(const std::vector<std::size_t>& ranked, std::size_t teams,
             const std::vector<Draw>& earlier)
      : size_(ranked.size()),
        teams_(teams),
        meetings_(size_, std::vector<int>(size_)),
        byes_had_(size_),
        bye_order_(size_),
        is_taken_(size_) {
    std::map<std::size_t, std::size_t> positions;
    for (std::size_t i = 0; i < size_; ++i) positions[ranked[i]] = i;
    for (const Draw& draw : earlier) count_in(draw, positions);
    std::iota(bye_order_.rbegin(), bye_order_.rend(), 0);
    std::ranges::stable_sort(bye_order_, {}, [&](std::size_t i) { return byes_had_[i]; });
  }

  Draw best() && {
    choose_byes(0);
    return std::move(best_);
  }

 private:
  static constexpr std::size_t kMostSteps = 20'000'000;
  static constexpr int kNoDrawYet = std::numeric_limits<int>::max();

  void count_in(const Draw& draw, const std::map<std::size_t, std::size_t>& positions) {
    const std::size_t playing = draw.size() - (draw.size() % teams_);
    for (std::size_t i = 0; i < draw.size(); ++i) {
      const auto one = positions.find(draw[i]);
      if (one == positions.end()) continue;
      if (i >= playing) ++byes_had_[one->second];
      for (std::size_t j = i - (i % teams_); j < i && i < playing; ++j) {
        if (const auto other = positions.find(draw[j]); other != positions.end()) {
          ++meetings_[one->second][other->second];
          ++meetings_[other->second][one->second];
        }
      }
    }
  }

  bool may_improve(int repeats) const {
    return repeats < fewest_repeats_ && (fewest_repeats_ == kNoDrawYet || steps_ < kMostSteps);
  }

  void choose_byes(std::size_t from) {
    if (byes_.size() == size_ % teams_) return begin_group(0);
    const int fewest = byes_had_[bye_order_[byes_.size()]];
    for (std::size_t i = from; i < size_ && byes_had_[bye_order_[i]] == fewest && may_improve(0);
         ++i) {
      is_taken_[byes_.emplace_back(bye_order_[i])] = true;
      choose_byes(i + 1);
      is_taken_[bye_order_[i]] = false;
      byes_.pop_back();
    }
  }

  void begin_group(int repeats) {
    std::vector<std::size_t> waiting;
    for (std::size_t i = 0; i < size_; ++i) {
      if (!is_taken_[i]) waiting.push_back(i);
    }
    steps_ += size_;
    if (waiting.empty()) {
      best_ = grouped_;
      fewest_repeats_ = repeats - swap_out_repeats(best_);
      best_.insert(best_.end(), byes_.begin(), byes_.end());
    } else if (may_improve(repeats + least_repeats_among(waiting))) {
      add_to_group(waiting[0], repeats);
    }
  }

  /// How often the entry at that place has met the others of its group.
  int repeats_at(const Draw& draw, std::size_t place) const {
    int repeats = 0;
    for (std::size_t i = 0; i < teams_; ++i) {
      repeats += meetings_[draw[place]][draw[place - (place % teams_) + i]];
    }
    return repeats;
  }

  /// Makes the nearest swap that saves repeats at that place, and gives how many it saves.
  int swap_away(Draw& draw, std::size_t place) {
    for (std::size_t distance = 1; distance < draw.size(); ++distance, ++steps_) {
      for (const std::size_t other : {place + distance, place - distance}) {
        if (other >= draw.size()) continue;  // Below 0, it wraps.
        const int before = repeats_at(draw, place) + repeats_at(draw, other);
        std::swap(draw[place], draw[other]);
        const int saved = before - repeats_at(draw, place) - repeats_at(draw, other);
        if (saved > 0) return saved;
        std::swap(draw[place], draw[other]);
      }
    }
    return 0;
  }

  /// Gives how many repeats it saves.
  int swap_out_repeats(Draw& draw) {
    int saved = 0;
    for (int before = -1; saved != before;) {
      before = saved;
      for (std::size_t place = 0; place < draw.size(); ++place) {
        if (repeats_at(draw, place) != 0) saved += swap_away(draw, place);
      }
    }
    return saved;
  }

  /// A lower bound: each must at least meet the one whom it has met the least.
  int least_repeats_among(const std::vector<std::size_t>& waiting) {
    int sum = 0;
    for (const std::size_t one : waiting) {
      int least = kNoDrawYet;
      for (auto other = waiting.begin(); other != waiting.end() && least != 0; ++other, ++steps_) {
        if (*other != one) least = std::min(least, meetings_[one][*other]);
      }
      sum += least * static_cast<int>(teams_ - 1);
    }
    return (sum + 1) / 2;
  }

  void add_to_group(std::size_t entry, int repeats) {
    is_taken_[grouped_.emplace_back(entry)] = true;
    if (grouped_.size() % teams_ == 0) {
      begin_group(repeats);
    } else {
      for (const auto& [more, rival] : rivals_for_group()) {
        if (!may_improve(repeats + more)) break;
        add_to_group(rival, repeats + more);
      }
    }
    is_taken_[entry] = false;
    grouped_.pop_back();
  }

  /// Each with how often it has met those of the open group. The best come first.
  std::vector<std::pair<int, std::size_t>> rivals_for_group() {
    std::vector<std::pair<int, std::size_t>> rivals;
    for (std::size_t rival = 0; rival < size_; ++rival, ++steps_) {
      if (is_taken_[rival]) continue;
      int met = 0;
      for (std::size_t i = grouped_.size() / teams_ * teams_; i < grouped_.size(); ++i) {
        met += meetings_[grouped_[i]][rival];
      }
      rivals.emplace_back(met, rival);
    }
    std::ranges::sort(rivals);
    return rivals;
  }

  std::size_t size_;
  std::size_t teams_;
  std::vector<std::vector<int>> meetings_;
  std::vector<int> byes_had_;
  std::vector<std::size_t> bye_order_;

  std::vector<bool> is_taken_;
  std::vector<std::size_t> byes_;
  std::vector<std::size_t> grouped_;
  std::size_t steps_ = 0;
  int fewest_repeats_ = kNoDrawYet;
  Draw best_;
};

}  // namespace

int usual_swiss_rounds(std::size_t entries, std::size_t teams) {
  std::size_t least = 0;
  for (std::size_t reach = 1; reach < entries; reach *= teams) ++least;
  return static_cast<int>(std::clamp(entries / teams, least, least + 2));
}

Draw swiss_draw(const std::vector<std::size_t>& ranked, std::size_t teams,
                const std::vector<Draw>& earlier) {
  Draw draw = DrawSearch(ranked, teams, earlier).best();
  for (std::size_t& position : draw) position = ranked[position];
  return draw;
}

}  // namespace hamlet::course
