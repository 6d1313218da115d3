#pragma once

#include <cstddef>
#include <map>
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

  Tick tick = 0;
  std::string who;
  std::vector<std::string> whom;
  std::string text;
  bool minor = false;  ///< A short story leaves it out: a repeat, small talk, or a cue.
  Source source = Source::kEvent;
  std::size_t index = 0;  ///< Among the frame's events, speech or reports.
};

/// Turns frames into sentences, in the words of a world's `[story]`. It knows only what it is
/// given, so one that is given a character's percepts tells no secret.
class Narrator {
 public:
  /// Both must outlive it.
  Narrator(const StoryStyle& style, std::span<const Place> places)
      : style_(style), places_(places) {}

  /// Someone who is there already, for a story that does not begin at the first tick.
  void introduce(AgentId seat, const std::string& name, Vec3 location);
  /// Notes who comes, moves and goes in a frame that is not to be told.
  void skip(const Frame& frame);
  /// Events first, then speech, then what minds reported.
  std::vector<Sentence> tell(const Frame& frame);

 private:
  struct Person {
    std::string name;
    Vec3 location;
    std::string companion;
  };

  void note_moves(const Frame& frame);
  void note_departures(const Frame& frame);
  const Person* find(const std::string& name) const;
  std::string where(const std::string& name) const;
  /// False if the same has passed among the same agents, in any order, within the last half minute.
  bool is_news(std::string what, std::vector<std::string> names);
  /// True if the same was said of this tick or the last, and is not worth saying again.
  bool is_echo(const Event& event, const std::string& text);

  std::string text_for(const Event& event, bool& minor);
  std::string arrival(const Event& event, bool& minor) const;
  std::string text_for(const std::string& who, const Chat& chat, bool& minor);
  std::vector<Sentence> sentences_for(Person& person, const Report& report);

  const StoryStyle& style_;
  std::span<const Place> places_;
  Tick now_ = 0;
  std::unordered_map<AgentId, Person> present_;
  std::unordered_map<std::string, AgentId> seats_;
  /// The last one told, by who feels it and for whom.
  std::map<std::pair<std::string, std::string>, const FeelingLine*> feelings_;
  std::map<std::vector<std::string>, Tick> recent_;
};

}  // namespace hamlet
