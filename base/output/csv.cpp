#include "base/output/csv.h"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// Whether a spreadsheet might run it. Leading apostrophes are skipped too, so that a reader can
/// tell one that we added from one that was typed.
bool looks_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of("' \n");
  return start != std::string_view::npos && text.find_first_of("=+-@\t\r") == start;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether it is a number as Hamlet writes them, which a spreadsheet holds to 15 digits.
bool is_plain_number(std::string_view cell) {
  constexpr std::size_t kMostWholeDigits = 15;
  if (!parse_number(cell)) return false;
  const bool is_negative = cell.starts_with('-');
  if (is_negative) cell.remove_prefix(1);
  const auto digits =
      static_cast<std::size_t>(std::ranges::find_if_not(cell, is_digit) - cell.begin());
  const std::size_t exponent = cell.find_first_of("eE");
  return digits > 0 && (is_negative || digits <= kMostWholeDigits) &&
         (digits == 1 || cell[0] != '0') &&
         (exponent == std::string_view::npos || !is_digit(cell[exponent + 1]));
}

bool is_plain_word(std::string_view cell) {
  return cell.empty() ||
         (!is_digit(cell[0]) && cell[0] != '.' && cell[0] != ' ' && !looks_like_formula(cell) &&
          cell.find_first_of(",;\"\r\n") == std::string_view::npos);
}

}  // namespace

std::string csv_text(std::string text) {
  if (looks_like_formula(text)) text.insert(0, 1, '\'');
  return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> written = cells;
  for (std::string& cell : written) {
    if (!is_plain_number(cell) && !is_plain_word(cell)) cell = csv_text(std::move(cell));
  }
  return join(written, ",") + '\n';
}

}  // namespace hamlet
