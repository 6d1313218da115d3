#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hamlet {

/// Starts a file that is meant for a spreadsheet, which needs it to recognise UTF-8.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// A cell of text: in quotes, and with a leading `'` if a spreadsheet might run it as a formula.
std::string csv_text(std::string text);
/// With its line ending. Words and numbers stand bare. Any other cell is text, also one that only
/// looks like a number, such as `00123` or the hash `88774327924e1813`.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace hamlet
