#include "hamlet/worlds/loader/world_spec.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "hamlet/proto/limits.h"
#include "hamlet/proto/text.h"
#include "hamlet/worlds/loader/text_map.h"

namespace hamlet {
namespace {

constexpr std::int32_t kRunningSpeed = 440;
constexpr std::size_t kMostItems = 4096;
constexpr double kAnyFeeling = 1e9;

template <class Named>
const Named* find_named(const std::vector<Named>& list, std::string_view name) {
  for (const Named& entry : list) {
    if (equals_any_case(entry.name, name)) return &entry;
  }
  return nullptr;
}

template <class Named>
std::vector<std::string> names_in(const std::vector<Named>& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const Named& entry : list) names.push_back(entry.name);
  return names;
}

std::int32_t read_int(const Section& section, std::string_view key, std::int32_t least,
                      std::int32_t most, std::optional<std::int64_t> fallback) {
  return static_cast<std::int32_t>(section.integer(key, least, most, fallback));
}

/// Written in cells, kept in units.
std::int32_t read_range(const Section& section, std::string_view key, double fallback) {
  const double cells = section.number(key, 0, 2 * kMostCellsASide, fallback);
  return static_cast<std::int32_t>(std::lround(cells * kCellSize));
}

/// Written in degrees.
std::int32_t read_angle(const Section& section, std::string_view key, double fallback) {
  const double degrees = section.number(key, 0, 360, fallback);
  return static_cast<std::int32_t>(std::lround(degrees / 360 * kFullTurn));
}

std::string checked_name(const Section& section) {
  if (const auto error = check_name(section.name())) section.fault("", error->text);
  return section.name();
}

std::optional<Cell> read_cell(const Section& section, std::string_view key, const Grid& map) {
  std::vector<double> parts = section.numbers(key, -limits::kCoordinate, limits::kCoordinate);
  if (parts.size() == 2) parts.push_back(0);
  if (parts.size() != 3 ||
      !std::ranges::all_of(parts, [](double x) { return x == std::floor(x); })) {
    section.fault(key, "expected a cell: [column, row] or [column, row, layer]");
    return std::nullopt;
  }
  const Cell cell{static_cast<std::int32_t>(parts[0]), static_cast<std::int32_t>(parts[1]),
                  static_cast<std::int32_t>(parts[2])};
  if (map.contains(cell)) return cell;
  section.fault(key, fmt::format("outside the map, whose last cell is [{}, {}, {}]", map.size.x - 1,
                                 map.size.y - 1, map.size.z - 1));
  return std::nullopt;
}

Cell read_open_cell(const Section& section, std::string_view key, const Grid& map) {
  const auto cell = read_cell(section, key, map);
  if (cell && !map.is_open(*cell)) section.fault(key, "this cell is a wall");
  return cell.value_or(Cell{});
}

Grid read_map(const Section& root, WorldSource& source) {
  if (root.has("size") && !root.has("map")) {
    const std::int32_t side = read_int(root, "size", 1, kMostCellsASide, {});
    return {{side, side, 1}, std::string(static_cast<std::size_t>(side * side), kFloor)};
  }
  const std::string file = root.text("map", "");
  if (!file.empty()) return parse_text_map(source.read(file), source.display_path(file));
  root.fault("map", "name the map's file here, or give the size of an open square");
  return {};
}

Senses read_senses(const Section& section) {
  return {.sight = read_range(section, "sight", 25),
          .field_of_view = read_angle(section, "field_of_view", 360),
          .all_round = read_range(section, "all_round", 1.5),
          .hearing = static_cast<Hearing>(section.choice(
              "hearing", {"sight", "range", "global"}, static_cast<std::size_t>(Hearing::kGlobal))),
          .hearing_range = read_range(section, "hearing_range", 8)};
}

std::optional<Cell> most_central_open_cell(const Place& place, const Grid& map) {
  const Vec3 corners = centre_of(place.from) + centre_of(place.to);
  const Vec3 middle{corners.x / 2, corners.y / 2, corners.z / 2};
  std::optional<Cell> best;
  for (Cell cell = place.from; cell.z <= place.to.z; ++cell.z) {
    for (cell.y = place.from.y; cell.y <= place.to.y; ++cell.y) {
      for (cell.x = place.from.x; cell.x <= place.to.x; ++cell.x) {
        if (map.is_open(cell) && (!best || distance_squared(centre_of(cell), middle) <
                                               distance_squared(centre_of(*best), middle))) {
          best = cell;
        }
      }
    }
  }
  return best;
}

Place read_place(const Section& section, const Grid& map) {
  Place place{.name = checked_name(section)};
  const auto a = read_cell(section, "from", map);
  const auto b = read_cell(section, "to", map);
  if (!a || !b) return place;
  place.from = {std::min(a->x, b->x), std::min(a->y, b->y), std::min(a->z, b->z)};
  place.to = {std::max(a->x, b->x), std::max(a->y, b->y), std::max(a->z, b->z)};
  const auto spot = most_central_open_cell(place, map);
  if (!spot) section.fault("", "every cell of this place is a wall");
  place.spot = spot.value_or(Cell{});
  return place;
}

Entrance read_entrance(const Section& section, const WorldSpec& world, Entrance entrance) {
  if (const Setting* start = section.raw("start"); start != nullptr && start->is_list()) {
    const Cell cell = read_open_cell(section, "start", *world.map);
    entrance.start = Place{.from = cell, .to = cell, .spot = cell};
  } else if (start != nullptr) {
    for (const std::size_t index : section.choices("start", world.place_names())) {
      entrance.start = world.places[index];
    }
  }
  entrance.yaw = read_angle(section, "facing", 0) % kFullTurn;
  entrance.speed = read_int(section, "speed", kTicksPerSecond, 20 * kRunningSpeed, entrance.speed);
  entrance.shown = section.section("shown").attributes();
  if (const auto error = check(entrance.shown)) section.fault("shown", error->text);
  return entrance;
}

void read_items(const Section& root, WorldSpec& world) {
  for (const Section& section : root.sections("items")) {
    const Item item{.id = static_cast<ItemId>(world.items.size() + 1),
                    .kind = section.text("kind"),
                    .location = centre_of(read_open_cell(section, "at", *world.map))};
    if (const auto error = check_name(item.kind)) section.fault("kind", error->text);
    world.items.push_back(item);
  }
  if (world.items.size() > kMostItems) {
    root.fault("items", fmt::format("the limit is {} items", kMostItems));
  }
}

OutcomeSpec read_outcome(const Section& section, const WorldSpec& world) {
  OutcomeSpec outcome{.name = checked_name(section)};
  for (const std::string& action : section.texts("actions")) {
    outcome.actions.push_back(upper(action));
  }
  if (!outcome.actions.empty()) return outcome;
  for (const std::size_t index : section.choices("between", world.cast_names())) {
    outcome.between.push_back(world.cast[index].name);
  }
  if (outcome.between.size() != 2) {
    section.fault("between", "name two of the cast here, or list actions to count");
  }
  outcome.above = section.number("above", -kAnyFeeling, kAnyFeeling, -kAnyFeeling);
  outcome.below = section.number("below", -kAnyFeeling, kAnyFeeling, kAnyFeeling);
  return outcome;
}

}  // namespace

