#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hamlet/tests/cast/story.h"

// The measures of Bída (2009, chapter 7), for the town's three people. docs/town.md defines them.
namespace hamlet::cast {

inline constexpr LossRates kPapersLoss{{0.12, 0.10, 0.23}};

/// What is true of a story, by name, each with the first evidence for it.
using Findings = std::map<std::string, std::string>;

Findings examine(const Story& story);

/// The findings of many runs.
struct Survey {
  Survey(const Loaded& town, std::uint64_t first_seed, int count, const LossRates& loss);

  double percent(const std::string& finding) const;

  int runs = 0;
  /// By finding: the seed and the evidence of each run that has it.
  std::map<std::string, std::vector<std::string>> cases;
};

}  // namespace hamlet::cast
