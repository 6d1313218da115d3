#include "lab/questions/spelling.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <map>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "engine/questions/moment_reader.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/resimulator.h"

namespace hamlet::lab {
namespace {

/// The kinds whose text is a name from a table, not a free line.
const std::vector<std::string>& kinds_with_subjects() {
  static const std::vector<std::string> kKinds{
      "action",  "proposal", "accepted", "rejected", "command",   "enter",
      "arrived", "act",      "state",    "emotion",  "appraisal", "pick_up",
      "drop",    "give",     "appear",   "vanish",   "cue"};
  return kKinds;
}

std::vector<std::string> plain_choices(std::string_view choices) {
  std::vector<std::string> words;
  for (const std::string_view word : split(choices, '|')) {
    if (!word.empty() && word.find('$') == std::string_view::npos) words.emplace_back(word);
  }
  return words;
}

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The words that a key was given, and those that it could have been given.
class Vocabulary {
 public:
  Vocabulary(std::string what, std::vector<std::string> asked)
      : what_(std::move(what)), doubted_(std::move(asked)) {}

  void add(const std::string& word) {
    if (doubted_.empty() || word.empty() || known_.contains(lower(word))) return;
    if (known_.size() < kMostKnown) known_.emplace(lower(word), word);
    accept_if(
        [&](const std::string& asked) { return TextPattern::from_choices(asked).matches(word); });
  }

  /// Its words may be suggested, if none that was added comes near.
  void add_guesses(std::string text) {
    if (doubted_.empty()) return;
    std::ranges::replace_if(text, std::not_fn(is_in_word), ' ');
    for (const std::string_view word : split(text, ' ')) {
      if (guesses_.size() < kMostKnown) guesses_.emplace(word);
    }
  }

  template <class Test>
  void accept_if(Test test) {
    std::erase_if(doubted_, test);
  }

  bool is_settled() const { return doubted_.empty(); }
  const std::string& first_doubt() const { return doubted_.front(); }

  std::string error() const {
    constexpr std::size_t kMostListed = 40;
    std::vector<std::string> words;
    words.reserve(known_.size());
    for (const auto& [folded, word] : known_) words.push_back(word);
    std::string help = did_you_mean(first_doubt(), words);
    if (help.empty()) help = did_you_mean(first_doubt(), {guesses_.begin(), guesses_.end()});
    if (help.empty() && !words.empty()) {
      const bool is_cut = words.size() > kMostListed;
      words.resize(std::min(words.size(), kMostListed));
      help = "; these runs have " + printable(join(words, ", ")) + (is_cut ? " and more" : "");
    }
    return fmt::format("there is no {} {}{}", what_, quote(first_doubt()), help);
  }

 private:
  static constexpr std::size_t kMostKnown = 10'000;

  std::string what_;
  std::vector<std::string> doubted_;
  std::map<std::string, std::string> known_;  ///< By their lower case.
  std::set<std::string> guesses_;
};

/// As a whole word of a file whose name has that ending.
bool is_in_files(const RecordingHeader& header, const std::string& word,
                 std::string_view ending = {}) {
  return std::ranges::any_of(header.files, [&](const auto& file) {
    return file.first.ends_with(ending) && has_word(file.second, word);
  });
}

class SpellingCheck {
 public:
  explicit SpellingCheck(const Pattern& pattern)
      : pattern_(pattern),
        kind_pattern_(TextPattern::from_choices(pattern.kind)),
        kinds_("kind", plain_choices(pattern.kind)),
        names_("agent", plain_choices(pattern.by + '|' + pattern.to)),
        places_("place", plain_choices(pattern.in)),
        subjects_(lower(pattern.kind),
                  has_subjects() ? plain_choices(pattern.text) : std::vector<std::string>()) {
    for (const std::string& kind : world_moment_kinds()) kinds_.add(kind);
    for (const std::string& kind : mind_moment_kinds()) kinds_.add(kind);
    if (!kind_pattern_.matches("command")) return;
    for (const std::string_view name : kCommandNames) subjects_.add(std::string(name));
  }

  bool is_settled() const { return std::ranges::all_of(vocabularies(), &Vocabulary::is_settled); }

  void read(Recording& recording) {
    const RecordingHeader& header = recording.header();
    if (header.files != files_read_) read_world(header);
    MomentReader reader(header.places,
                        kinds_.is_settled() ? kind_pattern_ : TextPattern::anything());
    for (Frame frame; !is_settled() && recording.next(frame);) {
      for (const Moment& moment : reader.read(frame)) note(moment);
    }
  }

