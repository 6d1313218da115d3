#pragma once

#include <map>
#include <set>
#include <string>

#include "lab/run/run.h"

namespace hamlet::lab {

/// What the agents of one run reported, each as it last stood: `Anne.feeling.Bruno` for a level and
/// `Anne.weighed` for a note that is a number. Emotions, mood, personality and the flare are left
/// out.
struct Figures {
  static constexpr std::size_t kMost = 1000;

  std::map<std::string, double> values;
  /// Those that are running totals: notes that never fell, from 0 on.
  std::set<std::string> totals;
};

/// The agent who reported that figure. Empty if it is none of the run's.
std::string_view owner_of(std::string_view figure, const Summary& summary);

class ReportedFigures : public FrameSink {
 public:
  void take(const Frame& frame) override;
  const Figures& figures() const { return figures_; }

 private:
  void set(const std::string& name, double value, bool is_note);

  SeatNames seat_names_;
  Figures figures_;
};

/// Guesses the totals from their names, for a stored journal that does not list them.
std::set<std::string> totals_by_name(const std::map<std::string, double>& values,
                                     const Summary& summary);

/// The figures that are running totals in every run of a batch that reports them. An agent has no
/// reason to report a total that has not moved, so one that a run lacks is 0.
class RunningTotals {
 public:
  void add(const Figures& figures);
  /// Once all runs are added: gives a run the totals that its agents left out.
  void fill_in(Figures& figures, const Summary& summary) const;

 private:
  std::map<std::string, bool> is_total_;
};

}  // namespace hamlet::lab
