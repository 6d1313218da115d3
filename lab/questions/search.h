#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "engine/match/pattern.h"
#include "engine/record/header.h"
#include "engine/story/style.h"

namespace hamlet::lab {

struct Query {
  Pattern pattern;
  /// If given, a match counts only in a later tick than one of this, whose `$by` and `$to` it may
  /// use.
  std::optional<Pattern> after;
  std::optional<double> within;  ///< In seconds.
};

/// Throws InputError if its parts do not go together.
void check_query(const Query& query);

struct Match {
  Moment moment;
  std::string sentence;
  std::optional<MessageId> message;
  std::optional<Tick> after_tick;
};

/// Searches one recording after another. For one thread.
class Searcher {
 public:
  explicit Searcher(Query query) : query_(std::move(query)) {}

  struct Shortfall {
    bool is_cut = false;
    std::string damage;
  };

  /// Gives `take` each match, until that returns false. Throws InputError for an unreadable header.
  Shortfall search(const std::string& path, const std::function<bool(const Match&)>& take);

 private:
  /// Read again only when the world's files differ from the last recording's.
  const StoryStyle& style_of(const RecordingHeader& header);

  Query query_;
  std::optional<std::pair<WorldSource::Files, std::vector<std::string>>> style_source_;
  StoryStyle style_;
};

/// The first match from that tick on. Throws InputError if there is none, or a word is misspelt.
Match first_match(const std::string& path, const Pattern& pattern, Tick from = 0);

}  // namespace hamlet::lab
