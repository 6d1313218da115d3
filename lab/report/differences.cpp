#include "lab/report/differences.h"

#include <algorithm>

namespace hamlet::report {
namespace {

constexpr std::int64_t kFewestRunsToCompare = 5;
constexpr double kFalseAlarms = 0.05;

struct Contrast {
  double chance = 1;
  Row cells;
};

}  // namespace

Table differences_table(const std::vector<Figure>& figures, std::size_t first,
                        const Catalogue& catalogue) {
  std::map<std::size_t, std::vector<Contrast>> by_setting;
  for (const Figure& figure : figures) {
    const auto base = figure.by_setting.find(first);
    if (base == figure.by_setting.end() || base->second.runs < kFewestRunsToCompare) continue;
    for (const auto& [setting, reading] : figure.by_setting) {
      if (setting == first || reading.runs < kFewestRunsToCompare) continue;
      const analysis::Estimate change = difference(reading.estimate, base->second.estimate);
      by_setting[setting].push_back({p_value(change, reading.runs + base->second.runs),
                                     Row{figure.topic, figure.name, figure.unit,
                                         base->second.estimate.value, reading.estimate.value} +
                                         row_of(change)});
    }
  }
  Table table{"differences",
              {"setting", "topic", "figure", "unit", "first", "value", "change", "change_low",
               "change_high"}};
  for (auto& [setting, contrasts] : by_setting) {
    std::ranges::stable_sort(contrasts, {}, &Contrast::chance);
    const Row label{catalogue.combination(setting).label};
    // Holm's steps.
    auto left = static_cast<double>(contrasts.size());
    for (const Contrast& contrast : contrasts) {
      if (contrast.chance > kFalseAlarms / left--) break;
      table.rows.push_back(label + contrast.cells);
    }
  }
  return table;
}

}  // namespace hamlet::report
