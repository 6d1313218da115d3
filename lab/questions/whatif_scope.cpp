#include "lab/questions/whatif_scope.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/replay/recorded_players.h"
#include "lab/run/loaded_world.h"
#include "lab/run/story.h"

namespace hamlet::lab {
namespace {

constexpr Tick kLookBack = 600 * kTicksPerSecond;
constexpr Tick kMinuteBefore = 60 * kTicksPerSecond;
constexpr Tick kJustBefore = 15 * kTicksPerSecond;
// At an effort of 1.
constexpr std::size_t kMostMessageChanges = 100;
constexpr std::size_t kMostPeopleChanged = 4;
constexpr std::size_t kMostPeopleAbsent = 10;

std::string time_and_tick(Tick tick) { return fmt::format("{} (tick {})", clock_time(tick), tick); }

class ScopeFinder {
 public:
  ScopeFinder(const WhatIfQuestion& question, const Moment& match)
      : question_(question),
        match_(match),
        recording_(question.path),
        loaded_(load_world(header().source(header().era_at(match.tick)))),
        first_(std::max<Tick>(match.tick - kLookBack, 0)) {}

  WhatIfScope find(Interruption& interruption) {
    set_terms();
    for (const Era& era : header().past) {
      if (era.last_tick < match_.tick)
        begin_at(era.last_tick, "this recording is a branch from there");
    }
    pass_other_players();
    pass_unrepeated_ticks(interruption);
    if (!why_no_sooner_.empty()) {
      note(fmt::format("Nothing is changed before {}: {}.", time_and_tick(first_), why_no_sooner_));
    }
    note_breadth();
    add_messages();
    add_people();
    return std::move(scope_);
  }

 private:
  const RecordingHeader& header() const { return recording_.header(); }
  std::size_t scaled(std::size_t most) const {
    return most * static_cast<std::size_t>(question_.effort);
  }
  void note(const std::string& text) { scope_.notes.push_back(printable(text)); }

  void begin_at(Tick tick, std::string why) {
    if (tick <= first_) return;
    first_ = tick;
    why_no_sooner_ = std::move(why);
  }

  void set_terms() {
    const Tick limit = header().ticks != 0 ? header().ticks : recording_.extent().last_tick;
    scope_.terms = {.path = question_.path,
                    .pattern = question_.pattern,
                    .last_tick = std::min(limit, match_.tick + question_.within),
                    .era = header().era_at(match_.tick),
                    .jobs = question_.jobs};
    if (question_.from == 0) return;
    Searcher({question_.pattern}).search(question_.path, [&](const Match& earlier) {
      if (earlier.moment.tick >= match_.tick) return false;
      scope_.terms.counts_after = earlier.moment.tick;
      return true;
    });
  }

  /// No other mind is ever put in the place of a program, a guest or a language model.
  void pass_other_players() {
    constexpr std::size_t kMostNamed = 10;
    const std::vector<Player> players = recorded_players(question_.path, match_.tick);
    for (const std::string& name : loaded_.spec.cast_names()) {
      if (!other_player(name, players, loaded_).empty()) scope_.terms.mindless.push_back(name);
    }
    const auto listing = [](std::vector<std::string> seats) {
      const std::size_t count = seats.size();
      if (count <= kMostNamed) return join(seats, "; ");
      seats.resize(kMostNamed);
      return fmt::format("{}; and {} more", join(seats, "; "), count - kMostNamed);
    };
    std::map<AgentId, std::string> present;
    std::vector<std::string> later;
    recording_.seek(0);
    for (Frame frame; frame.tick < scope_.terms.last_tick && recording_.next(frame);) {
      for (const Arrival& arrival : frame.inputs.arrivals) {
        std::string who = other_player(arrival.name, players, loaded_);
        if (who.empty()) continue;
        (frame.tick <= match_.tick ? present[arrival.agent] : later.emplace_back()) =
            std::move(who);
      }
      if (frame.tick >= match_.tick) continue;
      for (const AgentId agent : frame.inputs.departures) {
        if (const auto gone = present.extract(agent)) {
          begin_at(frame.tick,
                   fmt::format("until then it had {}, who cannot be played again", gone.mapped()));
        }
      }
    }
    if (!later.empty()) note("Left out, having come after the match: " + listing(later) + '.');
    if (present.empty()) return;
    std::vector<std::string> seats;
    seats.reserve(present.size());
    for (const auto& [agent, who] : present) seats.push_back(who);
    throw InputError(printable(fmt::format(
        "whatif plays only the built-in minds, and cannot play these seats again: {}. To try one "
        "change by hand, use `hamlet replay --fork`, with --cast for a program",
        listing(seats))));
  }

  /// A controller's cue or a missed deadline is no part of a continuation.
  void pass_unrepeated_ticks(Interruption& interruption) {
    constexpr int kMostPassed = 32;
    constexpr const char* kCause =
        "the cast alone do not repeat the recording there, as after a controller's cue, a missed "
        "deadline or a fork that left someone out";
    for (int passed = 0; passed < kMostPassed && first_ < match_.tick; ++passed) {
      const auto tick = first_unrepeated_tick(scope_.terms, first_, match_.tick, interruption);
      if (!tick) return;
      begin_at(*tick, kCause);
    }
    throw InputError(
        fmt::format("nothing up to {} can be played again: {}", time_and_tick(first_), kCause));
  }

