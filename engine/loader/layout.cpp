#include "engine/loader/layout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

Cell lowest(Cell a, Cell b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Cell highest(Cell a, Cell b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
Cell last_cell(const Grid& map) { return map.size + Cell{-1, -1, -1}; }

/// The cell of a box that fits and is nearest to a location. It looks in ever larger cubes.
std::optional<Cell> nearest_cell(Vec3 middle, Cell from, Cell to,
                                 const std::function<bool(Cell)>& fits) {
  for (std::int32_t radius = 2;; radius *= 2) {
    const Cell low = highest(from, cell_of(middle) + Cell{-radius, -radius, -radius});
    const Cell high = lowest(to, cell_of(middle) + Cell{radius, radius, radius});
    std::optional<Cell> best;
    for (Cell cell = low; cell.z <= high.z; ++cell.z) {
      for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
        for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
          if ((!best || distance_squared(centre_of(cell), middle) <
                            distance_squared(centre_of(*best), middle)) &&
              fits(cell)) {
            best = cell;
          }
        }
      }
    }
    if ((low == from && high == to) ||
        (best && within(centre_of(*best), middle, radius * kCellSize))) {
      return best;
    }
  }
}

std::string suggest_floor(const Grid& map, Cell near) {
  const auto cell = nearest_cell(centre_of(near), {}, last_cell(map),
                                 [&](Cell other) { return can_stand(map, other); });
  return cell ? "; the nearest floor is at " + to_string(*cell) : "";
}

bool is_cell_list(const Setting& setting) {
  return setting.is_list() && (setting.children.empty() ||
                               !std::holds_alternative<std::string>(setting.children[0].value));
}

/// A place with no spot yet.
std::optional<Place> read_place_box(const Section& section, const Grid& map) {
  const bool is_one_cell = section.has("at");
  const auto a = read_cell(section, is_one_cell ? "at" : "from", map);
  const auto b = is_one_cell ? a : read_cell(section, "to", map);
  if (!a || !b) return std::nullopt;
  return Place{section.name(), lowest(*a, *b), highest(*a, *b)};
}

}  // namespace

std::optional<Cell> read_cell(const Section& section, std::string_view key, const Grid& map) {
  const Setting* setting = section.raw(key);
  std::vector<std::int32_t> parts;
  bool whole_numbers = setting != nullptr && setting->is_list();
  for (std::size_t i = 0; whole_numbers && i < setting->children.size(); ++i) {
    const auto* number = std::get_if<std::int64_t>(&setting->children[i].value);
    whole_numbers = number != nullptr;
    if (!whole_numbers) break;
    parts.push_back(static_cast<std::int32_t>(std::clamp<std::int64_t>(*number, -1, kMostCells)));
  }
  if (!whole_numbers || parts.size() < 2 || parts.size() > 3) {
    section.fault(key, "expected a cell: [column, row] or [column, row, layer]");
    return std::nullopt;
  }
  const Cell cell{parts[0], parts[1], parts.size() == 3 ? parts[2] : 0};
  if (map.contains(cell)) return cell;
  if (!map.cells.empty()) {
    section.fault(key, "outside the map, which runs from [0, 0] to " + to_string(last_cell(map)));
  }
  return std::nullopt;
}

std::optional<Cell> read_open_cell(const Section& section, std::string_view key, const Grid& map) {
  const auto cell = read_cell(section, key, map);
  if (!cell || map.is_open(*cell)) return cell;
  section.fault(key, to_string(*cell) + " is inside a wall" + suggest_floor(map, *cell));
  return std::nullopt;
}

const Place* read_place_name(const Section& section, std::string_view key, const WorldSpec& world) {
  const std::string name = section.text(key);
  const Place* place = world.find_place(name);
  if (place == nullptr) section.choice(key, world.place_names());
  return place;
}

std::vector<Place> read_place_names(const Section& section, std::string_view key,
                                    const WorldSpec& world) {
  std::vector<Place> places;
  for (const std::string& name : section.texts(key)) {
    const Place* place = world.find_place(name);
    if (place == nullptr) section.choices(key, world.place_names());
    if (place != nullptr) places.push_back(*place);
  }
  return places;
}

