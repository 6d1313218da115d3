#include "engine/loader/tiled/outline.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hamlet/proto/text.h"

namespace hamlet::tiled {
namespace {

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

/// A rectangle whose corners are quarters of an ellipse with these radii.
Outline rounded(Point size, Point radius) {
  constexpr int kSidesAQuarter = 16;
  Outline outline;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Point centre{quarter % 3 == 0 ? size.x - radius.x : radius.x,
                       quarter < 2 ? size.y - radius.y : radius.y};
    for (int side = 0; side <= kSidesAQuarter; ++side) {
      const double angle = std::numbers::pi / 2 * (quarter + double(side) / kSidesAQuarter);
      outline.points.push_back(
          {centre.x + radius.x * std::cos(angle), centre.y + radius.y * std::sin(angle)});
    }
  }
  return outline;
}

}  // namespace

Outline rectangle(Point corner, Point size) {
  const auto [x, y] = corner;
  return {{{x, y}, {x + size.x, y}, {x + size.x, y + size.y}, {x, y + size.y}}};
}

bool has_extent(const Element& object) {
  if (object.child("text") != nullptr || object.child("point") != nullptr) return false;
  return object.child("polygon") != nullptr || object.child("polyline") != nullptr ||
         object.number("width") != 0 || object.number("height") != 0;
}

Outline outline_of(const Element& object) {
  if (const Element* polygon = object.child("polygon")) return {read_points(*polygon)};
  if (const Element* line = object.child("polyline")) return {read_points(*line), true};
  const Point size{object.number("width"), object.number("height")};
  if (object.child("ellipse") != nullptr) return rounded(size, {size.x / 2, size.y / 2});
  const double radius = std::min(size.x, size.y) / 2;
  return object.child("capsule") != nullptr ? rounded(size, {radius, radius}) : rectangle({}, size);
}

Point aligned_corner(Point size, std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") alignment = "bottomleft";
  const auto share = [](bool at_start, bool at_end) { return (1.0 - at_start + at_end) / 2; };
  return {-size.x * share(alignment.ends_with("left"), alignment.ends_with("right")),
          -size.y * share(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

Outline placed(Outline outline, const Element& object, const Placement& placement) {
  const double angle = object.number("rotation") * std::numbers::pi / 180;
  const Point at{object.number("x") + placement.offset.x, object.number("y") + placement.offset.y};
  for (Point& point : outline.points) {
    point = {(at.x + point.x * std::cos(angle) - point.y * std::sin(angle)) / placement.tile.x,
             (at.y + point.x * std::sin(angle) + point.y * std::cos(angle)) / placement.tile.y};
  }
  return outline;
}

std::int32_t index_at(double cells) {
  return static_cast<std::int32_t>(std::clamp(std::floor(cells), -1e6, 1e6));
}

}  // namespace hamlet::tiled
