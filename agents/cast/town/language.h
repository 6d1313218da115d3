#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace hamlet::cast {

/// Finds meanings in a line of ordinary words. It knows no language: the words, and the order in
/// which they come, are the world's data. docs/reference/cast.md has the syntax of a pattern.
class Language {
 public:
  static constexpr std::size_t kMostWords = 64;  ///< Of a line; the rest is not read.
  static constexpr std::size_t kMostSteps = 12;  ///< Of a pattern.
  static constexpr std::size_t kMostPatterns = 1024;

  struct Match {
    std::size_t meaning = 0;
    bool negated = false;
    std::string_view about;  ///< A name in the line, or empty for whoever is spoken to.
  };

  struct Reading {
    std::vector<Match> matches;
    std::string_view called;  ///< A name by which the line addresses someone.
  };

  Language();

  /// Both throw InputError. Add the words first.
  void add_words(const std::string& list, const std::vector<std::string>& phrases);
  void add_pattern(std::size_t meaning, std::string_view pattern);

  bool empty() const { return patterns_.empty(); }
  /// The reading points into the line.
  Reading read(std::string_view line, const std::function<bool(std::string_view)>& is_name) const;

 private:
  class Reader;

  struct Phrase {
    std::size_t list = 0;
    std::vector<std::wstring> words;
  };

  struct Step {
    std::size_t list = 0;
    bool after_gap = false;  ///< Any words may come before it, and not only fillers.
  };

  struct Pattern {
    std::size_t meaning = 0;
    bool at_start = false;
    bool at_end = false;
    std::vector<Step> steps;
  };

  void add_phrase(std::size_t list, std::string_view phrase);
  std::size_t list_for(std::string_view part);

  std::vector<std::string> lists_;  ///< Their names. A pattern's own words are lists with none.
  std::unordered_map<std::wstring, std::vector<Phrase>> by_first_word_;
  std::unordered_set<std::wstring> vocabulary_;
  std::vector<Pattern> patterns_;
};

/// The line without its letter case and punctuation, for comparing it with another.
std::wstring plain_words(std::string_view line);

}  // namespace hamlet::cast
