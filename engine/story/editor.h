#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "engine/story/narrator.h"

namespace hamlet {

struct StoryLine {
  Tick tick = 0;  ///< Of the first thing that it tells.
  std::string text;
};

/// Makes a narrator's sentences into a story. It takes the ways to say a thing in turn, in an order
/// that follows from the seed, and adds the reasons. For a short story it holds each sentence back
/// for a few seconds, to join it with its answer, its repeats, or the same deed by or to others.
class Editor {
 public:
  /// The style must outlive it.
  Editor(const StoryStyle& style, std::uint64_t seed) : style_(style), seed_(seed) {}

  /// A sentence with a `note` stands alone, and ends with it.
  void add(Sentence sentence, std::string note = {});
  /// The lines to which nothing after that tick can be joined.
  std::vector<StoryLine> take_due(Tick now);
  std::vector<StoryLine> take_all();

 private:
  enum class Joint { kNone, kRepeated, kAccepted, kRefused, kReturned, kToOthers, kByOthers };

  struct Draft {
    Sentence sentence;
    std::string note;
    Joint joint = Joint::kNone;
    int times = 1;
    bool reason_is_shared = false;  ///< By both sides of a returned deed.
  };

  Joint joint_between(const Draft& draft, const Sentence& next) const;
  std::string put(const Phrase& phrase);
  std::string text_of(Draft draft);

  const StoryStyle& style_;
  std::uint64_t seed_;
  std::deque<Draft> drafts_;
  std::map<const std::string*, std::int64_t> times_used_;  ///< Of each of the style's ways.
};

}  // namespace hamlet
