#pragma once

#include <string>

#include "teach/tournament/standings.h"

/// A tournament's results, as people read them.
namespace hamlet::course {

/// Such as "12 of 30 matches are not played yet", or nothing.
std::string unplayed_text(const Results& results);
/// Such as "ada 31 - 12 ben", with its fault.
std::string match_text(const Results& results, const Match& match);

/// For the terminal.
std::string standings_text(const Results& results);
std::string standings_csv(const Results& results);
std::string matches_csv(const Results& results);
std::string standings_page(const Results& results);

}  // namespace hamlet::course