  /// Throws InputError unless all is settled.
  void finish() const {
    if (!kinds_.is_settled()) {
      const auto found = kinds_by_subject_.find(lower(kinds_.first_doubt()));
      if (found != kinds_by_subject_.end()) {
        throw InputError(fmt::format("there is no kind {}; did you mean {}?",
                                     quote(kinds_.first_doubt()),
                                     quote(found->second + " text=" + kinds_.first_doubt())));
      }
    }
    for (const Vocabulary* each : vocabularies()) {
      if (!each->is_settled()) throw InputError(each->error());
    }
  }

 private:
  std::array<const Vocabulary*, 4> vocabularies() const {
    return {&kinds_, &names_, &places_, &subjects_};
  }

  bool has_subjects() const {
    return std::ranges::all_of(split(pattern_.kind, '|'), [](std::string_view kind) {
      return is_listed(kinds_with_subjects(), kind);
    });
  }

  /// What the world names may well be asked for, though it never happened.
  void read_world(const RecordingHeader& header) {
    files_read_ = header.files;
    for (const Place& place : header.places) {
      places_.add(place.name);
      if (kind_pattern_.matches("enter")) subjects_.add(place.name);
    }
    kinds_.accept_if(
        [&](const std::string& kind) { return is_in_files(header, '"' + kind + '"', ".lua"); });
    subjects_.accept_if([&](const std::string& subject) { return is_in_files(header, subject); });
    for (const auto& [name, text] : header.files) subjects_.add_guesses(text);
    if (names_.is_settled()) return;
    if (const std::optional<WorldSpec> spec = recorded_spec(header)) {
      for (const std::string& name : spec->cast_names()) names_.add(name);
    }
  }

  void note(const Moment& moment) {
    constexpr std::size_t kMostSubjects = 10'000;
    kinds_.add(moment.kind);
    names_.add(moment.by);
    names_.add(moment.to);
    if (!subjects_.is_settled() && kind_pattern_.matches(moment.kind)) subjects_.add(moment.text);
    if (!kinds_.is_settled() && kinds_by_subject_.size() < kMostSubjects &&
        is_listed(kinds_with_subjects(), moment.kind)) {
      kinds_by_subject_.try_emplace(lower(moment.text), moment.kind);
    }
  }

  const Pattern& pattern_;
  TextPattern kind_pattern_;
  Vocabulary kinds_, names_, places_, subjects_;
  std::map<std::string, std::string> kinds_by_subject_;  ///< For "slap" in place of a kind.
  WorldSource::Files files_read_;
};

}  // namespace

void check_spelling(const Pattern& pattern, const std::vector<std::string>& recordings) {
  SpellingCheck check(pattern);
  bool has_read_any = false;
  for (const std::string& path : recordings) {
    if (check.is_settled()) return;
    try {
      Recording recording(path);
      check.read(recording);
      has_read_any = true;
    } catch (const InputError&) {
      continue;  // The search itself names it.
    }
  }
  if (has_read_any) check.finish();
}

void check_kind_of_deed(const Pattern& pattern, const std::vector<std::string>& recordings) {
  constexpr std::size_t kMostRead = 20;
  const bool asks_for_act = equals_any_case(pattern.kind, "act");
  if (!asks_for_act && !equals_any_case(pattern.kind, "action")) return;
  const std::string other = asks_for_act ? "action" : "act";
  const TextPattern text = TextPattern::from_choices(pattern.text);
  bool other_fits = false;
  for (const std::string& path : recordings | std::views::take(kMostRead)) {
    try {
      Recording recording(path);
      MomentReader reader(recording.header().places, TextPattern::from_choices("act|action"));
      for (Frame frame; recording.next(frame);) {
        for (const Moment& moment : reader.read(frame)) {
          if (!text.matches(moment.text)) continue;
          if (equals_any_case(moment.kind, pattern.kind)) return;
          other_fits = other_fits || moment.kind == other;
        }
      }
    } catch (const InputError&) {
      continue;  // The search has named it.
    }
  }
  if (!other_fits) return;
  throw InputError(
      fmt::format("in this world that kind of deed is an {}; did you mean {}?", quote(other),
                  quote(pattern.text.empty() ? other : other + " text=" + pattern.text)));
}

std::string hint_for_no_match(const Pattern& pattern) {
  if (pattern.text.empty() || pattern.text.find('*') != std::string::npos ||
      is_listed(kinds_with_subjects(), pattern.kind)) {
    return {};
  }
  return fmt::format("; text= must fit the whole text, and {} fits any that holds it",
                     quote("text=*" + pattern.text + '*'));
}

}  // namespace hamlet::lab
