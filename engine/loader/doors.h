#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/loader/map_file.h"
#include "engine/loader/world_spec.h"

namespace hamlet {

/// In all doors of a world together.
inline constexpr std::size_t kMostDoorCells = 1024;

/// Reads a world's doors, from its map's objects and from `[doors]`.
class DoorReader {
 public:
  DoorReader(const Section& root, WorldSpec& world) : root_(root), world_(world) {}

  /// Gives the world its doors, and makes their cells walls. `boxes` are the places that a door
  /// may be put at.
  void read(const std::vector<MapObject>& objects, const std::vector<Place>& boxes, Grid& map);
  /// Null if the cell is no part of a door.
  const Door* door_at(Cell cell) const;
  /// Call it once the world's items, teams and rules are known.
  void check_keys_and_teams() const;

 private:
  struct UncheckedDoor {
    MapObject object;
    std::optional<Section> section;
  };

  void read_table(const Section& section, const std::vector<Place>& boxes, const Grid& map);
  bool read_box(const Section& section, const std::vector<Place>& boxes, const Grid& map,
                MapObject& door) const;
  /// Why it cannot be built, or nothing.
  std::string error_in(const MapObject& door, const Grid& map) const;
  void fault(const UncheckedDoor& draft, std::string_view key, const std::string& cause) const;

  Section root_;
  WorldSpec& world_;
  std::vector<UncheckedDoor> drafts_;  ///< After read(), one for each door of the world.
  std::map<std::tuple<std::int32_t, std::int32_t, std::int32_t>, std::size_t> doors_by_cell_;
};

/// The world's map with every door open.
Grid with_open_doors(const WorldSpec& world);

}  // namespace hamlet
