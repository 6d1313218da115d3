#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lab/analysis/survey.h"
#include "lab/report/table.h"

namespace hamlet::report {

/// How the tables refer to a run or a setting.
/// Its functions own what they use, since some rows are made only as they are written.
struct RunNaming {
  std::vector<std::string> varied;
  std::function<Combination(std::size_t setting)> combination;
  std::function<std::size_t(std::size_t run)> setting_of;
  std::function<std::uint64_t(std::size_t run)> seed_of;
  /// The command that shows the run from that tick on, with that character selected, if any.
  std::function<std::string(std::size_t run, Tick tick, const std::string& who)> replay;
};

/// Both ends belong to it.
struct TickRange {
  Tick first = 0;
  Tick last = 0;

  bool operator==(const TickRange&) const = default;
};

/// As much of a run, from that tick on, as a page can show moment by moment.
TickRange range_for_page(const analysis::RunHistory& history, Tick first);

inline Row row_of(const analysis::Estimate& estimate) {
  return {estimate.value, estimate.low, estimate.high};
}

/// docs/reference/reports.md lists them. Some may be empty.
std::vector<Table> survey_tables(const analysis::Survey& survey, const RunNaming& naming);
std::vector<Table> story_tables(std::shared_ptr<const analysis::Spec> spec,
                                std::shared_ptr<const analysis::Story> story, TickRange on_page);
std::vector<Table> society_tables(const analysis::Survey& survey, const RunNaming& naming);
std::vector<Table> map_tables(const analysis::Survey& survey, const RunNaming& naming);

}  // namespace hamlet::report
