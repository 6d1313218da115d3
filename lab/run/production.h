#pragma once

#include <string>
#include <vector>

#include "hamlet/agents/cast/cast.h"
#include "hamlet/lab/run/story_style.h"
#include "hamlet/worlds/loader/world_spec.h"

namespace hamlet::lab {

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
