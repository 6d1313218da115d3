#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hamlet {

// Letter case is folded for ASCII alone, so that no result depends on the locale.
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
std::string lower(std::string_view text);
std::string upper(std::string_view text);

constexpr bool equals_any_case(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (lower(a[i]) != lower(b[i])) return false;
  }
  return true;
}

/// In any letter case.
bool is_listed(const std::vector<std::string>& names, std::string_view name);

/// In any letter case, or null.
template <class Named>
const Named* find_named(const std::vector<Named>& list, std::string_view name) {
  for (const Named& entry : list) {
    if (equals_any_case(entry.name, name)) return &entry;
  }
  return nullptr;
}

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Lines ended by LF, CR LF or CR, without their endings or a leading byte order mark.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// The whole text, blanks aside, as a number. NaN and infinities are refused.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

bool is_valid_utf8(std::string_view text);
/// Safe for a terminal or a log line: controls and broken UTF-8 become `\xNN`.
std::string printable(std::string_view text);
/// A short, printable excerpt in quotes, for error messages.
std::string quote(std::string_view text);
/// As a whole word, in any letter case.
bool has_word(std::string_view text, std::string_view word);
/// "; did you mean 'x'?" if a candidate is a likely spelling of `word`, else nothing.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace hamlet
