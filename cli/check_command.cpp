#include <algorithm>
#include <filesystem>
#include <memory>

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/shared_options.h"
#include "engine/loader/map_file.h"
#include "engine/world/trial_run.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/grader/lesson.h"

namespace hamlet::cli {
namespace {

struct CheckArguments {
  WorldArguments world;
  bool json = false;
  bool draw = false;
};

void print_list(std::string_view what, const std::vector<std::string>& names) {
  if (!names.empty()) fmt::print("  {}: {}\n", what, join(names, ", "));
}

void print_layout(const WorldSpec& spec, std::ptrdiff_t blocked) {
  const Cell size = spec.map->size;
  fmt::print("{}: {} by {} cells, {} {}, {} cells of wall\n", spec.name, size.x, size.y, size.z,
             size.z == 1 ? "layer" : "layers", blocked);
  std::vector<std::string> places;
  places.reserve(spec.places.size());
  for (const Place& place : spec.places) places.push_back(place.name + ' ' + to_string(place.spot));
  std::vector<std::string> items;
  items.reserve(spec.items.size());
  for (const Item& item : spec.items) {
    items.push_back(item.kind + ' ' + to_string(cell_of(item.location)));
  }
  std::vector<std::string> doors;
  doors.reserve(spec.doors.size());
  for (const Door& door : spec.doors) {
    doors.push_back(door.name + ' ' + to_string(door.cells.front()) +
                    (door.cells.size() > 1 ? " to " + to_string(door.cells.back()) : ""));
  }
  print_list("places", places);
  print_list("doors", doors);
  print_list("items", items);
  print_list("cast", spec.cast_names());
  print_list("teams", spec.team_names());
}

int check_world(const CheckArguments& arguments) {
  if (arguments.json && arguments.draw) throw InputError("choose one of --json and --draw");
  const lab::LoadedWorld loaded = arguments.world.load();
  if (!loaded.spec.rules.children.empty()) try_rules(loaded.spec);
  const Grid& map = *loaded.spec.map;
  const std::ptrdiff_t blocked = std::ranges::count(map.cells, kWall);
  if (arguments.json) {
    fmt::print("{{\"size\":[{},{},{}],\"blocked\":{}}}\n", map.size.x, map.size.y, map.size.z,
               blocked);
  } else if (arguments.draw) {
    fmt::print("{}", to_text_map(map));
  } else {
    print_layout(loaded.spec, blocked);
  }
  const std::vector<std::string>& warnings = loaded.source.warnings();
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
  // A bare map may have been drawn for something else, so its oddities are only pointed out.
  if (is_bare_map(loaded.source)) {
    for (const std::string& doubt : loaded.doubts) fmt::print(stderr, "warning: {}\n", doubt);
  } else if (!loaded.doubts.empty()) {
    throw InputError(join(loaded.doubts, "\n"));
  }
  if (loaded.source.main_file() == "world.toml" &&
      std::filesystem::exists(loaded.source.display_path("lesson.toml")) &&
      !is_listed(built_in_worlds(), arguments.world.world)) {
    course::find_lesson("./" / std::filesystem::path(loaded.source.display_path("")));
  }
  if (!arguments.json && !arguments.draw && loaded.doubts.empty()) fmt::print("No faults.\n");
  return kSuccess;
}

}  // namespace

void add_check_command(CommandLine& line) {
  const auto arguments = std::make_shared<CheckArguments>();
  Subcommand command = line.add("check", "Report every fault in a world's files, or in a map");
  add_world_options(command, "WORLD", arguments->world);
  command.flag("--json", arguments->json, "Print the map's size and its number of walls as JSON");
  command.flag("--draw", arguments->draw, "Print the map as it was understood, as a text map");
  add_unused_seed_option(command, "no check depends on chance");
  command.examples({"hamlet check ./village", "hamlet check house.tmx --walls Furniture --draw"});
  command.runs([arguments] { return check_world(*arguments); });
}

}  // namespace hamlet::cli
