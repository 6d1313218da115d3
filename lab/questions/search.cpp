#include "lab/questions/search.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/core.h>

#include "engine/loader/settings.h"
#include "engine/questions/moment_reader.h"
#include "engine/questions/wording.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/questions/spelling.h"

namespace hamlet::lab {
namespace {

bool refers_back(const Pattern& pattern) {
  const std::string fields = pattern.by + pattern.to + pattern.text + pattern.in;
  return fields.find("$by") != std::string::npos || fields.find("$to") != std::string::npos;
}

/// Tries a query on the moments of one run, in order.
class QueryMatcher {
 public:
  explicit QueryMatcher(const Query& query)
      : query_(query), wanted_(query.pattern.compiled()), refers_back_(refers_back(query.pattern)) {
    if (query.after) earlier_ = query.after->compiled();
  }

  /// The tick of the latest earlier moment that it follows, or 0 if none is asked for.
  std::optional<Tick> match(const Moment& moment) const {
    if (!earlier_) return wanted_.matches(moment) ? std::optional<Tick>(0) : std::nullopt;
    if (!wanted_.kind.matches(moment.kind)) return {};
    std::optional<Tick> latest;
    for (const auto& [names, opening] : openings_) {
      if (opening.tick > latest.value_or(0) && is_open(opening, moment.tick) &&
          opening.wanted.matches(moment)) {
        latest = opening.tick;
      }
    }
    return latest;
  }

  /// Once the tick's moments have been matched.
  void remember(const std::vector<Moment>& moments) {
    if (!earlier_) return;
    for (const Moment& moment : moments) {
      if (!earlier_->matches(moment)) continue;
      std::erase_if(openings_,
                    [&](const auto& entry) { return !is_open(entry.second, moment.tick); });
      openings_.insert_or_assign(refers_back_ ? std::pair(moment.by, moment.to) : Names(),
                                 Opening{moment.tick, query_.pattern.following(moment).compiled()});
    }
  }

 private:
  using Names = std::pair<std::string, std::string>;

  struct Opening {
    Tick tick = 0;
    MomentPattern wanted;
  };

  bool is_open(const Opening& opening, Tick now) const {
    return !query_.within || seconds_of(now - opening.tick) <= *query_.within;
  }

  const Query& query_;
  MomentPattern wanted_;
  bool refers_back_;
  std::optional<MomentPattern> earlier_;
  std::map<Names, Opening> openings_;  ///< The latest for each `$by` and `$to`.
};

}  // namespace

void check_query(const Query& query) {
  if (query.within && !query.after) throw InputError("--within needs --after");
  if (refers_back(query.after.value_or(query.pattern))) {
    throw InputError(
        "$by and $to stand for the agents of find's --after, so they go in its other pattern");
  }
}

const StoryStyle& Searcher::style_of(const RecordingHeader& header) {
  std::vector<std::string> overrides = header.overrides;
  std::erase_if(overrides,
                [](const std::string& setting) { return !setting.starts_with("story"); });
  if (style_source_ && style_source_->first == header.files && style_source_->second == overrides)
    return style_;
  style_source_.emplace(header.files, std::move(overrides));
  try {
    WorldSource source = header.source();
    const Setting settings = load_settings(source);
    style_ = read_story_style(SettingsReader(settings).root());
  } catch (const InputError&) {
    style_ = {};  // A world that this release cannot read is told plainly.
  }
  return style_;
}

Searcher::Shortfall Searcher::search(const std::string& path,
                                     const std::function<bool(const Match&)>& take) {
  Recording recording(path);
  const RecordingHeader& header = recording.header();
  Narrator narrator(style_of(header), header.places);
  MomentReader reader(header.places,
                      TextPattern::from_choices(query_.pattern.kind +
                                                (query_.after ? '|' + query_.after->kind : "")));
  QueryMatcher matcher(query_);
  for (Frame frame; recording.next(frame);) {
    const std::vector<Moment>& moments = reader.read(frame);
    std::optional<std::vector<Sentence>> told;
    for (const Moment& moment : moments) {
      const std::optional<Tick> after = matcher.match(moment);
      if (!after) continue;
      if (!told) told = narrator.tell(frame);
      Match match{moment, moment_text(moment, frame, *told)};
      if (moment.source == Moment::Source::kSpeech || moment.source == Moment::Source::kLoss) {
        match.message = frame.results.speech[moment.index].speech.id;
      }
      if (query_.after) match.after_tick = after;
      if (!take(match)) return {};
    }
    matcher.remember(moments);
    if (!told) narrator.skip(frame);
  }
  return {!recording.ending(), recording.damage()};
}

Match first_match(const std::string& path, const Pattern& pattern, Tick from) {
  check_query({pattern});
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw InputError(printable(path) +
                     " is a folder; name one recording. `hamlet find` shows "
                     "which of a batch's have a match");
  }
  check_spelling(pattern, {path});
  std::optional<Match> found;
  std::optional<Tick> earlier;
  const auto shortfall = Searcher({pattern}).search(path, [&](const Match& match) {
    if (match.moment.tick >= from) found = match;
    earlier = match.moment.tick;
    return !found;
  });
  if (found) return *found;
  if (!shortfall.damage.empty())
    throw std::runtime_error(printable(path + ": " + shortfall.damage));
  if (earlier) {
    throw InputError(
        fmt::format("nothing in {} matches from tick {} on; the last match is at tick {}",
                    printable(path), from, *earlier));
  }
  check_kind_of_deed(pattern, {path});
  throw InputError(fmt::format("nothing in {} matches the pattern{}", printable(path),
                               hint_for_no_match(pattern)));
}

}  // namespace hamlet::lab
