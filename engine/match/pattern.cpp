#include "engine/match/pattern.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::string_view kPatternExample = "\"action by=Anne to=Bruno text=SLAP\"";
constexpr double kLargestNumber = 1e12;

/// The length of the `key=` that the text starts with, blanks included, or 0.
std::size_t key_length(std::string_view text) {
  const auto* end =
      std::ranges::find_if(text, [](char c) { return lower(c) < 'a' || lower(c) > 'z'; });
  const auto letters = static_cast<std::size_t>(end - text.begin());
  const std::size_t sign = text.find_first_not_of(" \t", letters);
  return letters > 0 && sign != std::string_view::npos && text[sign] == '=' ? sign + 1 : 0;
}

/// Takes a value off the front: what is in quotes, or else all up to the next key.
std::string take_value(std::string_view& text) {
  text = trim(text);
  if (text.starts_with('"') || text.starts_with('\'')) {
    const std::size_t end = text.find(text[0], 1);
    if (end == std::string_view::npos) throw InputError("a quote is not closed in " + quote(text));
    std::string value(text.substr(1, end - 1));
    text = trim(text.substr(end + 1));
    return value;
  }
  std::size_t end = 0;
  while (end < text.size() &&
         !((end == 0 || is_space(text[end - 1])) && key_length(text.substr(end)) > 0)) {
    ++end;
  }
  std::string value(trim(text.substr(0, end)));
  text.remove_prefix(end);
  return value;
}

/// Of a time such as 200 or 3:20.
double seconds_in(const std::string& time) {
  double seconds = 0;
  for (const std::string_view part : split(time, ':')) {
    seconds = 60 * seconds + parse_number(part).value_or(HUGE_VAL);
  }
  if (std::abs(seconds) <= kLargestNumber) return seconds;
  throw InputError(fmt::format("from= needs a time such as 200 or 3:20, not {}; who did it is by=",
                               quote(time)));
}

std::map<std::string, std::string> values_by_key(std::string_view text) {
  const std::vector<std::string> keys{"kind", "by", "to", "text", "in", "from", "above", "below"};
  std::map<std::string, std::string> values;
  if (key_length(text) == 0) values["kind"] = take_value(text);
  while (!text.empty()) {
    const std::size_t length = key_length(text);
    if (length == 0) throw InputError("expected KEY=VALUE at " + quote(text));
    const std::string key = lower(trim(text.substr(0, length - 1)));
    if (!is_listed(keys, key)) {
      throw InputError(
          fmt::format("a pattern has no key {}; it has {}", quote(key), join(keys, ", ")));
    }
    text.remove_prefix(length);
    std::string value = take_value(text);
    if (value.empty()) throw InputError(fmt::format("{}= needs a value", key));
    if (!values.emplace(key, std::move(value)).second) {
      throw InputError(fmt::format("{0}= is given twice; write {0}=A|B for either", key));
    }
  }
  return values;
}

}  // namespace

MomentPattern Pattern::compiled() const {
  MomentPattern pattern{
      TextPattern::from_choices(kind), TextPattern::from_choices(by),
      TextPattern::from_choices(to),   TextPattern::from_choices(text),
      TextPattern::from_choices(in),   static_cast<Tick>(std::ceil(from * kTicksPerSecond))};
  if (farther > 0) pattern.least = farther;
  if (nearer > 0) pattern.most = nearer;
  if (above) pattern.least = std::nextafter(*above, HUGE_VAL);
  if (below) pattern.most = std::nextafter(*below, -HUGE_VAL);
  return pattern;
}

Pattern Pattern::following(const Moment& earlier) const {
  Pattern filled = *this;
  for (std::string* field : {&filled.by, &filled.to, &filled.text, &filled.in}) {
    absl::StrReplaceAll({{"$by", earlier.by}, {"$to", earlier.to}}, field);
  }
  return filled;
}

Pattern parse_pattern(std::string_view text) {
  if (text.size() > Pattern::kMostBytes) {
    throw InputError(fmt::format("a pattern has at most {} bytes", Pattern::kMostBytes));
  }
  std::map<std::string, std::string> values = values_by_key(trim(text));
  const auto number = [&](const std::string& key) -> std::optional<double> {
    if (!values.contains(key)) return {};
    const std::optional<double> value = parse_number(values[key]);
    if (value && std::abs(*value) <= kLargestNumber) return value;
    throw InputError(fmt::format("{}= needs a number, not {}", key, quote(values[key])));
  };
  Pattern pattern{.kind = values["kind"],
                  .by = values["by"],
                  .to = values["to"],
                  .text = values["text"],
                  .in = values["in"],
                  .from = values.contains("from") ? seconds_in(values["from"]) : 0,
                  .above = number("above"),
                  .below = number("below")};
  if (pattern.kind.empty() || std::ranges::any_of(pattern.kind, is_space)) {
    throw InputError(fmt::format("a pattern is one kind and then KEY=VALUE pairs, as in {}; got {}",
                                 kPatternExample, quote(text)));
  }
  if ((pattern.above || pattern.below) && !equals_any_case(pattern.kind, "feeling")) {
    throw InputError("above= and below= are for the kind 'feeling' alone");
  }
  if (pattern.above && pattern.below && *pattern.above >= *pattern.below) {
    throw InputError("below= must be more than above=");
  }
  return pattern;
}

}  // namespace hamlet
