#include "hamlet/lab/replay/replay.h"

#include <fmt/core.h>

#include "hamlet/lab/run/story.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/server/record/recording.h"
#include "hamlet/server/world/world.h"

namespace hamlet::lab {
namespace {

/// What the embedded files say, as far as this release can read them. A recording opens without.
struct EmbeddedWorld {
  std::optional<WorldSpec> spec;
  StoryStyle story;
  std::string fault;
};

EmbeddedWorld read_embedded_world(const RecordingHeader& header) {
  EmbeddedWorld world;
  try {
    WorldSource source = header.source();
    const Setting settings = load_settings(source);
    world.story = read_story_style(SettingsReader(settings).root());
    world.spec = load_world_spec(source);
  } catch (const InputError& error) {
    world.fault = error.what();
  }
  return world;
}

/// Empty if the world does as the frame says.
std::string difference_in(World& world, const Frame& frame) {
  try {
    const Results& results = world.step(frame.inputs);
    if (results.poses != frame.results.poses) return "the positions differ";
    if (results.speech != frame.results.speech) return "the speech or its hearers differ";
    if (results.events != frame.results.events) return "the events differ";
    return results == frame.results ? "" : "the hash differs";
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

std::string rules_note(const RecordingHeader& header) {
  if (header.rules_version == kRulesVersion) return {};
  return fmt::format(" (it was recorded under version {} of the rules, and these are version {})",
                     header.rules_version, kRulesVersion);
}

}  // namespace

ReplayResult replay(const std::string& path, const ReplayOptions& options) {
  Recording recording(path);
  const RecordingHeader& header = recording.header();
  const EmbeddedWorld embedded = read_embedded_world(header);
  Tally tally(header.world, header.seed,
              embedded.spec ? embedded.spec->outcomes : std::vector<OutcomeSpec>());
  Storyteller storyteller(embedded.story, header.places, options.story);

  ReplayResult result;
  std::optional<World> world;
  if (options.verify && embedded.spec) world.emplace(*embedded.spec, header.seed);
  if (options.verify && !world)
    result.difference = "its world cannot be rebuilt: " + embedded.fault;

  for (Frame frame; recording.next(frame);) {
    tally.take(frame);
    if (options.story != nullptr) storyteller.take(frame);
    if (!world) continue;
    if (const std::string difference = difference_in(*world, frame); !difference.empty()) {
      result.difference =
          fmt::format("at tick {}, {}{}", frame.tick, difference, rules_note(header));
      world.reset();
    }
  }
  result.damage = recording.damage();
  result.summary =
      tally.summary(false, result.damage.empty() ? "the recording is incomplete" : result.damage);
  if (recording.ending()) result.summary.ending = *recording.ending();
  return result;
}

}  // namespace hamlet::lab
