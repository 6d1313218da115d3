// A world's settings with all their readers, and then the first ticks of the world that they give.

#include <optional>

#include "engine/world/world.h"
#include "hamlet/agents/cast/language_model.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/run/loaded_world.h"
#include "tests/fuzz/sound.h"

namespace hamlet::fuzz {
namespace {

constexpr std::size_t kMostCellsToPlayIn = 10'000;

/// The first line may name a built-in world, whose files are then at hand. A line that starts with
/// `--set ` is that flag. The other lines, if there are any, take the place of its world.toml.
WorldSource source_of(std::string_view input) {
  static const std::map<std::string, Files, std::less<>> built_in = [] {
    std::map<std::string, Files, std::less<>> worlds;
    for (const std::string& name : built_in_worlds()) {
      worlds[name] = lab::load_world(WorldSource::open(name)).source.files();
    }
    return worlds;
  }();
  const std::string_view name = input.substr(0, input.find('\n'));
  const auto found = built_in.find(name);
  Files files = found == built_in.end() ? Files{{"map.txt", "....\n.##.\n....\n"}} : found->second;
  std::vector<std::string> overrides;
  std::string text;
  for (const std::string_view line : split(input.substr(name.size()), '\n')) {
    if (line.starts_with("--set ")) {
      overrides.emplace_back(line.substr(line.find(' ') + 1));
    } else {
      text.append(line) += '\n';
    }
  }
  if (!trim(text).empty()) files["world.toml"] = text;
  return {"in", "world.toml", std::move(files), std::move(overrides)};
}

void play_opening(const lab::LoadedWorld& loaded) {
  World world(loaded.spec, 1);
  Inputs inputs;
  for (const CastMember& member : loaded.spec.cast) {
    const ModelOptions no_model{.checked = true};
    require(loaded.cast.make_bot(member.name, &no_model) != nullptr, "each member has a mind");
    inputs.arrivals.push_back({static_cast<AgentId>(inputs.arrivals.size() + 1), member.name});
  }
  world.step(inputs);
  for (int tick = 0; tick < 3; ++tick) world.step({});
  for (const Arrival& arrival : inputs.arrivals) {
    Batch batch;
    world.perceive(arrival.agent, batch);
    require(loaded.spec.map->is_open(cell_of(batch.self.location)), "nobody starts in a wall");
  }
}

void run_worlds(std::string_view input) {
  std::optional<lab::LoadedWorld> loaded;
  try {
    loaded = lab::load_world(source_of(input));
  } catch (const InputError& error) {
    const std::string_view fault = error.what();
    require(fault.starts_with("in/") || fault.starts_with("--set"), "a fault has a place", fault);
    return;
  }
  require_sound(loaded->spec);
  // What `hamlet check` lets through must run.
  if (loaded->spec.map->cells.size() <= kMostCellsToPlayIn) play_opening(*loaded);
}

std::vector<std::string> world_seeds() {
  std::vector<std::string> seeds = samples("tests/fuzz/inputs/worlds", "");
  for (const std::string& name : built_in_worlds()) {
    seeds.push_back(name + '\n' + WorldSource::open(name).read("world.toml"));
    seeds.push_back(name + "\n--set senses.sight=3\n--set cast.Zed={mind='fsm'}");
  }
  for (const std::string& lesson : samples("lessons", "world.toml")) seeds.push_back('\n' + lesson);
  return seeds;
}

}  // namespace

const Target kWorlds{"worlds", run_worlds, world_seeds};

}  // namespace hamlet::fuzz
