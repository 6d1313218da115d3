#include "hamlet/proto/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "base/edit_distance.h"
#include "base/utf8.h"

namespace hamlet {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Two letters in the wrong order are one slip.
std::size_t typing_distance(std::string a, const std::string& b, std::size_t limit) {
  const std::size_t distance = edit_distance(a, b, limit);
  if (distance != 2 || a.size() != b.size()) return distance;
  const auto first = std::ranges::mismatch(a, b).in1;
  std::iter_swap(first, first + 1);
  return a == b ? 1 : 2;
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
  bool valid = true;
  utf8::for_each_character(text, [&](std::string_view, auto code) { valid = valid && code; });
  return valid;
}

std::string printable(std::string_view text) {
  std::string result;
  utf8::for_each_character(text, [&](std::string_view sequence, std::optional<char32_t> code) {
    if (code && !utf8::is_control(*code)) {
      result += sequence;
      return;
    }
    for (const char c : sequence) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  });
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kExcerptBytes = 60;
  std::size_t end = 0;
  while (end < text.size() && end < kExcerptBytes) {
    end += utf8::first_character(text.substr(end)).bytes.size();
  }
  return fmt::format("'{}{}'", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_in_word = [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z');
  };
  const std::string wanted = lower(word);
  const std::string padded = ' ' + lower(text) + ' ';
  for (std::size_t at = padded.find(wanted, 1); at != std::string::npos && !wanted.empty();
       at = padded.find(wanted, at + 1)) {
    if (!is_in_word(padded[at - 1]) && !is_in_word(padded[at + wanted.size()])) return true;
  }
  return false;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestWord = 64;
  if (word.size() > kLongestWord) return {};
  const std::string* best = nullptr;
  std::size_t least = std::max<std::size_t>(word.size() / 3, word.size() > 3 ? 2 : 1) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = typing_distance(lower(word), lower(candidate), least);
    if (distance >= least) continue;
    least = distance;
    best = &candidate;
  }
  return best == nullptr ? std::string() : fmt::format("; did you mean {}?", quote(*best));
}

}  // namespace hamlet
