#pragma once

#include <string>
#include <vector>

#include "hamlet/lessons/grader/standings.h"

/// A tournament's results, as people read them.
namespace hamlet::course {

/// Such as "0.42 to 0.75", or nothing.
std::string interval_text(const Estimate& estimate, int decimals);

/// standings.csv, matches.csv and standings.html.
void write_results(const fs::path& folder, const std::vector<Match>& matches, Ranking ranking);

}  // namespace hamlet::course
