#include "teach/tournament/schedule.h"

#include <algorithm>
#include <utility>

namespace hamlet::course {

Draw round_robin_draw(std::size_t entries, std::size_t teams) {
  std::vector<bool> chosen(entries);
  std::fill_n(chosen.begin(), teams, true);
  Draw draw;
  for (bool more = true; more; more = std::prev_permutation(chosen.begin(), chosen.end())) {
    for (std::size_t entry = 0; entry < entries; ++entry) {
      if (chosen[entry]) draw.push_back(entry);
    }
  }
  return draw;
}

double round_robin_matches(std::size_t entries, std::size_t teams) {
  double groups = 1;
  for (std::size_t i = 0; i < teams; ++i) {
    groups = groups * static_cast<double>(entries - i) / static_cast<double>(i + 1);
  }
  return groups * static_cast<double>(teams);
}

void Schedule::add_round(Draw draw) {
  ends_.push_back(matches() + draw.size() - (draw.size() % teams_));
  rounds_.push_back(std::move(draw));
}

std::size_t Schedule::round_of(std::size_t match) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(ends_, match) - ends_.begin());
}

std::vector<std::size_t> Schedule::entries_of(std::size_t match) const {
  const std::size_t round = round_of(match);
  const std::size_t within = match - (round == 0 ? 0 : ends_[round - 1]);
  const std::size_t turn = within % teams_;
  std::vector<std::size_t> entries;
  for (std::size_t team = 0; team < teams_; ++team) {
    // Every other round turns the other way, or an entry would always have the same neighbours.
    const std::size_t shift = round % 2 == 0 ? team : teams_ - team;
    entries.push_back(rounds_[round][within - turn + ((turn + shift) % teams_)]);
  }
  return entries;
}

}  // namespace hamlet::course