const Place* WorldSpec::find_place(std::string_view place) const {
  return find_named(places, place);
}

const CastMember* WorldSpec::find_member(std::string_view member) const {
  return find_named(cast, member);
}

const Place* WorldSpec::place_at(Vec3 location) const {
  for (const Place& place : places) {
    if (place.contains(location)) return &place;
  }
  return nullptr;
}

std::vector<std::string> WorldSpec::place_names() const { return names_in(places); }

std::vector<std::string> WorldSpec::cast_names() const { return names_in(cast); }

WorldSpec read_world_spec(const Section& root, WorldSource& source) {
  WorldSpec world;
  world.name = printable(root.text("name", source.name()));
  world.ticks = root.integer("ticks", 0, WorldSpec::kMostTicks, 0);
  world.seats = read_int(root, "seats", 1, WorldSpec::kMostSeats, 1000);
  world.map = std::make_shared<const Grid>(read_map(root, source));
  world.senses = read_senses(root.section("senses"));
  world.reach = read_range(root, "reach", 1.5);
  world.search_budget = read_int(root, "search_budget", 1, 100'000'000, 200'000);
  for (const Section& section : root.sections("places")) {
    world.places.push_back(read_place(section, *world.map));
  }
  read_items(root, world);

  const Entrance usual{
      .speed = read_int(root, "speed", kTicksPerSecond, 20 * kRunningSpeed, kRunningSpeed)};
  world.guests = read_entrance(root.section("guests"), world, usual);
  for (const Section& section : root.sections("cast")) {
    world.cast.push_back(
        {checked_name(section), lower(section.text("mind")), read_entrance(section, world, usual)});
  }
  if (std::ssize(world.cast) > world.seats) root.fault("seats", "there are fewer than the cast");
  for (const Section& section : root.sections("outcome")) {
    world.outcomes.push_back(read_outcome(section, world));
  }
  return world;
}

WorldSpec load_world_spec(WorldSource& source) {
  const Setting settings = load_settings(source);
  SettingsReader reader(settings);
  WorldSpec world = read_world_spec(reader.root(), source);
  reader.throw_faults();
  return world;
}

}  // namespace hamlet
