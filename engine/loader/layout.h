#pragma once

#include <string>
#include <vector>

#include "engine/loader/map_file.h"
#include "engine/loader/world_spec.h"

namespace hamlet {

/// Reads where things are in a world: its map, places, items and starts, from its settings and
/// from the map's own objects. If the map cannot be read, the rest is checked as far as it can be.
class LayoutReader {
 public:
  /// Fills in the world's map, regions, places and items.
  LayoutReader(const Section& root, WorldSource& source, WorldSpec& world);

  /// How bodies get about unless the settings say otherwise.
  Travel usual_travel() const { return travel_; }
  /// The `start` of a member of the cast, a team or guests; failing that, what the map gives.
  std::vector<Place> read_starts(const Section& section, Travel travel) const;
  bool has_start_named(std::string_view name) const;
  /// Notes a doubt for each place and item that nobody can get to. Call it once starts are known.
  void check_reach() const;

 private:
  /// Something that is there to be reached.
  struct Goal {
    std::string origin;
    std::string what;
    Cell cell;
  };

  /// Gives the grid to the world, and returns the rest.
  MapFile read_map(WorldSource& source);
  /// Replaces the places and items with those of a recording.
  void restore(const PlayedLayout& played);
  void read_place(const Section& section);
  void read_item(const Section& section);
  void add_item(std::string kind, Cell cell, const std::string& origin, bool sealed);
  void adopt(const MapObject& object);
  /// Gives the place its spot. Returns whether it has an open cell.
  bool find_spot(Place& place) const;
  bool has_map() const { return !world_.map->cells.empty(); }

  Section root_;
  WorldSpec& world_;
  Travel travel_ = Travel::kWalking;
  std::vector<Place> map_starts_;
  std::vector<Goal> goals_;
};

}  // namespace hamlet
