#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/session/frame.h"
#include "engine/story/style.h"
#include "hamlet/proto/chat.h"

namespace hamlet {

/// One thing that happened, in words. It may hold any text of an agent's.
struct Sentence {
  enum class Source { kEvent, kSpeech, kReport };
  /// How an `Editor` may join it to another. A deed can be done twice, and a state cannot.
  enum class Role { kAlone, kDeed, kState, kProposal, kYes, kNo };

  Tick tick = 0;
  std::string who;
  std::vector<std::string> whom;
  std::string text;    ///< In its plainest way, and with no reason.
  bool minor = false;  ///< A story leaves it out: a repeat, small talk, filler or a cue.
  Source source = Source::kEvent;
  std::size_t index = 0;  ///< Among the frame's events, speech or reports.

  Role role = Role::kAlone;
  std::string topic;    ///< What the style's lists call it, such as "slap" or "pick_up rose".
  std::string subject;  ///< The kind of item, or what was proposed.
  Phrase phrase;
  std::optional<Phrase> reason;
};

/// Turns frames into sentences, in the words of a world's `[story]`. It knows only what it is
/// given, so one that is given a character's percepts tells no secret.
class Narrator {
 public:
  /// Both must outlive it and its sentences.
  Narrator(const StoryStyle& style, std::span<const Place> places)
      : style_(style), places_(places) {}

  /// Someone who is there already, for a story that does not begin at the first tick.
  void introduce(AgentId seat, const std::string& name, Vec3 location);
  /// Notes who comes, moves and goes in a frame that is not to be told.
  void skip(const Frame& frame);
  /// Events first, then speech, then what minds reported.
  std::vector<Sentence> tell(const Frame& frame);

 private:
  /// An appraisal that may yet explain something.
  struct Motive {
    Tick tick = 0;
    const Reasons* reasons = nullptr;
    std::string towards;
    Phrase phrase;
  };

  struct Person {
    std::string name;
    Vec3 location;
    std::string companion;
    std::vector<Motive> motives;  ///< The latest last.
  };

  void note_moves(const Frame& frame);
  void note_departures(const Frame& frame);
  Person* find(const std::string& name);
  /// Such as " in the park", with its blank in front.
  std::string at(const std::string& place) const;
  /// The same for the place that someone is in, or nothing.
  std::string where(const std::string& name);
  /// False if the same has passed among the same agents, in any order, within the last half minute.
  bool is_news(std::string what, std::vector<std::string> names);
  /// True if the same was said of this tick or the last, and is not worth saying again.
  bool is_echo(const Event& event, const std::string& text);
  /// Whether the style's lists leave it out.
  bool is_filler(const Sentence& sentence);
  /// "KIND SUBJECT" if the style has words for that or lists it, and else the kind alone.
  std::string topic_of(const std::string& kind, const std::string& subject) const;

  void note_motives(Person& person, const Appraisal& felt) const;
  /// The latest appraisal that explains it, which then explains nothing more.
  std::optional<Phrase> take_reason(const Sentence& sentence);

  Sentence sentence_for(const Event& event, const Frame& frame);
  /// Comings, goings, and what the engine itself says. False for any other event.
  bool word_notice(const Event& event, Sentence& sentence);
  void word_cue(const Event& cue, Phrase& phrase) const;
  void word_deed(const Event& event, const Frame& frame, Sentence& sentence) const;
  Sentence sentence_for(const std::string& who, const Chat& chat);
  std::vector<Sentence> sentences_for(Person& person, const Report& report);

  const StoryStyle& style_;
  std::span<const Place> places_;
  Tick now_ = 0;
  std::unordered_map<AgentId, Person> present_;
  std::unordered_map<std::string, AgentId> seats_;  ///< By names in lower case.
  /// The last one told, by who feels it and for whom.
  std::map<std::pair<std::string, std::string>, const FeelingLine*> feelings_;
  std::map<std::vector<std::string>, Tick> recent_;
  std::set<std::vector<std::string>> firsts_;
};

}  // namespace hamlet
