#include <algorithm>

#include "lab/report/tables.h"

namespace hamlet::report {
namespace {

using analysis::MapOverview;
using analysis::Survey;

/// A square is wall if most of its cells are. Each row of the table is a run of such squares.
void add_walls(const MapOverview& overview, Table& table) {
  const Cell size = overview.map.size;
  const std::int32_t square = overview.square();
  const auto is_wall = [&](Cell corner) {
    int balance = 0;
    for (Cell cell = corner; cell.y < std::min(corner.y + square, size.y); ++cell.y) {
      for (cell.x = corner.x; cell.x < std::min(corner.x + square, size.x); ++cell.x) {
        balance += overview.map.is_open(cell) ? -1 : 1;
      }
    }
    return balance > 0;
  };
  for (std::int32_t z = 0; z <= overview.layer_of({0, 0, size.z - 1}); ++z) {
    for (std::int32_t y = 0; y < size.y; y += square) {
      for (std::int32_t x = 0; x < size.x; x += square) {
        const std::int32_t from = x;
        while (x < size.x && is_wall({x, y, z})) x += square;
        if (x > from) table.rows.push_back({"wall", "", z, from, y, x, y + square});
      }
    }
  }
}

}  // namespace

std::vector<Table> map_tables(const Survey& survey, const RunNaming& naming) {
  Table map{"map", {"kind", "name", "layer", "x1", "y1", "x2", "y2"}};
  Table heat{"heat", {"who", "setting", "layer", "x", "y", "size", "seconds_a_run"}};
  Table trails{"trails", {"who", "setting", "seed", "time", "layer", "x", "y"}};
  if (!survey.overview || !survey.spec.with_movement) return {map, heat, trails};
  const MapOverview& overview = *survey.overview;
  const std::int32_t square = overview.square();
  map.rows.push_back({"bounds", "", 0, 0, 0, overview.map.size.x, overview.map.size.y});
  add_walls(overview, map);
  for (const auto& [name, from, to, spot] : overview.places) {
    map.rows.push_back(
        {"place", name, overview.layer_of(from), from.x, from.y, to.x + 1, to.y + 1});
  }
  for (const auto& [setting, detail] : survey.details) {
    const std::string label = naming.combination(setting).label;
    for (const auto& [who, squares] : detail.heat) {
      for (const auto& [where, ticks] : squares) {
        heat.rows.push_back({who, label, where[2], where[0] * square, where[1] * square, square,
                             seconds_of(ticks) / static_cast<double>(detail.stories_on_map)});
      }
    }
    for (const auto& [key, steps] : detail.trails) {
      for (const auto& [tick, location] : steps) {
        trails.rows.push_back({key.first, label, naming.seed_of(key.second), seconds_of(tick),
                               overview.layer_of(cell_of(location)), 1.0 * location.x / kCellSize,
                               1.0 * location.y / kCellSize});
      }
    }
  }
  return {std::move(map), std::move(heat), std::move(trails)};
}

}  // namespace hamlet::report
