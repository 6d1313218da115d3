#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hamlet {

/// Ways to say one thing, the plainest first. There is at least one.
using Ways = std::vector<std::string>;
/// By names in lower case.
using PhraseBook = std::map<std::string, Ways, std::less<>>;

/// In any letter case, or null.
const Ways* find_ways(const PhraseBook& book, std::string_view name);

/// Something to say, with its blanks still apart from its words, so that it can be joined to
/// another and put in any of its ways.
struct Phrase {
  const Ways* ways = nullptr;
  /// The sentence if there are no ways. A way with no blanks takes the place of its `{words}`.
  std::string usual = "{words}";
  std::vector<std::string> who;
  std::vector<std::string> whom;  ///< Also fills `{cause}`.
  std::map<std::string, std::string, std::less<>> blanks;

  /// `{gets|get}` gives the first word for one `who`, and the second for more.
  std::string put_as(const std::string& way) const;
  std::string plain() const { return put_as(ways != nullptr ? ways->front() : ""); }

  /// Whether any of its ways has that blank.
  bool uses(std::string_view blank) const;
  /// Whether it has a value for `{who}` and each other blank of its ways.
  bool is_complete() const;
  /// Whether all of its ways have a plural.
  bool takes_several() const;
  /// Whether the two say the same, but perhaps of other people.
  bool is_like(const Phrase& other) const;
};

}  // namespace hamlet
