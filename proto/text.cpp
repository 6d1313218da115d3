#include "hamlet/proto/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/unseen.h"

namespace hamlet {
namespace {

/// The length of the well-formed UTF-8 sequence that starts the text, or 0 (Unicode table 3-7).
std::size_t sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return 0;
  const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < low || byte(1) > high) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80) return 0;
  }
  return length;
}

char32_t code_point(std::string_view sequence) {
  const char32_t lead = static_cast<unsigned char>(sequence[0]);
  char32_t code = sequence.size() == 1 ? lead : lead & (0x7FU >> sequence.size());
  for (const char c : sequence.substr(1)) code = code << 6U | (static_cast<char32_t>(c) & 0x3FU);
  return code;
}

/// Beside C0 and C1: Unicode's own line breaks, and what reorders the text after it.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

bool is_among(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return code >= range.first && code <= range.second; });
}

/// Unicode's White_Space and Default_Ignorable_Code_Point beyond ASCII, and the blank of Braille.
bool is_hidden(char32_t code) {
  return is_among(code,
                  {{0x80, 0xA0},      {0xAD, 0xAD},     {0x34F, 0x34F},     {0x61C, 0x61C},
                   {0x115F, 0x1160},  {0x1680, 0x1680}, {0x17B4, 0x17B5},   {0x180B, 0x180F},
                   {0x2000, 0x200F},  {0x2028, 0x202F}, {0x205F, 0x206F},   {0x2800, 0x2800},
                   {0x3000, 0x3000},  {0x3164, 0x3164}, {0xFE00, 0xFE0F},   {0xFEFF, 0xFEFF},
                   {0xFFA0, 0xFFA0},  {0xFFF0, 0xFFF8}, {0x1BCA0, 0x1BCA3}, {0x1D173, 0x1D17A},
                   {0xE0000, 0xE0FFF}});
}

/// Joiners and variation selectors, without which Persian, Sinhala or Mongolian are misspelt.
bool shapes_a_letter(char32_t code) {
  return is_among(code, {{0x180B, 0x180F}, {0x200C, 0x200D}, {0xFE00, 0xFE0F}, {0xE0100, 0xE01EF}});
}

/// Hands over each character with its code, and each byte of broken UTF-8 with none.
template <class Take>
void for_each_character(std::string_view text, Take take) {
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    const std::string_view sequence = text.substr(0, std::max<std::size_t>(length, 1));
    take(sequence, length == 0 ? std::nullopt : std::optional(code_point(sequence)));
    text.remove_prefix(sequence.size());
  }
}

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 32);
  }
  return result;
}

bool is_listed(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names,
                             [&](const auto& other) { return equals_any_case(other, name); });
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  text = without_bom(text);
  while (!text.empty()) {
    const std::size_t end = text.find_first_of("\r\n");
    lines.push_back(text.substr(0, end));
    if (end == std::string_view::npos) break;
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return lines;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) result += separator;
    result += pieces[i];
  }
  return result;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::optional<double> parse_number(std::string_view text) {
  const auto value = parse_whole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool is_valid_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string printable(std::string_view text) {
  std::string result;
  for_each_character(text, [&](std::string_view sequence, std::optional<char32_t> code) {
    if (code && !is_control(*code)) {
      result += sequence;
      return;
    }
    for (const char c : sequence) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  });
  return result;
}

std::string printable_json(std::string json) {
  if (std::ranges::none_of(json, [](unsigned char c) { return c >= 0x7F; })) return json;
  std::string result;
  for_each_character(json, [&](std::string_view sequence, std::optional<char32_t> code) {
    if (code && *code >= 0x7F && is_control(*code)) {
      result += fmt::format("\\u{:04x}", static_cast<unsigned>(*code));
    } else {
      result += sequence;
    }
  });
  return result;
}

std::string without_hidden_characters(std::string_view name, char stand_in) {
  constexpr char32_t kFirstJoiningScript = 0x600;
  std::string result;
  bool may_be_shaped = false;
  for_each_character(name, [&](std::string_view sequence, std::optional<char32_t> code) {
    const bool hidden = code && is_hidden(*code);
    if (hidden && !(may_be_shaped && shapes_a_letter(*code))) {
      result += stand_in;
    } else {
      result += sequence;
    }
    may_be_shaped = !hidden && code >= kFirstJoiningScript;
  });
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kExcerptBytes = 60;
  std::size_t end = 0;
  while (end < text.size() && end < kExcerptBytes) {
    end += std::max<std::size_t>(sequence_length(text.substr(end)), 1);
  }
  return fmt::format("'{}{}'", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestWord = 64;
  if (word.size() > kLongestWord) return {};
  const std::string* best = nullptr;
  std::size_t least = std::max<std::size_t>(word.size() / 3, word.size() > 3 ? 2 : 1) + 1;
  for (const std::string& candidate : candidates) {
    if (const std::size_t distance = edit_distance(word, candidate); distance < least) {
      least = distance;
      best = &candidate;
    }
  }
  return best == nullptr ? std::string() : fmt::format("; did you mean {}?", quote(*best));
}

}  // namespace hamlet
