#include "engine/loader/tiled/painter.h"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "engine/loader/map_file.h"
#include "hamlet/proto/terrain.h"

namespace hamlet::tiled {
namespace {

/// Bounds the work for many layers or shapes that each span a large map.
constexpr std::int64_t kMostCellsDrawn = 8 * kMostCells;
constexpr Strip kOwnCell{0, 0, 1};

std::int64_t cells_in(const std::vector<Strip>& strips) {
  std::int64_t cells = 0;
  for (const Strip& strip : strips) cells += strip.length;
  return cells;
}

/// The same cells, each in one strip.
std::vector<Strip> merged(std::vector<Strip> strips) {
  std::ranges::sort(strips, {}, [](const Strip& strip) { return std::tuple(strip.y, strip.x); });
  std::vector<Strip> result;
  for (const Strip& strip : strips) {
    Strip* last = result.empty() ? nullptr : &result.back();
    if (last != nullptr && last->y == strip.y && last->x + last->length >= strip.x) {
      last->length = std::max(last->length, strip.x + strip.length - last->x);
    } else {
      result.push_back(strip);
    }
  }
  return result;
}

}  // namespace

void Painter::count(const Element& cause, std::int64_t cells) {
  counted_ += cells;
  if (counted_ > kMostCellsDrawn) {
    faults_.stop(
        fmt::format("{}: the limit is {} cells over all layers", cause.origin, kMostCellsDrawn));
  }
}

Footprint Painter::footprint(const Element& cause, const Tile& tile, std::uint32_t number,
                             char kind, const Placement& placement) {
  if (kind != kWall && kind != kFloor) return {.special = kind};
  const Point size = tile.fits_cell ? placement.tile : tile.size;
  // A tile stands on the bottom left corner of its cell.
  const TileBox box{
      {placement.offset.x, placement.offset.y + placement.tile.y - size.y}, size, number};
  const auto strips_of = [&](std::vector<Outline> outlines) {
    const Window reach{-grid_.size.x, -grid_.size.y, grid_.size.x, grid_.size.y};
    std::vector<Strip> all;
    for (Outline& outline : outlines) {
      for (Point& point : outline.points)
        point = {point.x / placement.tile.x, point.y / placement.tile.y};
      const auto strips = rasterize(outline, reach, [&](auto work) { count(cause, work); });
      all.insert(all.end(), strips.begin(), strips.end());
    }
    return merged(std::move(all));
  };
  Footprint footprint;
  // The ground has a floor everywhere, so there the tile's size does not matter.
  footprint.floor =
      placement.level > 0 ? strips_of({drawn_image(tile, box)}) : std::vector{kOwnCell};
  if (kind == kWall) footprint.walls = strips_of(drawn_walls(tile, box));
  footprint.extra_cells =
      std::max<std::int64_t>({cells_in(footprint.floor), cells_in(footprint.walls), 1}) - 1;
  return footprint;
}

void Painter::draw(const Element& cause, const Footprint& footprint, Cell at) {
  count(cause, footprint.extra_cells);
  if (footprint.special != 0) fill({kOwnCell}, at, footprint.special);
  fill(footprint.floor, at, kFloor);
  fill(footprint.walls, at, kWall);
}

bool Painter::draw_wall(const Element& cause, const Outline& outline, std::int32_t level) {
  const auto strips = rasterize(outline, {0, 0, grid_.size.x - 1, grid_.size.y - 1},
                                [&](auto work) { count(cause, work); });
  count(cause, cells_in(strips));
  fill(strips, {0, 0, level}, kWall);
  return !strips.empty();
}

void Painter::fill(const std::vector<Strip>& strips, Cell at, char kind) {
  for (const Strip& strip : strips) {
    for (Cell cell = at + Cell{strip.x, strip.y}; cell.x < at.x + strip.x + strip.length;
         ++cell.x) {
      if (!grid_.contains(cell)) continue;
      char& old = grid_.cells[grid_.index_of(cell)];
      if (old != kWall && (kind != kFloor || old == kAir)) old = kind;
      has_drawn_walls_ = has_drawn_walls_ || kind == kWall;
    }
  }
}

}  // namespace hamlet::tiled
