#include "lab/report/differences.h"

#include <algorithm>

namespace hamlet::report {
namespace {

constexpr std::int64_t kFewestRunsToCompare = 5;
constexpr double kFalseAlarms = 0.05;

struct Comparison {
  double chance = 1;
  Row cells;
};

}  // namespace

Table differences_table(const std::vector<ComparedFigure>& figures, std::size_t first,
                        const RunNaming& naming) {
  std::map<std::size_t, std::vector<Comparison>> by_setting;
  for (const ComparedFigure& figure : figures) {
    const auto base = figure.by_setting.find(first);
    if (base == figure.by_setting.end() || base->second.runs < kFewestRunsToCompare) continue;
    for (const auto& [setting, measured] : figure.by_setting) {
      if (setting == first || measured.runs < kFewestRunsToCompare) continue;
      const analysis::Estimate change = difference(measured.estimate, base->second.estimate);
      by_setting[setting].push_back({p_value(change, measured.runs + base->second.runs),
                                     Row{figure.topic, figure.name, figure.unit,
                                         base->second.estimate.value, measured.estimate.value} +
                                         row_of(change)});
    }
  }
  Table table{"differences",
              {"setting", "topic", "figure", "unit", "first", "value", "change", "change_low",
               "change_high"}};
  for (auto& [setting, comparisons] : by_setting) {
    std::ranges::stable_sort(comparisons, {}, &Comparison::chance);
    const Row label{naming.combination(setting).label};
    // Holm's steps.
    auto left = static_cast<double>(comparisons.size());
    for (const Comparison& comparison : comparisons) {
      if (comparison.chance > kFalseAlarms / left--) break;
      table.rows.push_back(label + comparison.cells);
    }
  }
  return table;
}

}  // namespace hamlet::report
