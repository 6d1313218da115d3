#pragma once

#include <gmock/gmock.h>

#include "hamlet/proto/input_error.h"
#include "tests/world/playground.h"

namespace hamlet::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

/// Two rooms. `settings` goes on from the script's own table.
inline WorldSpec game_of(const std::string& script, const std::string& settings = "") {
  WorldSource source(
      "test", "world.toml",
      {{"world.toml",
        "map = 'map.txt'\nplaces.west = {from = [0, 0], to = [2, 2]}\nplaces.east = {at = [6, 1]}\n"
        "[rules.game]\nscript = 'game.lua'\n" +
            settings},
       {"map.txt", "...#...\n...#...\n...#...\n"},
       {"game.lua", script}});
  return load_world_spec(source);
}

/// The body of `step`, which starts at line 2.
inline std::string stepping(const std::string& body) {
  return "return { step = function(world)\n" + body + "\nend }";
}

/// What a script prints in that many ticks, with Ada in the west room, and then any error.
inline std::vector<std::string> output_of(const std::string& script, int ticks = 1) {
  Playground play(game_of(script));
  std::vector<std::string> lines;
  for (int tick = 0; tick < ticks && play.world->state().error.empty(); ++tick) {
    tick == 0 ? void(play.join("Ada", {2, 1})) : void(play.step());
    for (const Event& event : play.results.events) {
      if (event.kind == event_kind::kPrint) lines.push_back(event.detail);
    }
  }
  if (!play.world->state().error.empty()) lines.push_back(play.world->state().error);
  return lines;
}

}  // namespace hamlet::testing