LayoutReader::LayoutReader(const Section& root, WorldSource& source, WorldSpec& world)
    : root_(root), world_(world), doors_(root, world) {
  MapFile map = read_map(source);
  const std::vector<MapObject>& objects = map.objects;
  const std::vector<Section> places = root.sections("places");
  const std::vector<Section> items = root.sections("items");
  if (std::max({places.size(), items.size(), objects.size()}) > kMostThings) {
    root.fault("", fmt::format("the limit is {0} places, {0} items and {0} objects of the map",
                               kMostThings));
    root.throw_faults();
  }
  std::vector<std::optional<Place>> boxes;
  boxes.reserve(places.size());
  for (const Section& section : places) boxes.push_back(read_place_box(section, map.grid));
  build_doors(map, boxes);
  if (has_map() && !world.walking->mainland()) {
    root.doubt(root.origin("map"), "every cell of the map is a wall, so nobody can enter");
  }
  for (std::size_t i = 0; i < places.size(); ++i) read_place(places[i], boxes[i]);
  for (const Section& section : items) read_item(section);
  for (const MapObject& object : objects) adopt(object);
  const PlayedLayout* played = source.played_layout({"places", "items"});
  if (map.is_as_played && played != nullptr) restore(*played);
}

void LayoutReader::build_doors(MapFile& map, const std::vector<std::optional<Place>>& places) {
  std::vector<Place> boxes;
  for (const std::optional<Place>& place : places) {
    if (place) boxes.push_back(*place);
  }
  for (const MapObject& object : map.objects) {
    if (object.kind == MapObject::Kind::kPlace)
      boxes.push_back({object.name, object.from, object.to});
  }
  doors_.read(map.objects, boxes, map.grid);
  open_map_ = world_.map = std::make_shared<const Grid>(std::exchange(map.grid, {}));
  open_walking_ = world_.walking = std::make_shared<const Regions>(*world_.map, Travel::kWalking);
  world_.flying = world_.map->size.z > 1
                      ? std::make_shared<const Regions>(*world_.map, Travel::kFlying)
                      : world_.walking;
  if (world_.doors.empty()) return;
  open_map_ = std::make_shared<const Grid>(with_open_doors(world_));
  open_walking_ = std::make_shared<const Regions>(*open_map_, Travel::kWalking);
}

bool LayoutReader::refuse_in_door(Cell cell, const std::string& origin,
                                  std::string_view what) const {
  const Door* door = doors_.door_at(cell);
  if (door == nullptr) return false;
  root_.add_located_faults(fmt::format("{}: {} is in the door {}, at {}{}", origin, what,
                                       quote(door->name), to_string(cell),
                                       suggest_floor(*world_.map, cell)));
  return true;
}

std::optional<Cell> LayoutReader::read_free_cell(const Section& section,
                                                 std::string_view key) const {
  const auto cell = read_open_cell(section, key, *open_map_);
  const char* what = key == "start" ? "the start" : "the item";
  return cell && refuse_in_door(*cell, section.origin(key), what) ? std::nullopt : cell;
}

void LayoutReader::restore(const PlayedLayout& played) {
  const Grid& map = *world_.map;
  const bool places_fit = std::ranges::all_of(played.places, [&](const Place& place) {
    return map.contains(place.from) && map.contains(place.to) && open_map_->is_open(place.spot) &&
           lowest(place.from, place.to) == place.from;
  });
  const bool items_fit = std::ranges::all_of(
      played.items, [&](const Item& item) { return map.is_open(cell_of(item.location)); });
  if (!places_fit || !items_fit) {
    return root_.fault("map", "the recorded places and items do not fit the recorded map");
  }
  world_.places = played.places;
  world_.items.clear();
  for (const Item& item : played.items) add_item(item.kind, cell_of(item.location), "", true);
}

