#pragma once

#include <string>
#include <vector>

#include "engine/loader/reader.h"
#include "engine/story/phrase.h"
#include "engine/story/wording.h"

namespace hamlet {

/// Told when a feeling comes to lie between the bounds, unless it was the last one told.
struct FeelingLine {
  std::string name;
  double above = 0;
  double below = 0;
  Ways text;
};

/// Words for appraised events, as the reasons for what comes of them.
struct Reasons {
  std::vector<std::string> explains;  ///< Topics.
  PhraseBook events;
};

/// The narrator's own sentences. A short story has several ways to say some of them.
PhraseBook usual_lines(bool is_short);

/// How a world's story is told: its `[story]` table, which docs/reference/story.md explains.
struct StoryStyle {
  bool small_talk = true;  ///< False tells a short story: see `Editor`, and the lists below.
  std::string opening;
  std::vector<std::string> once;    ///< Topics that are not told again while they go on.
  std::vector<std::string> first;   ///< Those that a short story tells once of the same people.
  std::vector<std::string> filler;  ///< Those that it leaves out.
  PhraseBook actions;               ///< A verb, such as "greets", or a sentence.
  PhraseBook proposals;             ///< Such as "go for a walk", or a sentence.
  PhraseBook events;                ///< A sentence for an appraised event.
  PhraseBook transitions;           ///< A sentence for "from.to".
  PhraseBook mutual;                ///< A sentence for a topic that two do to each other.
  PhraseBook cues;                  ///< A sentence whose blanks are the cue's attributes.
  PhraseBook lines = usual_lines(false);
  Words places;      ///< Such as "in the park".
  Words one_item;    ///< Such as "a berry".
  Words many_items;  ///< Such as "berries".
  std::vector<FeelingLine> feelings;
  std::vector<Reasons> reasons;
};

StoryStyle read_story_style(const Section& root);

}  // namespace hamlet
