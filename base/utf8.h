#pragma once

#include <optional>
#include <string_view>

namespace hamlet::utf8 {

struct Character {
  std::string_view bytes;
  std::optional<char32_t> code;  ///< Nothing for a byte of broken UTF-8.
};

/// The text must not be empty.
Character first_character(std::string_view text);

/// Whether the byte is part of a character, and not its first.
inline bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// Beside C0 and C1: Unicode's own line breaks, and what reorders the text after it.
inline bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Hands over each character with its code, and each byte of broken UTF-8 with none.
template <class Take>
void for_each_character(std::string_view text, Take take) {
  while (!text.empty()) {
    const auto [bytes, code] = first_character(text);
    take(bytes, code);
    text.remove_prefix(bytes.size());
  }
}

}  // namespace hamlet::utf8