  void note_breadth() {
    const Pattern& pattern = question_.pattern;
    if (!pattern.by.empty() || match_.by.empty()) return;
    const bool has_other = pattern.to.empty() && !match_.to.empty();
    note(fmt::format(
        "A match by anyone counts. To ask about this one alone, add by={}{} to the pattern.",
        match_.by, has_other ? " to=" + match_.to : ""));
  }

  bool is_in_match(const std::string& name) const { return name == match_.by || name == match_.to; }

  /// Lower is tried first: what concerns those in the match, and then losses, deeds and last words.
  int rank_of(const RecordedMessage& message, const Change& change) const {
    const bool concerns =
        is_in_match(message.speech.from) ||
        std::ranges::any_of(message.heard_by, [&](const auto& name) { return is_in_match(name); });
    const bool is_weighty = change.kind == Change::Kind::kDeliver ||
                            parse_chat(message.speech.text).kind != ChatKind::kTalk ||
                            message.tick >= match_.tick - kJustBefore;
    return (concerns ? 0 : 2) + (is_weighty ? 0 : 1);
  }

  void add_messages() {
    std::multimap<std::pair<int, Tick>, Change> kept;
    std::size_t count = 0;
    for_each_message(recording_, first_ + 1, match_.tick, [&](const RecordedMessage& message) {
      if (std::ranges::any_of(message.heard_by, [&](const auto& n) { return is_in_match(n); })) {
        last_heard_[message.speech.from] = message.tick;
      }
      for (Change& change : message_changes(message)) {
        const int rank = rank_of(message, change);
        kept.emplace(std::pair(rank, -message.tick), std::move(change));
        if (++count > scaled(kMostMessageChanges)) kept.erase(std::prev(kept.end()));
      }
      return true;
    });
    for (auto& [rank, change] : kept) scope_.changes.push_back(std::move(change));
    if (count == kept.size()) return;
    note(
        fmt::format("Not tried: {} of the {} changes to messages, early small talk first. "
                    "--effort tries more.",
                    count - kept.size(), count));
  }

  /// Whether the pattern can match with nobody else in that part, so that their absence is no news.
  bool is_needed(const std::string& name) const {
    const MomentPattern pattern = question_.pattern.compiled();
    const std::vector<std::string> cast = loaded_.spec.cast_names();
    const auto only_fits = [&](const TextPattern& part) {
      return part.matches(name) && std::ranges::none_of(cast, [&](const std::string& other) {
               return other != name && part.matches(other);
             });
    };
    return (!question_.pattern.by.empty() && only_fits(pattern.by)) ||
           (!question_.pattern.to.empty() && only_fits(pattern.to));
  }

  /// Those in the match, and then those whom they heard last.
  std::vector<std::string> cast_by_nearness() {
    std::vector<std::string> names = loaded_.spec.cast_names();
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
      return is_in_match(name) ? match_.tick : last_heard_[name];
    });
    return names;
  }

  void add_people() {
    WorldSource source = header().source(scope_.terms.era);
    const Setting world = load_settings(source);
    const auto before = [&](Tick ticks) { return std::max(first_, match_.tick - ticks); };
    std::map<Tick, Scene> scenes;
    for (const Tick fork : {first_, before(kMinuteBefore), before(kJustBefore)}) {
      scenes.try_emplace(fork, recording_.seek(std::max<Tick>(fork, 1)));
    }
    std::set<std::string> absent;
    std::set<std::string> changed;
    std::set<std::string> spared;
    const auto has_room = [&](std::set<std::string>& names, std::size_t most, const auto& name) {
      (names.size() < scaled(most) || names.contains(name) ? names : spared).insert(name);
      return names.contains(name);
    };
    for (const std::string& name : cast_by_nearness()) {
      const bool is_trivial = is_in_match(name) && is_needed(name);
      for (const auto& [fork, scene] : scenes) {
        if (scene.find(name) == nullptr) continue;
        if (!is_trivial && has_room(absent, kMostPeopleAbsent, name)) {
          scope_.changes.push_back(absence(name, fork));
        }
        if (fork > before(kMinuteBefore)) continue;
        const std::vector<Change> traits = trait_changes(world, name, fork);
        if (traits.empty() || !has_room(changed, kMostPeopleChanged, name)) continue;
        scope_.changes.insert(scope_.changes.end(), traits.begin(), traits.end());
      }
    }
    if (spared.empty()) return;
    note(
        fmt::format("Not tried: the absence or the traits of {} of the cast, who had least to do "
                    "with the match. --effort tries more.",
                    spared.size()));
  }

  const WhatIfQuestion& question_;
  const Moment& match_;
  Recording recording_;
  LoadedWorld loaded_;
  Tick first_;  ///< The earliest fork.
  std::string why_no_sooner_;
  std::map<std::string, Tick> last_heard_;  ///< By speaker, when someone in the match last did.
  WhatIfScope scope_;
};

}  // namespace

WhatIfScope scope_of(const WhatIfQuestion& question, const Moment& match,
                     Interruption& interruption) {
  return ScopeFinder(question, match).find(interruption);
}

}  // namespace hamlet::lab
