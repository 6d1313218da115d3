#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/loader/map_file.h"
#include "engine/loader/tiled/tile.h"

// `tile` is the object's tile, or null if it is a shape.

namespace hamlet::tiled {

/// What an object is to a world, by its class, its layer's name or its own. Nothing for scenery.
/// Throws InputError.
std::optional<MapObject> interpret(const Element& object, const Tile* tile, std::string_view layer,
                                   const Placement& placement, bool may_be_door);

bool has_class_of_door(const Element& object);

/// Whether the object says itself that it is a wall, or its tile does.
bool is_solid(const Element& object, const Tile* tile);

/// What an object blocks if it is a wall, in cells. Throws InputError.
std::vector<Outline> walls_of(const Element& object, const Tile* tile, const Placement& placement);

}  // namespace hamlet::tiled
