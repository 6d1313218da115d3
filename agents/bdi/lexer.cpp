#include "agents/bdi/lexer.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/utf8.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

// The longer ones come first.
constexpr std::array<std::string_view, 13> kLongSigns{"\\==", "=..", "|&|", "|||", "<-", "<:", ":-",
                                                      "::",   "<=",  ">=",  "==",  "**", "!!"};
constexpr std::string_view kShortSigns = "()[]{},.;:|&~@!?+-*/<>=^#";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_word(char c) { return is_lower(lower(c)) || is_digit(c) || c == '_'; }

char at(std::string_view text, std::size_t index) {
  return index < text.size() ? text[index] : '\0';
}

std::size_t number_length(std::string_view text) {
  std::size_t end = 0;
  const auto digits_after = [&](std::size_t skipped) {
    if (!is_digit(at(text, end + skipped))) return;
    for (end += skipped; is_digit(at(text, end));) ++end;
  };
  digits_after(0);
  if (at(text, end) == '.') digits_after(1);
  if (lower(at(text, end)) == 'e') {
    digits_after(at(text, end + 1) == '+' || at(text, end + 1) == '-' ? 2 : 1);
  }
  return end;
}

}  // namespace

std::string Token::unquoted() const {
  std::string plain;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != '\\') {
      plain += text[i];
      continue;
    }
    const std::size_t control = std::string_view("ntbrf").find(text[++i]);
    plain += control == std::string_view::npos ? text[i] : "\n\t\b\r\f"[control];
  }
  return plain;
}

Tokens::Tokens(std::string_view text, std::string path) : path_(std::move(path)) {
  Token place;
  for (std::string_view rest = without_bom(text); !rest.empty();) {
    Token token = place;
    token.text = rest.substr(0, length_of(rest, token));
    if (token.type != Token::Type::kEnd) tokens_.push_back(token);
    for (std::size_t i = 0; i < token.text.size(); ++i) {
      if (rest[i] == '\n' || (rest[i] == '\r' && at(rest, i + 1) != '\n')) {
        ++place.line;
        place.column = 1;
      } else if (!utf8::is_continuation(rest[i])) {
        ++place.column;
      }
    }
    rest.remove_prefix(token.text.size());
  }
  tokens_.push_back(place);
}

/// Blanks and comments keep the type kEnd.
std::size_t Tokens::length_of(std::string_view rest, Token& token) const {
  const char first = rest[0];
  std::size_t end = 1;
  if (is_space(first) || first == '\f') return end;
  if (rest.starts_with("\u00A0")) return 2;  // Text pasted from a page has such blanks.
  if (rest.starts_with("//")) return std::min(rest.find_first_of("\r\n"), rest.size());
  if (rest.starts_with("/*")) {
    end = rest.find("*/", 2);
    if (end == std::string_view::npos) fault(token, "expected */ to end this comment");
    return end + 2;
  }
  if (first == '"' || first == '\'') {
    token.type = first == '"' ? Token::Type::kString : Token::Type::kQuotedName;
    for (; at(rest, end) != first; end += rest[end] == '\\' ? 2 : 1) {
      if (end >= rest.size() || rest[end] == '\n' || rest[end] == '\r') {
        fault(token, fmt::format("expected a closing {} on this line", first));
      }
    }
    return end + 1;
  }
  if (is_digit(first) || (first == '.' && is_digit(at(rest, 1)))) {
    token.type = Token::Type::kNumber;
    return number_length(rest);
  }
  if (is_lower(first) || (first == '.' && is_lower(at(rest, 1)))) {
    token.type = Token::Type::kName;
    while (is_word(at(rest, end)) || (at(rest, end) == '.' && is_word(at(rest, end + 1)))) ++end;
    return end;
  }
  if (is_word(first)) {
    token.type = Token::Type::kVariable;
    while (is_word(at(rest, end))) ++end;
    return end;
  }
  token.type = Token::Type::kSign;
  for (const std::string_view sign : kLongSigns) {
    if (rest.starts_with(sign)) return sign.size();
  }
  if (kShortSigns.find(first) != std::string_view::npos) return end;
  while (utf8::is_continuation(at(rest, end))) ++end;
  fault(token, "expected a name, a number or a sign, not " + quote(rest.substr(0, end)));
}

const Token& Tokens::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() {
  const Token& token = peek();
  ++next_;
  return token;
}

bool Tokens::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  ++next_;
  return true;
}

void Tokens::expect(std::string_view spelling, std::string_view what) {
  if (!accept(spelling)) expected(what.empty() ? quote(spelling) : what);
}

void Tokens::expected(std::string_view what) const {
  fault(peek(), fmt::format("expected {}, not {}", what,
                            at_end() ? "the end of the text" : quote(peek().text)));
}

void Tokens::fault(const Token& at, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}:{}: {}", printable(path_), at.line, at.column, cause));
}

void Tokens::needs_java(const Token& at, std::string_view feature) const {
  fault(at, fmt::format("{} needs Java, and is not supported", feature));
}

}  // namespace hamlet::bdi
