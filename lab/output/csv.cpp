#include "hamlet/lab/output/csv.h"

#include <absl/strings/str_replace.h>

#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

/// Whether a spreadsheet might run it. Apostrophes are looked past too, so that a reader can tell
/// one that guards from one that was typed.
bool looks_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of("' \n");
  return start != std::string_view::npos && text.find_first_of("=+-@\t\r") == start;
}

}  // namespace

std::string csv_guarded(std::string text) {
  if (looks_like_formula(text)) text.insert(0, 1, '\'');
  return text;
}

std::string csv_quoted(const std::string& text) {
  return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> written = cells;
  for (std::string& cell : written) {
    if (!parse_number(cell)) cell = csv_guarded(std::move(cell));
    if (cell.find_first_of(",;\"\r\n") != std::string::npos) cell = csv_quoted(cell);
  }
  return join(written, ",") + '\n';
}

}  // namespace hamlet::lab
