#pragma once

#include <map>
#include <string>
#include <vector>

#include "hamlet/agents/cast/cast.h"
#include "hamlet/worlds/loader/world_spec.h"

namespace hamlet::lab {

/// How a world's story is told: its `[story]` table.
struct StoryStyle {
  bool small_talk = true;                        ///< False tells only that there was talk.
  std::map<std::string, std::string> actions;    ///< KISS: "kisses"
  std::map<std::string, std::string> proposals;  ///< cinema: "go to the cinema"
};

StoryStyle read_story_style(const Section& root);

/// A world with all its parts read and checked. Threads may share it.
struct Production {
  WorldSource source;
  WorldSpec spec;
  cast::Cast cast;
  StoryStyle story;
  std::vector<std::string> doubts;  ///< Likely mistakes that do not keep it from running.
};

/// Throws one InputError with every fault in the world's files and settings.
Production load_production(WorldSource source);

}  // namespace hamlet::lab
