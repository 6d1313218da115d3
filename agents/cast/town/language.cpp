#include "agents/cast/town/language.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <locale>
#include <optional>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "base/utf8.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::cast {
namespace {

/// The lists that the reader itself uses, in the order of the constructor's names.
enum WordList : std::size_t {
  kYouWord,
  kNotWord,
  kNotAfterWord,
  kFillerWord,
  kBreakWord,
  kWhomWord
};

constexpr std::size_t kLongestGap = 6;
constexpr std::size_t kLongestStem = 24;

struct WrittenWord {
  std::wstring letters;      ///< In lower case, without apostrophes.
  std::string_view written;  ///< Up to the first apostrophe, so that "Ann's" gives the name.
  bool after_stop = false;   ///< It opens the line, or follows punctuation.
};

/// Not the user's locale, on which no story may depend.
const std::ctype<wchar_t>& unicode_letters() {
  static const std::locale kLocale = [] {
    try {
      return std::locale(std::locale::classic(), "C.UTF-8", std::locale::ctype);
    } catch (const std::runtime_error&) {
      return std::locale::classic();
    }
  }();
  return std::use_facet<std::ctype<wchar_t>>(kLocale);
}

/// Chinese and Japanese have no blanks, so each of their signs counts as a word.
bool is_word_by_itself(wchar_t sign) { return sign >= 0x3040 && sign < 0xA000; }

/// With `stems`, a star is part of its word.
std::vector<WrittenWord> split_words(std::string_view line, bool stems = false) {
  constexpr std::wstring_view kApostrophes = L"'`\u2019";
  constexpr std::wstring_view kStops =
      L".,;:!?()\u2026\u2014\u3001\u3002\uFF01\uFF0C\uFF1F\u060C\u061F";
  const std::ctype<wchar_t>& letters = unicode_letters();
  std::vector<WrittenWord> words;
  bool in_word = false;
  bool after_stop = true;
  utf8::for_each_character(line, [&](std::string_view bytes, std::optional<char32_t> code) {
    const auto sign = static_cast<wchar_t>(code.value_or(U' '));
    if (kApostrophes.find(sign) != std::wstring_view::npos) return;
    const bool is_letter = sign == L'_' || (stems && sign == L'*') ||
                           !letters.is(std::ctype_base::space | std::ctype_base::punct, sign);
    if (!is_letter) {
      in_word = false;
      after_stop = after_stop || kStops.find(sign) != std::wstring_view::npos;
      return;
    }
    if (!in_word || is_word_by_itself(sign)) {
      words.push_back({{}, bytes.substr(0, 0), std::exchange(after_stop, false)});
    }
    WrittenWord& word = words.back();
    word.letters += letters.tolower(sign);
    if (word.written.end() == bytes.begin()) word.written = {word.written.begin(), bytes.end()};
    in_word = !is_word_by_itself(sign);
  });
  return words;
}

/// Each run of three letters or more is cut to `length`, as "sooo" to "so".
std::wstring unstretched(std::wstring_view word, std::size_t length) {
  std::wstring shorter;
  while (!word.empty()) {
    const std::size_t run = std::min(word.find_first_not_of(word[0]), word.size());
    shorter.append(run < 3 ? run : length, word[0]);
    word.remove_prefix(run);
  }
  return shorter;
}

bool is_form_of(std::wstring_view listed, std::wstring_view word) {
  return listed.ends_with(L'*') ? word.starts_with(listed.substr(0, listed.size() - 1))
                                : word == listed;
}

/// A bit for each of `count` words, from `first` on.
std::uint64_t word_bits(std::size_t first, std::size_t count) {
  return (~std::uint64_t{0} >> (Language::kMostWords - count)) << first;
}

}  // namespace

