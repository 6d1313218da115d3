#pragma once

#include <string>
#include <vector>

namespace hamlet::lab {

/// With a leading `'` if a spreadsheet might run it as a formula.
std::string csv_guarded(std::string text);
std::string csv_quoted(const std::string& text);
/// With its line ending. Cells are guarded unless they are numbers, and quoted if they need it.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace hamlet::lab
