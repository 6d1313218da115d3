#include "hamlet/worlds/loader/tiled/objects.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "hamlet/proto/limits.h"
#include "hamlet/proto/text.h"

namespace hamlet::tiled {
namespace {

using Kind = MapObject::Kind;

std::vector<Point> read_points(const Element& line) {
  std::vector<Point> points;
  for (const std::string_view pair : split(trim(line.text("points")), ' ')) {
    const auto parts = split(pair, ',');
    const auto x = parse_number(parts.front());
    const auto y = parse_number(parts.back());
    if (parts.size() != 2 || !x || !y || std::hypot(*x, *y) > UINT32_MAX) {
      line.refuse(quote(pair) + " is not a point");
    }
    points.push_back({*x, *y});
  }
  return points;
}

/// In pixels from the object's own position, before it is rotated.
std::vector<Point> plain_outline(const Element& object, const Frame& frame,
                                 std::string_view alignment) {
  for (const std::string_view tag : {"polygon", "polyline"}) {
    if (const Element* line = object.child(tag)) return read_points(*line);
  }
  const bool is_tile = !object.text("gid").empty();
  const double width = object.number("width", is_tile ? frame.tile.x : 0);
  const double height = object.number("height", is_tile ? frame.tile.y : 0);
  if (object.child("ellipse") != nullptr) {
    constexpr int kCorners = 64;
    std::vector<Point> points;
    for (int i = 0; i < kCorners; ++i) {
      const double angle = 2 * std::numbers::pi * i / kCorners;
      points.push_back({width * (1 + std::cos(angle)) / 2, height * (1 + std::sin(angle)) / 2});
    }
    return points;
  }
  if (!is_tile) {
    alignment = "topleft";
  } else if (alignment.empty() || alignment == "unspecified") {
    alignment = "bottomleft";
  }
  const auto share = [](bool at_start, bool at_end) { return (1.0 - at_start + at_end) / 2; };
  const double x = -width * share(alignment.ends_with("left"), alignment.ends_with("right"));
  const double y = -height * share(alignment.starts_with("top"), alignment.starts_with("bottom"));
  return {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
}

std::int32_t index_at(double cells) {
  return static_cast<std::int32_t>(std::clamp(std::floor(cells), -1e6, 1e6));
}

std::optional<Kind> kind_called(std::string_view word) {
  if (is_among(word, "place places location locations room rooms area areas zone zones")) {
    return Kind::kPlace;
  }
  if (is_among(word, "start starts spawn spawns")) return Kind::kStart;
  if (is_among(word, "item items pickup pickups")) return Kind::kItem;
  return std::nullopt;
}

/// With `_` for whatever a name cannot hold.
std::string as_name(std::string_view text) {
  std::string name(trim(text));
  std::ranges::replace_if(name, [](char c) { return !is_name_character(c); }, '_');
  return name;
}

/// Such as "start", "player-start" or "spawn 2".
bool is_named_like_a_start(std::string name) {
  std::ranges::replace_if(name, [](char c) { return lower(c) < 'a' || lower(c) > 'z'; }, ' ');
  return is_among("start", name) || is_among("spawn", name);
}

}  // namespace

Shape::Shape(const Element& object, const Frame& frame, std::string_view alignment)
    : outline_(plain_outline(object, frame, alignment)) {
  const double angle = object.number("rotation") * std::numbers::pi / 180;
  const Point at{object.number("x") + frame.offset.x, object.number("y") + frame.offset.y};
  for (Point& point : outline_) {
    point = {(at.x + point.x * std::cos(angle) - point.y * std::sin(angle)) / frame.tile.x,
             (at.y + point.x * std::sin(angle) + point.y * std::cos(angle)) / frame.tile.y};
  }
  from_.z = to_.z = middle_.z = frame.level;
  for (const auto& [along, axis] : {std::pair(&Point::x, &Cell::x), {&Point::y, &Cell::y}}) {
    const auto [low, high] = std::ranges::minmax(outline_, {}, along);
    middle_.*axis = index_at((low.*along + high.*along) / 2);
    from_.*axis = std::min(middle_.*axis, index_at(low.*along + 0.5));
    to_.*axis = std::max(middle_.*axis, index_at(high.*along - 0.5));
  }
}

bool Shape::covers(Cell cell) const {
  // A wall that is thinner than a cell still blocks.
  if (from_.x == to_.x || from_.y == to_.y) return true;
  const Point centre{cell.x + 0.5, cell.y + 0.5};
  bool inside = false;
  Point a = outline_.back();
  for (const Point b : outline_) {
    if ((a.y > centre.y) != (b.y > centre.y) &&
        centre.x < a.x + (b.x - a.x) * (centre.y - a.y) / (b.y - a.y)) {
      inside = !inside;
    }
    a = b;
  }
  return inside;
}

std::optional<MapObject> interpret(const Element& object, std::string_view layer,
                                   const Shape& shape) {
  MapObject result{.name = as_name(object.text("name")),
                   .from = shape.from(),
                   .to = shape.to(),
                   .origin = object.origin,
                   .sealed = is_true(object.property("sealed"))};
  const auto by_class = kind_called(object.kind());
  const auto declared = by_class ? by_class : kind_called(layer);
  if (!declared && (result.name.empty() || object.child("text") != nullptr)) return std::nullopt;
  result.guessed = !declared;
  result.kind = declared.value_or(object.text("gid").empty() ? Kind::kPlace : Kind::kItem);
  if (declared != Kind::kItem && is_named_like_a_start(result.name)) result.kind = Kind::kStart;
  if (result.kind == Kind::kItem) {
    if (!object.property("kind").empty()) result.name = as_name(object.property("kind"));
    if (result.name.empty()) result.name = object.kind().empty() ? "item" : as_name(object.kind());
    result.from = result.to = shape.middle();
  }
  return result;
}

}  // namespace hamlet::tiled