/// One line while it is read.
class Language::Reader {
 public:
  Reader(const Language& language, std::string_view line,
         const std::function<bool(std::string_view)>& is_name)
      : language_(language), words_(split_words(line)) {
    words_.resize(std::min(words_.size(), kMostWords));
    for (WrittenWord& word : words_) respell(word.letters);
    spots_.resize(words_.size());
    for (std::size_t at = 0; at < words_.size(); ++at) look_up(at);
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (holds(covered_by(kYouWord), at) || !is_name(words_[at].written)) continue;
      names_ |= word_bits(at, 1);
      spots_[at].push_back({kWhomWord, 1});
    }
    loose_ = covered_by(kFillerWord) | covered_by(kNotWord) | covered_by(kNotAfterWord);
  }

  Reading read() {
    const std::uint64_t breaks = covered_by(kBreakWord);
    std::size_t from = 0;
    for (std::size_t at = 0; at <= words_.size(); ++at) {
      if (at < words_.size() && !words_[at].after_stop && !holds(breaks, at)) continue;
      // "And" joins what may be half a thought, but not at the start of a sentence.
      const bool opens = from < at && (words_[from].after_stop ||
                                       (words_[from - 1].after_stop && holds(breaks, from - 1)));
      read_clause(from, at, opens);
      from = at < words_.size() && holds(breaks, at) ? at + 1 : at;
    }
    if (!words_.empty()) {
      note_if_called(words_.size() - 1);
      note_if_called(0);
    }
    return std::move(reading_);
  }

 private:
  /// A listed phrase that starts at some word.
  struct Spot {
    std::size_t list = 0;
    std::size_t length = 0;
  };

  /// A pattern, or its first steps, laid over the words.
  struct Fit {
    std::uint64_t used = 0;
    std::size_t end = 0;
    std::optional<std::size_t> name;
    std::size_t meaning = 0;

    int size() const { return std::popcount(used); }
  };

  static bool holds(std::uint64_t bits, std::size_t at) { return (bits & word_bits(at, 1)) != 0; }

  void respell(std::wstring& word) const {
    for (const std::wstring& form : {word, unstretched(word, 2), unstretched(word, 1)}) {
      if (!language_.vocabulary_.contains(form)) continue;
      word = form;
      return;
    }
  }

  void look_up(std::size_t at) {
    const std::wstring& word = words_[at].letters;
    spot_phrases(word, at);
    for (std::size_t length = 1; length <= std::min(word.size(), kLongestStem); ++length) {
      spot_phrases(word.substr(0, length) + L'*', at);
    }
  }

  void spot_phrases(const std::wstring& first_word, std::size_t at) {
    const auto found = language_.by_first_word_.find(first_word);
    if (found == language_.by_first_word_.end()) return;
    for (const Phrase& phrase : found->second) {
      std::size_t length = 1;
      while (length < phrase.words.size() && at + length < words_.size() &&
             is_form_of(phrase.words[length], words_[at + length].letters)) {
        ++length;
      }
      if (length < phrase.words.size()) continue;
      spots_[at].push_back({phrase.list, length});
      if (phrase.list == kYouWord) spots_[at].push_back({kWhomWord, length});
    }
  }

  std::uint64_t covered_by(std::size_t list) const {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < spots_.size(); ++at) {
      for (const Spot& spot : spots_[at]) {
        if (spot.list == list) bits |= word_bits(at, spot.length);
      }
    }
    return bits;
  }

  /// Whether nothing that counts stands between a match and the edge of its clause.
  bool is_idle(std::size_t from, std::size_t to) const {
    return from >= to || (word_bits(from, to - from) & ~(loose_ | names_)) == 0;
  }

  /// Takes the step from word `at`. Of the fits that end at one word, only the largest is kept, so
  /// that no line makes the search long.
  void extend(const Fit& fit, const Step& step, std::size_t at, std::size_t to,
              std::vector<Fit>& longer) const {
    for (const Spot& spot : spots_[at]) {
      if (spot.list != step.list || at + spot.length > to) continue;
      Fit next{fit.used | word_bits(at, spot.length), at + spot.length, fit.name, fit.meaning};
      if (step.list == kWhomWord && holds(names_, at)) next.name = at;
      const auto rival = std::ranges::find(longer, next.end, &Fit::end);
      if (rival == longer.end()) {
        longer.push_back(next);
      } else if (next.size() >= rival->size()) {
        *rival = next;
      }
    }
  }

  std::vector<Fit> fits_of(const Pattern& pattern, std::size_t from, std::size_t to) const {
    std::vector<Fit> fits;
    for (std::size_t at = from; at < to && (!pattern.at_start || is_idle(from, at)); ++at) {
      extend({.meaning = pattern.meaning}, pattern.steps[0], at, to, fits);
    }
    for (std::size_t i = 1; i < pattern.steps.size(); ++i) {
      for (const Fit& fit : std::exchange(fits, {})) {
        for (std::size_t at = fit.end; at < to && at <= fit.end + kLongestGap; ++at) {
          extend(fit, pattern.steps[i], at, to, fits);
          if (!pattern.steps[i].after_gap && !holds(loose_, at)) break;
        }
      }
    }
    if (pattern.at_end) std::erase_if(fits, [&](const Fit& fit) { return !is_idle(fit.end, to); });
    return fits;
  }

  /// The largest fits win their words. A negation that none of them has used turns them round.
  void read_clause(std::size_t from, std::size_t to, bool opens) {
    if (from >= to) return;
    std::vector<Fit> fits;
    for (const Pattern& pattern : language_.patterns_) {
      if (pattern.at_start && !opens) continue;
      for (const Fit& fit : fits_of(pattern, from, to)) fits.push_back(fit);
    }
    std::ranges::stable_sort(fits, std::greater(), &Fit::size);
    std::vector<Fit> winners;
    for (const Fit& fit : fits) {
      if ((fit.used & used_) != 0) continue;
      used_ |= fit.used;
      winners.push_back(fit);
    }
    const std::uint64_t unused = word_bits(from, to - from) & ~used_;
    for (const Fit& fit : winners) {
      const std::uint64_t negations =
          unused & ((covered_by(kNotWord) & word_bits(0, fit.end)) | covered_by(kNotAfterWord));
      reading_.matches.push_back({fit.meaning, std::popcount(negations) % 2 == 1,
                                  fit.name ? words_[*fit.name].written : std::string_view()});
    }
  }

  /// A name at either end of the line calls its bearer if a comma sets it off, or if the rest
  /// speaks of "you".
  void note_if_called(std::size_t at) {
    if (!holds(names_ & ~used_, at)) return;
    const bool set_off =
        at == 0 ? words_.size() == 1 || words_[1].after_stop : words_[at].after_stop;
    if (set_off ||
        (at == 0 ? covered_by(kYouWord) != 0 : holds(used_ & covered_by(kYouWord), at - 1))) {
      reading_.called = words_[at].written;
    }
  }

  const Language& language_;
  std::vector<WrittenWord> words_;
  std::vector<std::vector<Spot>> spots_;  ///< By word.
  // A bit for each word.
  std::uint64_t names_ = 0;
  std::uint64_t loose_ = 0;  ///< Those that may stand between two steps.
  std::uint64_t used_ = 0;
  Reading reading_;
};

