#include "engine/loader/doors.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {

void DoorReader::fault(const UncheckedDoor& draft, std::string_view key,
                       const std::string& cause) const {
  if (draft.section) return draft.section->fault(key, cause);
  root_.add_located_faults(
      fmt::format("{}: the door {}: {}", draft.object.origin, quote(draft.object.name), cause));
}

bool DoorReader::read_box(const Section& section, const std::vector<Place>& boxes, const Grid& map,
                          MapObject& door) const {
  const Setting* at = section.raw("at");
  if (at != nullptr ? !std::holds_alternative<std::string>(at->value)
                    : section.has("from") || section.has("to")) {
    const auto a = read_cell(section, at != nullptr ? "at" : "from", map);
    const auto b = at != nullptr ? a : read_cell(section, "to", map);
    door.from = a.value_or(Cell{});
    door.to = b.value_or(Cell{});
    return a && b;
  }
  const Place* place = find_named(boxes, at != nullptr ? section.text("at") : section.name());
  if (place != nullptr) {
    door.from = place->from;
    door.to = place->to;
  } else if (at != nullptr) {
    std::vector<std::string> names;
    names.reserve(boxes.size());
    for (const Place& box : boxes) names.push_back(box.name);
    section.fault("at", "there is no place " + quote(section.text("at")) +
                            did_you_mean(section.text("at"), names));
  } else {
    section.fault("", "say where it is: at = [column, row], from and to, or at = PLACE");
  }
  return place != nullptr;
}

/// A table that bears the name of a door on the map lies over that door's properties.
void DoorReader::read_table(const Section& section, const std::vector<Place>& boxes,
                            const Grid& map) {
  const auto drawn = std::ranges::find_if(drafts_, [&](const UncheckedDoor& draft) {
    return !draft.section && equals_any_case(draft.object.name, section.name());
  });
  const bool is_drawn = drawn != drafts_.end();
  MapObject door = is_drawn ? drawn->object : MapObject{.name = section.name()};
  door.key = section.text("key", door.key);
  door.team = section.text("team", door.team);
  door.uses_key = section.flag("uses_key", door.uses_key);
  if (section.has("stays_open")) door.stays_open = section.flag("stays_open");
  const bool says_where = section.has("at") || section.has("from") || section.has("to");
  if ((says_where || !is_drawn) && !read_box(section, boxes, map, door)) return;
  (is_drawn ? *drawn : drafts_.emplace_back()) = UncheckedDoor{std::move(door), section};
}

std::string DoorReader::error_in(const MapObject& door, const Grid& map) const {
  if (const auto error = check_name(door.name)) return error->text;
  if (const auto error = check_name(door.key); error && !door.key.empty()) {
    return "its key is a kind of item: " + error->text;
  }
  if (door.uses_key && door.key.empty()) return "it has uses_key, but no key";
  if (!map.contains(door.from) || !map.contains(door.to)) return "it reaches outside the map";
  std::size_t cells = 1;
  for (const auto axis : {&Cell::x, &Cell::y, &Cell::z}) {
    cells *= static_cast<std::size_t>(std::abs(door.to.*axis - door.from.*axis) + 1);
  }
  if (doors_by_cell_.size() + cells > kMostDoorCells) {
    return fmt::format("the limit is {} cells in all doors together", kMostDoorCells);
  }
  std::string problem;
  for_each_in_box(door.from, door.to, [&](Cell cell) {
    if (!problem.empty()) return;
    if (const Door* other = door_at(cell)) {
      problem =
          fmt::format("{} is part of the door {} already", to_string(cell), quote(other->name));
    } else if (const char kind = kind_at(map, cell); kind != kFloor && kind != kWall) {
      problem =
          to_string(cell) + " is air, stairs or a ladder; a door stands on floor, or in a wall";
    }
  });
  return problem;
}

void DoorReader::read(const std::vector<MapObject>& objects, const std::vector<Place>& boxes,
                      Grid& map) {
  std::map<std::string, int> name_counts;
  for (const MapObject& object : objects) {
    if (object.kind != MapObject::Kind::kDoor) continue;
    std::string& name = drafts_.emplace_back(UncheckedDoor{object}).object.name;
    const std::string stem = name = name.empty() ? "door" : name;
    while (!name_counts.try_emplace(lower(name), 1).second) {
      name = fmt::format("{}_{}", stem, ++name_counts[lower(stem)]);
    }
  }
  const std::vector<Section> tables = root_.sections("doors");
  if (std::max(tables.size(), drafts_.size()) > kMostDoorCells) {
    root_.fault("doors",
                fmt::format("the limit is {} cells in all doors together", kMostDoorCells));
    root_.throw_faults();
  }
  for (const Section& section : tables) read_table(section, boxes, map);
  if (map.cells.empty()) return drafts_.clear();
  for (UncheckedDoor& draft : std::exchange(drafts_, {})) {
    const MapObject& object = draft.object;
    if (const std::string problem = error_in(object, map); !problem.empty()) {
      fault(draft, "", problem);
      continue;
    }
    // A door that took the key would otherwise lock its opener in.
    Door door{.name = object.name,
              .key = object.key,
              .team = object.team,
              .stays_open = object.stays_open.value_or(object.uses_key),
              .uses_key = object.uses_key};
    for_each_in_box(object.from, object.to, [&](Cell cell) {
      door.cells.push_back(cell);
      doors_by_cell_[{cell.x, cell.y, cell.z}] = world_.doors.size();
      map.cells[map.index_of(cell)] = kWall;
    });
    world_.doors.push_back(std::move(door));
    drafts_.push_back(std::move(draft));
  }
}

const Door* DoorReader::door_at(Cell cell) const {
  const auto found = doors_by_cell_.find({cell.x, cell.y, cell.z});
  return found != doors_by_cell_.end() ? &world_.doors[found->second] : nullptr;
}

void DoorReader::check_keys_and_teams() const {
  std::vector<std::string> kinds;
  kinds.reserve(world_.items.size());
  for (const Item& item : world_.items) kinds.push_back(item.kind);
  for (std::size_t i = 0; i < drafts_.size(); ++i) {
    const UncheckedDoor& draft = drafts_[i];
    Door& door = world_.doors[i];
    if (const Team* team = world_.find_team(door.team)) {
      door.team = team->name;
    } else if (!door.team.empty()) {
      fault(draft, "team",
            world_.teams.empty() ? "this world has no [teams]"
                                 : "there is no team " + quote(door.team) +
                                       did_you_mean(door.team, world_.team_names()));
    }
    // A rule module may still make one.
    if (door.key.empty() || is_listed(kinds, door.key) || !world_.rules.children.empty()) continue;
    root_.doubt(draft.section ? draft.section->origin("key") : draft.object.origin,
                fmt::format("the door {} cannot open: no item is of the kind {}{}",
                            quote(door.name), quote(door.key), did_you_mean(door.key, kinds)));
  }
}

Grid with_open_doors(const WorldSpec& world) {
  Grid map = *world.map;
  for (const Door& door : world.doors) {
    for (const Cell cell : door.cells) map.cells[map.index_of(cell)] = kFloor;
  }
  return map;
}

}  // namespace hamlet