MapFile LayoutReader::read_map(WorldSource& source) {
  MapFile map;
  const std::vector<std::string> walls = root_.texts("walls");
  if (root_.has("size") && !root_.has("map")) {
    const std::int64_t side = root_.integer("size", 1, kMostCellsASide);
    map.grid = uniform_grid(side, side, 1, kFloor, "");
  } else if (const std::string file = root_.text("map", ""); file.empty()) {
    root_.fault("map", "name the map's file here, or give the size of an open square");
  } else {
    // The setting is to blame for a file that cannot be opened. A map's faults name their lines.
    bool blames_setting = file != source.main_file();
    try {
      source.read(file);
      blames_setting = false;
      map = load_map(source, file, walls);
    } catch (const InputError& error) {
      if (blames_setting) {
        root_.fault("map", error.what());
      } else {
        root_.add_located_faults(error.what());
      }
    }
  }
  travel_ = map.travel;
  world_.has_tiled_map = map.is_tiled;
  return map;
}

bool LayoutReader::find_spot(Place& place) const {
  const Grid& map = *world_.map;
  const Vec3 corners = centre_of(place.from) + centre_of(place.to);
  const auto most_central = [&](const std::function<bool(Cell)>& fits) {
    return nearest_cell({corners.x / 2, corners.y / 2, corners.z / 2}, place.from, place.to, fits);
  };
  auto spot = most_central(
      [&](Cell cell) { return is_level(map, cell) && open_walking_->on_mainland(cell); });
  if (!spot) spot = most_central([&](Cell cell) { return can_stand(map, cell); });
  if (!spot) spot = most_central([&](Cell cell) { return map.is_open(cell); });
  if (!spot) spot = most_central([&](Cell cell) { return open_map_->is_open(cell); });
  place.spot = spot.value_or(place.from);
  return spot.has_value();
}

void LayoutReader::read_place(const Section& section, const std::optional<Place>& box) {
  const Grid& map = *world_.map;
  Place& place = world_.places.emplace_back(box.value_or(Place{.name = section.name()}));
  if (const auto error = check_name(place.name)) section.fault("", error->text);
  const bool sealed = section.flag("sealed", false);
  if (!box) return;
  if (!find_spot(place)) {
    section.fault("", "every cell of this place is a wall" + suggest_floor(map, place.from));
  } else if (!sealed) {
    destinations_.push_back({section.origin(), "the place " + quote(place.name), place.spot});
  }
}

void LayoutReader::read_item(const Section& section) {
  const std::string kind = section.text("kind");
  if (const auto error = check_name(kind); error && section.has("kind")) {
    section.fault("kind", error->text);
  }
  std::optional<Cell> cell;
  if (const Setting* at = section.raw("at");
      at == nullptr || !std::holds_alternative<std::string>(at->value)) {
    cell = read_free_cell(section, "at");
  } else if (const Place* place = read_place_name(section, "at", world_)) {
    if (!refuse_in_door(place->spot, section.origin("at"), "the item")) cell = place->spot;
  }
  add_item(kind, cell.value_or(Cell{}), section.origin(), section.flag("sealed", false) || !cell);
}

void LayoutReader::add_item(std::string kind, Cell cell, const std::string& origin, bool sealed) {
  if (!sealed) destinations_.push_back({origin, "the item " + quote(kind), cell});
  world_.items.push_back(
      {static_cast<ItemId>(world_.items.size() + 1), std::move(kind), centre_of(cell)});
}

void LayoutReader::adopt(const MapObject& object) {
  using Kind = MapObject::Kind;
  const Grid& map = *world_.map;
  Place place{object.name, highest(object.from, {}), lowest(object.to, last_cell(map))};
  std::string problem;
  if (lowest(place.from, place.to) != place.from) {
    problem = "lies outside the map";
  } else if (!find_spot(place)) {
    problem = "lies inside a wall" + (object.guessed ? "" : suggest_floor(map, place.from));
  } else if (const auto error = check_name(object.name); error && object.kind != Kind::kStart) {
    problem = "needs a name: " + error->text;
  }
  if (!problem.empty()) {
    if ((!object.guessed && object.kind != Kind::kDoor) || object.kind == Kind::kStart) {
      root_.doubt(object.origin, fmt::format("the object {} {}", quote(object.name), problem));
    }
  } else if (object.kind == Kind::kStart) {
    if (!refuse_in_door(place.spot, object.origin, "the start")) {
      map_starts_.push_back(std::move(place));
    }
  } else if (object.kind == Kind::kItem) {
    if (object.guessed ? doors_.door_at(place.spot) != nullptr
                       : refuse_in_door(place.spot, object.origin, "the item")) {
      return;
    }
    add_item(object.name, place.spot, object.origin, object.sealed || object.guessed);
  } else {
    for (int suffix = 2; world_.find_place(place.name) != nullptr; ++suffix) {
      place.name = fmt::format("{}_{}", object.name, suffix);
    }
    if (!object.sealed && !object.guessed) {
      destinations_.push_back({object.origin, "the place " + quote(place.name), place.spot});
    }
    world_.places.push_back(std::move(place));
  }
}