Language::Language() : lists_{"you", "not", "not_after", "filler", "break", "whom"} {}

void Language::add_phrase(std::size_t list, std::string_view phrase) {
  Phrase entry{.list = list};
  for (WrittenWord& word : split_words(phrase, true)) {
    vocabulary_.insert(word.letters);
    entry.words.push_back(std::move(word.letters));
  }
  if (entry.words.empty()) throw InputError(quote(phrase) + " has no word in it");
  std::vector<Phrase>& alike = by_first_word_[entry.words[0]];
  const auto is_same = [&](const Phrase& other) {
    return other.list == list && other.words == entry.words;
  };
  if (std::ranges::none_of(alike, is_same)) alike.push_back(std::move(entry));
}

void Language::add_words(const std::string& list, const std::vector<std::string>& phrases) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(lists_, lower(list)) - lists_.begin());
  if (index == kWhomWord)
    throw InputError("`whom` is any name and any word of `you`, and is no list");
  if (index == lists_.size()) lists_.push_back(lower(list));
  for (const std::string& phrase : phrases) add_phrase(index, phrase);
}

std::size_t Language::list_for(std::string_view part) {
  if (part.starts_with('{') && part.ends_with('}')) {
    const std::string name = lower(part.substr(1, part.size() - 2));
    const auto found = std::ranges::find(lists_, name);
    if (found != lists_.end()) return static_cast<std::size_t>(found - lists_.begin());
    throw InputError("[words] has no list " + quote(name) + did_you_mean(name, lists_));
  }
  if (part.find_first_of("{}^$") != std::string_view::npos) {
    throw InputError(quote(part) + " is neither words nor one {list}; ^ comes first, and $ last");
  }
  lists_.emplace_back();
  for (const std::string_view word : split(part, '|')) add_phrase(lists_.size() - 1, word);
  return lists_.size() - 1;
}

void Language::add_pattern(std::size_t meaning, std::string_view pattern) {
  if (patterns_.size() == kMostPatterns) {
    throw InputError(fmt::format("the limit is {} patterns in a world", kMostPatterns));
  }
  pattern = trim(pattern);
  Pattern parsed{meaning, pattern.starts_with('^'), pattern.ends_with('$')};
  if (parsed.at_start) pattern.remove_prefix(1);
  if (parsed.at_end) pattern.remove_suffix(1);
  bool after_gap = false;
  for (const std::string_view part : split(pattern, ' ')) {
    if (part == "...") {
      after_gap = true;
    } else if (!part.empty()) {
      parsed.steps.push_back({list_for(part), std::exchange(after_gap, false)});
    }
  }
  if (parsed.steps.empty() || parsed.steps.size() > kMostSteps) {
    throw InputError(fmt::format("a pattern has from 1 to {} words or lists", kMostSteps));
  }
  patterns_.push_back(std::move(parsed));
}

Language::Reading Language::read(std::string_view line,
                                 const std::function<bool(std::string_view)>& is_name) const {
  return Reader(*this, line, is_name).read();
}

std::wstring plain_words(std::string_view line) {
  std::wstring plain;
  for (const WrittenWord& word : split_words(line)) plain += word.letters + L' ';
  return plain;
}

}  // namespace hamlet::cast
