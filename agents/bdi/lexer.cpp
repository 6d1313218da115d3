#include "hamlet/agents/bdi/lexer.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "hamlet/agents/bdi/program.h"
#include "hamlet/proto/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

// The longer ones come first.
constexpr std::array<std::string_view, 13> kLongSigns{"\\==", "=..", "|&|", "|||", "<-", "<:", ":-",
                                                      "::",   "<=",  ">=",  "==",  "**", "!!"};
constexpr std::string_view kShortSigns = "()[]{},.;:|&~@!?+-*/<>=^#";

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kUnsupportedSigns{{
    {"::", "a namespace (::)"},
    {"|&|", "fork and join (|&|)"},
    {"|||", "fork and join (|||)"},
    {"<:", "a goal condition (<:)"},
    {"^", "a meta-event (^!)"},
    {"=..", "the operator =.."},
}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_word(char c) { return is_lower(lower(c)) || is_digit(c) || c == '_'; }
bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }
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

/// `a/../b.asl` is `b.asl`, so that a file is known again under either name.
std::string beside(const std::string& file, const std::string& name) {
  const std::string whole =
      name.starts_with('/') ? name : file.substr(0, file.rfind('/') + 1) + name;
  std::vector<std::string> kept;
  for (const std::string_view part : split(whole, '/')) {
    if (part == ".." && !kept.empty() && !kept.back().empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (part != ".") {
      kept.emplace_back(part);
    }
  }
  return join(kept, "/");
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
      } else if (!continues_character(rest[i])) {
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
  while (continues_character(at(rest, end))) ++end;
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
  for (const auto& [sign, feature] : kUnsupportedSigns) {
    if (peek().is(sign)) unsupported(peek(), feature);
  }
  fault(peek(), fmt::format("expected {}, not {}", what,
                            at_end() ? "the end of the text" : quote(peek().text)));
}

void Tokens::fault(const Token& at, std::string_view cause) const {
  throw InputError(fmt::format("{}:{}:{}: {}", printable(path_), at.line, at.column, cause));
}

void Tokens::unsupported(const Token& at, std::string_view feature) const {
  fault(at, fmt::format("{} is not supported", feature));
}

Program Program::read(const std::string& path, const Reader& reader, const std::string& folder) {
  Program program;
  std::vector<std::string> paths{beside("", path)};
  program.files_.push_back({folder + path, reader(path)});
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string text = program.files_[index].text;
    for (Tokens tokens(text, program.files_[index].path); !tokens.at_end(); tokens.take()) {
      const Token& name = tokens.peek(3);
      if (!tokens.peek().is("{") || !tokens.peek(1).is("include")) continue;
      if (name.type != Token::Type::kString) continue;
      const std::string included = beside(paths[index], name.unquoted());
      const auto known =
          static_cast<std::size_t>(std::ranges::find(paths, included) - paths.begin());
      program.files_[index].includes.emplace(name.text, known);
      if (known < paths.size()) continue;
      if (known == kMostFiles) tokens.fault(name, fmt::format("more than {} files", kMostFiles));
      paths.push_back(included);
      try {
        program.files_.push_back({folder + included, reader(included)});
      } catch (const InputError& error) {
        tokens.fault(name, error.what());
      }
    }
  }
  return program;
}

Program Program::from_file(const std::string& path) {
  return read(path, [](const std::string& file) { return read_text_file(file, kMostFileBytes); });
}

Program Program::from_text(std::string text, const std::string& path) {
  return read(path, [&](const std::string& file) {
    if (file != path) throw InputError("a program that is not in a file cannot include one");
    return std::move(text);
  });
}

}  // namespace hamlet::bdi
