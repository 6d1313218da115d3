#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lab/analysis/survey.h"
#include "lab/report/table.h"

namespace hamlet::report {

/// What the tables call runs and settings.
struct Catalogue {
  std::vector<std::string> varied;
  std::function<Combination(std::size_t setting)> combination;
  std::function<std::size_t(std::size_t run)> setting_of;
  std::function<std::uint64_t(std::size_t run)> seed_of;
  /// The command that shows the run from that tick on.
  std::function<std::string(std::size_t run, Tick tick)> replay;
};

inline Row row_of(const analysis::Estimate& estimate) {
  return {estimate.value, estimate.low, estimate.high};
}

/// docs/reference/reports.md lists them. Some may be empty.
std::vector<Table> survey_tables(const analysis::Survey& survey, const Catalogue& catalogue);
std::vector<Table> story_tables(const analysis::Spec& spec, const analysis::Story& story);
std::vector<Table> society_tables(const analysis::Survey& survey, const Catalogue& catalogue);
std::vector<Table> chart_tables(const analysis::Survey& survey, const Catalogue& catalogue);

}  // namespace hamlet::report
