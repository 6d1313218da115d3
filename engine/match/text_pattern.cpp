#include "engine/match/text_pattern.h"

#include <algorithm>

#include <fnmatch.h>

#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

std::string glob_escaped(std::string_view text) {
  std::string glob;
  for (const char c : text) {
    if (std::string_view("*?[\\!").find(c) != std::string_view::npos) glob += '\\';
    glob += c;
  }
  return glob;
}

/// In lower case whatever the locale, and with no NUL, behind which an agent could hide its words.
std::string glob_folded(std::string_view text) {
  std::string folded = lower(text);
  std::ranges::replace(folded, '\0', '\1');
  return folded;
}

}  // namespace

TextPattern TextPattern::exactly(std::string_view text) { return {{glob_escaped(text)}}; }

TextPattern TextPattern::containing(std::string_view text) {
  return {{'*' + glob_escaped(text) + '*'}};
}

TextPattern TextPattern::from_choices(std::string_view choices) {
  if (choices.empty()) return anything();
  TextPattern pattern;
  for (std::string_view choice : split(choices, '|')) {
    const bool open_end = choice.ends_with('*');
    if (open_end) choice.remove_suffix(1);
    const bool open_start = choice.starts_with('*');
    if (open_start) choice.remove_prefix(1);
    pattern.alternatives.push_back((open_start ? "*" : "") + glob_escaped(choice) +
                                   (open_end ? "*" : ""));
  }
  return pattern;
}

bool TextPattern::matches(std::string_view text,
                          const std::function<std::string(std::string_view)>& fill) const {
  if (alternatives.size() == 1 && alternatives[0] == "*") return true;
  const std::string folded = glob_folded(text);
  bool wanted = false;
  bool only_refusals = true;
  for (std::string_view alternative : alternatives) {
    const bool refusal = alternative.starts_with('!');
    if (refusal) alternative.remove_prefix(1);
    const std::string glob = fill ? glob_folded(fill(alternative)) : glob_folded(alternative);
    const bool fits = ::fnmatch(glob.c_str(), folded.c_str(), 0) == 0;
    if (refusal && fits) return false;
    wanted = wanted || fits;
    only_refusals = only_refusals && refusal;
  }
  return wanted || (only_refusals && !alternatives.empty());
}

}  // namespace hamlet