std::vector<Place> LayoutReader::read_starts(const Section& section, Travel travel) const {
  std::vector<Place> starts;
  const Setting* start = section.raw("start");
  if (start == nullptr) {
    if (map_starts_.empty()) return starts;
    // A start that bears the name of one of the cast, or of a team, is for them alone.
    std::vector<std::string> owners = root_.section("cast").keys();
    for (const std::string& team : root_.section("teams").keys()) owners.push_back(team);
    std::vector<Place> common;
    for (const Place& place : map_starts_) {
      if (equals_any_case(place.name, section.name())) starts.push_back(place);
      if (!is_listed(owners, place.name)) common.push_back(place);
    }
    return starts.empty() ? common : starts;
  }
  if (is_cell_list(*start)) {
    const auto cell = read_free_cell(section, "start");
    if (!cell) return starts;
    if (travel == Travel::kWalking && !can_stand(*world_.map, *cell)) {
      section.doubt(section.origin("start"), "the start " + to_string(*cell) + " is in the air" +
                                                 suggest_floor(*world_.map, *cell));
    }
    return {{.from = *cell, .to = *cell, .spot = *cell}};
  }
  for (const std::string& name : section.texts("start")) {
    const Place* place = world_.find_place(name);
    if (place == nullptr && !name.empty()) place = find_named(map_starts_, name);
    if (place == nullptr) {
      std::vector<std::string> names = world_.place_names();
      for (const Place& known : map_starts_) {
        if (!known.name.empty()) names.push_back(known.name);
      }
      section.choices("start", names);
    } else if (!refuse_in_door(place->spot, section.origin("start"), "the start")) {
      starts.push_back(*place);
    }
  }
  return starts;
}

bool LayoutReader::has_start_named(std::string_view name) const {
  return find_named(map_starts_, name) != nullptr;
}

void LayoutReader::check() const {
  doors_.check_keys_and_teams();
  check_reach();
}

void LayoutReader::check_reach() const {
  // A script may open any way.
  if (!has_map() || !world_.scripts.empty()) return;
  const auto ground = [&](Cell cell, Travel travel) {
    return travel == Travel::kWalking ? landing(*open_map_, cell) : cell;
  };
  const auto open_flying = world_.doors.empty()
                               ? world_.flying
                               : std::make_shared<const Regions>(*open_map_, Travel::kFlying);
  std::vector<std::pair<Cell, Travel>> starts;
  const auto add = [&](const Entrance& entrance) {
    for (const Place& start : entrance.starts) starts.emplace_back(start.spot, entrance.travel);
    const auto anywhere = world_.regions(entrance.travel).mainland();
    if (entrance.starts.empty() && anywhere) starts.emplace_back(*anywhere, entrance.travel);
  };
  for (const CastMember& member : world_.cast) add(member.entrance);
  for (const Team& team : world_.teams) {
    if (team.guests) add(*team.guests);
  }
  if (world_.cast.empty() || !world_.guests.starts.empty()) add(world_.guests);
  for (const Destination& destination : destinations_) {
    if (std::ranges::none_of(starts, [&](const auto& start) {
          const auto [cell, travel] = start;
          const Regions& regions = travel == Travel::kWalking ? *open_walking_ : *open_flying;
          return regions.connected(ground(cell, travel), ground(destination.cell, travel));
        })) {
      root_.doubt(destination.origin,
                  fmt::format("{} is unreachable: no path leads to {} from any start; open a way "
                              "to it, or give it sealed = true",
                              destination.what, to_string(destination.cell)));
    }
  }
}

}  // namespace hamlet
