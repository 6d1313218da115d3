#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/loader/doors.h"
#include "engine/loader/map_file.h"
#include "engine/loader/world_spec.h"

namespace hamlet {

/// One name or a list of them. Empty if the key is missing.
std::vector<Place> read_place_names(const Section& section, std::string_view key,
                                    const WorldSpec& world);

/// Reads where things are in a world: its map, doors, places, items and starts, from its settings
/// and from the map's own objects. If the map cannot be read, the rest is checked as far as it can
/// be.
class LayoutReader {
 public:
  /// Fills in the world's map, regions, doors, places and items.
  LayoutReader(const Section& root, WorldSource& source, WorldSpec& world);

  /// How bodies get about unless the settings say otherwise.
  Travel usual_travel() const { return travel_; }
  /// The `start` of a member of the cast, a team or guests; failing that, what the map gives.
  std::vector<Place> read_starts(const Section& section, Travel travel) const;
  bool has_start_named(std::string_view name) const;
  /// Notes the faults in doors' keys and teams, and a doubt for each place and item that nobody can
  /// get to even through doors. Call it once the rest of the world is known.
  void check() const;

 private:
  /// A place or an item, which some start should have a path to.
  struct Destination {
    std::string origin;
    std::string what;
    Cell cell;
  };

  MapFile read_map(WorldSource& source);
  /// Gives the grid to the world, with its doors shut.
  void build_doors(MapFile& map, const std::vector<std::optional<Place>>& places);
  void check_reach() const;
  /// Notes a fault if the cell is a door's, and says whether it is.
  bool refuse_in_door(Cell cell, const std::string& origin, std::string_view what) const;
  std::optional<Cell> read_free_cell(const Section& section, std::string_view key) const;
  /// Replaces the places and items with those of a recording.
  void restore(const PlayedLayout& played);
  void read_place(const Section& section, const std::optional<Place>& box);
  void read_item(const Section& section);
  void add_item(std::string kind, Cell cell, const std::string& origin, bool sealed);
  void adopt(const MapObject& object);
  /// Gives the place its spot. Returns whether it has an open cell.
  bool find_spot(Place& place) const;
  bool has_map() const { return !world_.map->cells.empty(); }

  Section root_;
  WorldSpec& world_;
  DoorReader doors_;
  // With every door open.
  std::shared_ptr<const Grid> open_map_;
  std::shared_ptr<const Regions> open_walking_;
  Travel travel_ = Travel::kWalking;
  std::vector<Place> map_starts_;
  std::vector<Destination> destinations_;
};

}  // namespace hamlet
