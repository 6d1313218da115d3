#include "engine/loader/tiled/objects.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/loader/tiled/labels.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::tiled {
namespace {

/// With `_` for whatever a name cannot hold.
std::string as_name(std::string_view text) {
  std::string name(trim(text));
  std::ranges::replace_if(name, [](char c) { return !is_name_character(c); }, '_');
  return name;
}

/// In pixels from the object's position. `usual` is its size if it gives none.
TileBox box_of(const Element& object, const Tile& tile, Point usual) {
  const Point size{object.number("width", usual.x), object.number("height", usual.y)};
  return {aligned_corner(size, tile.alignment), size,
          static_cast<std::uint32_t>(object.integer("gid"))};
}

/// An item gets the cell in the middle of the outline; the rest, the cells whose centres lie in
/// its bounding box, and at least that one.
void locate(MapObject& object, const Outline& outline, std::int32_t level) {
  object.from.z = object.to.z = level;
  for (const auto& [along, axis] : {std::pair(&Point::x, &Cell::x), {&Point::y, &Cell::y}}) {
    const auto [low, high] = std::ranges::minmax(outline.points, {}, along);
    const std::int32_t middle = index_at((low.*along + high.*along) / 2);
    const bool is_item = object.kind == MapObject::Kind::kItem;
    object.from.*axis = is_item ? middle : std::min(middle, index_at(low.*along + 0.5));
    object.to.*axis = is_item ? middle : std::max(middle, index_at(high.*along - 0.5));
  }
}

/// Many games have a class `door` of their own, for a way to another map, so it takes one of our
/// properties too.
bool is_door(const Element& object) {
  return has_class_of_door(object) &&
         std::ranges::any_of(split("key team stays_open uses_key", ' '),
                             [&](std::string_view name) { return !object.property(name).empty(); });
}

std::optional<bool> flag_of(const Element& object, std::string_view property) {
  const std::string_view value = object.property(property);
  if (value.empty()) return std::nullopt;
  if (is_true(value) || is_false(value)) return is_true(value);
  object.refuse(fmt::format("{} is true or false, not {}", property, quote(value)));
}

}  // namespace

bool has_class_of_door(const Element& object) { return is_among(object.kind(), "door doors"); }

std::optional<MapObject> interpret(const Element& object, const Tile* tile, std::string_view layer,
                                   const Placement& placement, bool may_be_door) {
  using Kind = MapObject::Kind;
  const TileBox box = tile != nullptr ? box_of(object, *tile, placement.tile) : TileBox();
  const Outline outline = placed(
      tile != nullptr ? rectangle(box.corner, box.size) : outline_of(object), object, placement);
  MapObject result{.name = as_name(object.text("name")),
                   .origin = object.origin,
                   .sealed = is_true(object.property("sealed"))};
  if (may_be_door && is_door(object)) {
    result.kind = Kind::kDoor;
    result.key = as_name(object.property("key"));
    result.team = as_name(object.property("team"));
    result.stays_open = flag_of(object, "stays_open");
    result.uses_key = flag_of(object, "uses_key").value_or(false);
    locate(result, outline, placement.level);
    return result;
  }
  const auto by_class = kind_called(object.kind());
  const auto declared = by_class ? by_class : kind_called(layer);
  if (!declared && (result.name.empty() || object.child("text") != nullptr)) return std::nullopt;
  result.guessed = !declared;
  result.kind = declared.value_or(tile == nullptr ? Kind::kPlace : Kind::kItem);
  if (declared != Kind::kItem && sounds_like_a_start(result.name)) result.kind = Kind::kStart;
  if (result.kind == Kind::kItem) {
    if (!object.property("kind").empty()) result.name = as_name(object.property("kind"));
    if (result.name.empty()) result.name = object.kind().empty() ? "item" : as_name(object.kind());
  }
  locate(result, outline, placement.level);
  return result;
}

bool is_solid(const Element& object, const Tile* tile) {
  if (is_declared_solid(object)) return true;
  return (is_wall_word(object.text("name")) || (tile != nullptr && tile->kind == kWall)) &&
         !is_declared_passable(object);
}

std::vector<Outline> walls_of(const Element& object, const Tile* tile, const Placement& placement) {
  std::vector<Outline> walls = tile != nullptr
                                   ? drawn_walls(*tile, box_of(object, *tile, tile->size))
                                   : std::vector{outline_of(object)};
  for (Outline& wall : walls) wall = placed(std::move(wall), object, placement);
  return walls;
}

}  // namespace hamlet::tiled
