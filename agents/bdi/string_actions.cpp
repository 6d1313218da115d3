#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "agents/bdi/regex.h"
#include "agents/bdi/standard_library.h"
#include "base/utf8.h"
#include "hamlet/agents/bdi/program.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

bool starts_character(char byte) { return !utf8::is_continuation(byte); }

std::ptrdiff_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, starts_character);
}

/// The text of one argument between the places in the third and the fourth, as the other's value.
bool cut_out(Call& call, std::size_t source) {
  const std::vector<Term> characters = characters_of(to_text(call[source]));
  const auto size = static_cast<int>(characters.size());
  const int from = call.integer(2);
  const int to = call.size() == 4 && call[3].is_number() ? call.integer(3) : size;
  if (from < 0 || from > size) call.expected(2, "a place in the string, from 0");
  if (to < from || to > size) call.expected(3, "a later place in the string");
  std::string part;
  for (int i = from; i < to; ++i) part += characters[static_cast<std::size_t>(i)].text();
  return call.unify(1 - source, Term::string(part));
}

bool substring(Call& call) {
  if (call.size() > 2 && call[2].is_number()) {
    if (call[0].is_variable()) return cut_out(call, 1);
    if (call[1].is_variable()) return cut_out(call, 0);
  }
  const Term given_part = call[0];
  const Term given_whole = call[1];
  const std::string part = to_text(given_part);
  const std::string whole = to_text(given_whole);
  if (call.size() == 2) return whole.find(part) != std::string::npos;
  const std::ptrdiff_t length = characters_in(part);
  std::vector<Term> places;
  std::ptrdiff_t place = 0;
  for (std::size_t counted = 0, at = 0; (at = whole.find(part, at)) < whole.size(); ++at) {
    if (!starts_character(whole[at])) continue;
    place += characters_in(std::string_view(whole).substr(counted, at - counted));
    counted = at;
    places.push_back(call.answer(
        {given_part, given_whole, Term::number(place), Term::number(place + length - 1)}));
  }
  return call.each(Call::kWholeCall, Term::list(places));
}

bool term_to_string(Call& call) {
  const Term term = call[0];
  if (!term.is_variable()) return call.unify(1, Term::string(to_string(term)));
  if (call[1].is_variable()) call.expected(1, "a string");
  const std::string text = to_text(call[1]);
  try {
    return call.unify(0, parse_term(text));
  } catch (const InputError&) {
    return call.unify(0, Term::atom(text));
  }
}

/// One `%` of a format.
struct Conversion {
  bool left = false;
  bool zeros = false;
  bool plus = false;
  std::size_t width = 0;
  std::optional<std::size_t> precision;
  char letter = '\0';

  /// Takes it from the start of the text, after the `%`.
  explicit Conversion(std::string_view& text) {
    const auto accept = [&text](char c) {
      const bool is_next = text.starts_with(c);
      if (is_next) text.remove_prefix(1);
      return is_next;
    };
    const auto number = [&text] {
      constexpr std::size_t kWidest = 1000;
      std::size_t value = 0;
      for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1)) {
        value = value * 10 + static_cast<std::size_t>(text[0] - '0');
        if (value > kWidest) throw Failure(fmt::format("a format's width is at most {}", kWidest));
      }
      return value;
    };
    const std::string_view flags = text.substr(0, text.find_first_not_of("-0+"));
    text.remove_prefix(flags.size());
    left = flags.find('-') != std::string_view::npos;
    zeros = flags.find('0') != std::string_view::npos;
    plus = flags.find('+') != std::string_view::npos;
    width = number();
    if (accept('.')) precision = number();
    if (!text.empty()) letter = text[0];
    accept(letter);
  }

  std::string of_number(double value) const {
    const std::size_t digits = letter == 'd' ? 0 : precision.value_or(6);
    if (!std::isfinite(value)) return to_string(Term::number(value));
    // Java rounds halves away from zero.
    if (value != 0 && std::abs(value) < std::pow(10.0, 14.0 - static_cast<double>(digits))) {
      value = std::nextafter(value, 2 * value);
    }
    std::string text = letter == 'e' ? fmt::format("{:.{}e}", value, digits)
                                     : fmt::format("{:.{}f}", value, digits);
    if (plus && text[0] != '-') text.insert(0, "+");
    if (zeros && text.size() < width) text.insert(text[0] < '0' ? 1 : 0, width - text.size(), '0');
    return text;
  }

  std::string of(const Call& call, std::size_t index) const {
    std::string text;
    if (letter == 's') {
      const Term given = call[index];
      text = to_text(given);
      if (given.is_number() && parse_integer(text)) text += ".0";
    } else if (letter == 'd' || letter == 'f' || letter == 'e') {
      text = of_number(call.number(index));
    } else {
      throw Failure("a format may hold %s, %d, %f, %e, %n and %%");
    }
    const auto length = static_cast<std::size_t>(characters_in(text));
    if (length < width) text.insert(left ? text.size() : 0, width - length, ' ');
    return text;
  }
};

}  // namespace

std::vector<Term> characters_of(std::string_view text) {
  std::vector<Term> characters;
  while (!text.empty()) {
    std::size_t end = 1;
    while (end < text.size() && !starts_character(text[end])) ++end;
    characters.push_back(Term::string(text.substr(0, end)));
    text.remove_prefix(end);
  }
  return characters;
}

std::string formatted(const Call& call) {
  const std::string format = call.text(0);
  std::string_view rest = format;
  std::string result;
  for (std::size_t used = 0, mark = 0; (mark = rest.find('%')) != std::string_view::npos;) {
    result += rest.substr(0, mark);
    rest.remove_prefix(mark + 1);
    const Conversion conversion(rest);
    if (conversion.letter == '%' || conversion.letter == 'n') {
      result += conversion.letter == 'n' ? '\n' : '%';
    } else if (++used < call.size()) {
      result += conversion.of(call, used);
    } else {
      throw Failure("the format asks for more arguments than it has");
    }
  }
  return result += rest;
}

void define_string_actions(Registry<Action>& actions) {
  actions.define(".substring", {2, 4}, substring);
  actions.define(".term2string", 2, term_to_string);
  actions.define(".lower_case", 2,
                 [](Call& call) { return call.unify(1, Term::string(lower(to_text(call[0])))); });
  actions.define(".upper_case", 2,
                 [](Call& call) { return call.unify(1, Term::string(upper(to_text(call[0])))); });
  actions.define(".replace", 4, [](Call& call) {
    return call.unify(
        3, Term::string(Regex(call.text(1)).replace_all(to_text(call[0]), call.text(2))));
  });
}

}  // namespace hamlet::bdi
