#pragma once

#include <algorithm>

#include "engine/loader/doors.h"
#include "tests/fuzz/target.h"

/// What the rest of the program takes for granted of a value, wherever it was read from.
namespace hamlet::fuzz {

inline void require_sound(const Grid& map) {
  const Cell size = map.size;
  require(std::min({size.x, size.y, size.z}) >= 1, "a map has cells");
  require(1.0 * size.x * size.y * size.z == static_cast<double>(map.cells.size()),
          "its cells fill a map");
}

inline void require_sound(const WorldSpec& world) {
  const Grid& map = *world.map;
  require_sound(map);
  const Grid open_map = with_open_doors(world);
  for (const Place& place : world.places) {
    require(map.contains(place.from) && map.contains(place.to), "places are inside", place.name);
    require(open_map.is_open(place.spot), "a place can be stood in", place.name);
    require(world.find_place(place.name) == &place, "a place has its own name", place.name);
  }
  for (const Item& item : world.items) {
    require(map.is_open(cell_of(item.location)), "an item lies in the open", item.kind);
  }
}

}  // namespace hamlet::fuzz
