#pragma once

#include <cstddef>
#include <vector>

namespace hamlet::course {

/// Who meets whom in one round: the entries of each group in turn, one for each team. Those who
/// are left over at the end have a bye.
using Draw = std::vector<std::size_t>;

/// Every group that the entries can form.
Draw round_robin_draw(std::size_t entries, std::size_t teams);
/// How many matches that gives. It may be far too many to list.
double round_robin_matches(std::size_t entries, std::size_t teams);

/// The matches of the rounds that have been drawn, numbered from 0. A group plays once for each
/// team, so that each of its entries plays each side.
class Schedule {
 public:
  explicit Schedule(std::size_t teams) : teams_(teams) {}

  void add_round(Draw draw);

  const std::vector<Draw>& rounds() const { return rounds_; }
  std::size_t matches() const { return ends_.empty() ? 0 : ends_.back(); }
  /// From 0.
  std::size_t round_of(std::size_t match) const;
  /// The entry of each team.
  std::vector<std::size_t> entries_of(std::size_t match) const;

 private:
  std::size_t teams_;
  std::vector<Draw> rounds_;
  std::vector<std::size_t> ends_;  ///< How many matches there are up to the end of each round.
};

}  // namespace hamlet::course
