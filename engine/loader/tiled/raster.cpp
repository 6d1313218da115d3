#include "engine/loader/tiled/raster.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hamlet::tiled {
namespace {

/// A line that ends this near to a row of centres reaches it, so that two that all but meet there
/// leave no gap.
constexpr double kLineReach = 0.125;
/// A crossing is sorted and may be kept as a strip, so it costs more than a cell.
constexpr std::int64_t kCellsACrossing = 8;

/// A side of an outline, and the rows that it passes.
struct Side {
  Point top;
  Point bottom;
  std::int32_t first_row;
  std::int32_t last_row;

  double x_at(double y) const {
    const double part = std::clamp((y - top.y) / (bottom.y - top.y), 0.0, 1.0);
    return top.x + (bottom.x - top.x) * part;
  }
};

/// The first and the last cell whose centre lies after `low` and not after `high`.
std::pair<std::int32_t, std::int32_t> centres_between(double low, double high) {
  return {index_at(low + 0.5), index_at(high - 0.5)};
}

/// Those that pass a row of the window, by their first rows.
std::vector<Side> sides_of(const Outline& outline, const Window& window, const WorkMeter& meter) {
  const std::vector<Point>& points = outline.points;
  const double reach = outline.is_line ? kLineReach : 0;
  std::vector<Side> sides;
  std::int64_t work = std::ssize(points);
  for (std::size_t i = outline.is_line ? 1 : 0; i < points.size(); ++i) {
    const auto [top, bottom] = std::minmax(points[i], points[(i == 0 ? points.size() : i) - 1],
                                           [](Point a, Point b) { return a.y < b.y; });
    const auto [first, last] = centres_between(top.y - reach, bottom.y + reach);
    const Side side{top, bottom, std::max(first, window.top), std::min(last, window.bottom)};
    if (top.y == bottom.y || side.first_row > side.last_row) continue;
    sides.push_back(side);
    work += kCellsACrossing * (side.last_row - side.first_row + 1);
  }
  meter(work);
  std::ranges::sort(sides, {}, &Side::first_row);
  return sides;
}

/// A strip for each stretch of a row's centre line that lies inside the outline.
std::vector<Strip> scan_rows(const Outline& outline, const Window& window, const WorkMeter& meter) {
  const std::vector<Side> sides = sides_of(outline, window, meter);
  const std::size_t ends = outline.is_line ? 1 : 2;
  std::vector<Strip> strips;
  std::vector<Side> active;
  std::vector<double> crossings;
  auto next = sides.begin();
  for (std::int32_t row = 0; next != sides.end() || !active.empty(); ++row) {
    if (active.empty()) row = next->first_row;
    for (; next != sides.end() && next->first_row == row; ++next) active.push_back(*next);
    crossings.clear();
    for (const Side& side : active) crossings.push_back(side.x_at(row + 0.5));
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + ends <= crossings.size(); i += ends) {
      const double low = crossings[i];
      const double high = crossings[i + ends - 1];
      // A line along the window's edge takes no cell, whichever edge it is.
      if (high <= window.left) continue;
      auto [first, last] = centres_between(low, high);
      if (first > last) first = last = index_at((low + high) / 2);
      first = std::max(first, window.left);
      last = std::min(last, window.right);
      if (first <= last) strips.push_back({first, row, last - first + 1});
    }
    std::erase_if(active, [&](const Side& side) { return side.last_row == row; });
  }
  return strips;
}

/// A strip in each row for the cells that a slanted side passes through. They share edges, and
/// not only corners.
void trace_side(Point top, Point bottom, const Window& window, const WorkMeter& meter,
                std::vector<Strip>& strips) {
  if (top.x == bottom.x || top.y == bottom.y) return;
  if (top.y > bottom.y) std::swap(top, bottom);
  const auto index_before = [](double end) { return -index_at(-end) - 1; };
  const Side side{top, bottom, std::max(index_at(top.y), window.top),
                  std::min(index_before(bottom.y), window.bottom)};
  const std::int32_t right = std::min(index_before(std::max(top.x, bottom.x)), window.right);
  meter(kCellsACrossing * std::max(side.last_row - side.first_row + 1, 0));
  for (std::int32_t row = side.first_row; row <= side.last_row; ++row) {
    const auto [low, high] = std::minmax({side.x_at(row), side.x_at(row + 1)});
    const std::int32_t first = std::max(index_at(low), window.left);
    const std::int32_t last = std::min(index_at(high), right);
    if (first <= last) strips.push_back({first, row, last - first + 1});
  }
}

/// Whether it is a line, or on average less than half a cell thick.
bool is_thin(const Outline& outline) {
  double twice_area = 0;
  double perimeter = 0;
  Point a = outline.points.back();
  for (const Point b : outline.points) {
    twice_area += a.x * b.y - b.x * a.y;
    perimeter += std::hypot(b.x - a.x, b.y - a.y);
    a = b;
  }
  return outline.is_line || std::abs(twice_area) < perimeter / 2;
}

/// An outline's reach along one axis.
struct AxisRange {
  double low;
  double high;

  AxisRange(const Outline& outline, double Point::* along)
      : low(std::ranges::min(outline.points, {}, along).*along),
        high(std::ranges::max(outline.points, {}, along).*along) {}

  bool passes_a_centre() const {
    const auto [first, last] = centres_between(low, high);
    return first <= last;
  }
  bool is_long() const { return high - low > 1.5; }
  std::int32_t middle() const { return index_at((low + high) / 2); }
};

}  // namespace

std::vector<Strip> rasterize(Outline outline, const Window& window, const WorkMeter& meter) {
  // A quarter turn leaves rounding errors, which must not decide on which side of a centre it is.
  constexpr double kFineness = 1 << 20;
  for (Point& point : outline.points) {
    point = {std::round(point.x * kFineness) / kFineness,
             std::round(point.y * kFineness) / kFineness};
  }
  std::vector<Strip> strips = scan_rows(outline, window, meter);
  const AxisRange across(outline, &Point::x);
  const AxisRange down(outline, &Point::y);
  if ((across.is_long() || down.is_long()) && is_thin(outline)) {
    const std::vector<Point>& points = outline.points;
    for (std::size_t i = outline.is_line ? 1 : 0; i < points.size(); ++i) {
      trace_side(points[(i == 0 ? points.size() : i) - 1], points[i], window, meter, strips);
    }
  } else if (!across.passes_a_centre() && !down.passes_a_centre()) {
    const Strip middle{across.middle(), down.middle(), 1};
    if (middle.x >= window.left && middle.x <= window.right && middle.y >= window.top &&
        middle.y <= window.bottom) {
      strips.push_back(middle);
    }
  }
  // The columns add only where it is thin; the rows have the rest.
  for (Point& point : outline.points) std::swap(point.x, point.y);
  for (const Strip column :
       scan_rows(outline, {window.top, window.left, window.bottom, window.right}, meter)) {
    if (column.length == 1) strips.push_back({column.y, column.x, 1});
  }
  return strips;
}

}  // namespace hamlet::tiled
