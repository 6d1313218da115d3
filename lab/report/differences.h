#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "lab/report/tables.h"

namespace hamlet::report {

/// One thing that is measured under every setting.
struct ComparedFigure {
  struct Measurement {
    analysis::Estimate estimate;
    std::int64_t runs = 0;
  };

  std::string topic;
  std::string name;
  std::string unit;  ///< Empty if the figures of its topic share none.
  std::map<std::size_t, Measurement> by_setting;
};

/// For each later setting, the figures in which it differs from the `first` by more than chance
/// explains, given how many are compared. The clearest come first.
Table differences_table(const std::vector<ComparedFigure>& figures, std::size_t first,
                        const RunNaming& naming);

}  // namespace hamlet::report
