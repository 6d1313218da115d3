#include "engine/world/known_map.h"

#include <cstdlib>

#include "hamlet/proto/text.h"

namespace hamlet {

char known_kind(const StepContext& context, const Actor& actor, Cell cell) {
  const Grid& map = *context.spec.map;
  if (!map.contains(cell)) return kWall;
  const auto known = actor.known_cells.find(static_cast<std::uint32_t>(map.index_of(cell)));
  return known != actor.known_cells.end() ? known->second : kind_at(map, cell);
}

bool knows_box(const StepContext& context, const Actor& actor, Cell a, Cell b) {
  bool knows = true;
  if (context.state.cells.empty()) return knows;
  for_each_in_box(a, b, [&](Cell cell) {
    knows = knows && known_kind(context, actor, cell) == kind_at(context.map(), cell);
  });
  return knows;
}

bool opens_for(const Door& door, const WorldState& state, const Actor& actor) {
  const auto is_key = [&](ItemId item) {
    return equals_any_case(state.item(item).item.kind, door.key);
  };
  return (door.team.empty() || door.team == actor.team) &&
         (door.key.empty() || std::ranges::any_of(actor.carried, is_key));
}

char expected_kind(const StepContext& context, const Actor& actor, Cell cell) {
  const char kind = known_kind(context, actor, cell);
  const auto opens_here = [&](const Door& door) {
    return std::ranges::count(door.cells, cell) != 0 && opens_for(door, context.state, actor);
  };
  return kind == kWall && std::ranges::any_of(context.spec.doors, opens_here) ? kFloor : kind;
}

ChangedCells expected_cells(const StepContext& context, const Actor& actor) {
  ChangedCells cells = actor.known_cells;
  for (const Door& door : context.spec.doors) {
    if (!opens_for(door, context.state, actor)) continue;
    for (const Cell cell : door.cells) {
      cells[static_cast<std::uint32_t>(context.map().index_of(cell))] = kFloor;
    }
  }
  return cells;
}

std::vector<Cell> news_in_sight(const StepContext& context, const Actor& actor) {
  const Grid& map = context.map();
  const ChangedCells& changed = context.state.cells;
  const Cell eye = cell_of(actor.body.location);
  const std::int32_t range = context.spec.senses.sight / kCellSize + 1;
  const std::int32_t left = std::max(eye.x - range, 0);
  const std::int32_t right = std::min(eye.x + range, map.size.x - 1);
  const std::int32_t top = std::max(eye.y - range, 0);
  const auto from = [&](Cell cell) {
    return changed.lower_bound(static_cast<std::uint32_t>(map.index_of(cell)));
  };
  std::vector<Cell> news;
  // It leaps over the changes outside the box of its range, so that far ones cost nothing.
  auto change = from({left, top, std::max(eye.z - range, 0)});
  while (change != changed.end() && news.size() < kMostCellsLearnedATick) {
    const Cell cell = map.cell_at(change->first);
    if (cell.z > eye.z + range) break;
    if (cell.y < top || cell.y > eye.y + range) {
      change = from({left, top, cell.y < top ? cell.z : cell.z + 1});
    } else if (cell.x < left || cell.x > right) {
      change = from({left, cell.x < left ? cell.y : cell.y + 1, cell.z});
    } else {
      if (change->second != known_kind(context, actor, cell) &&
          (cell == eye || context.sight.sees_cell(actor.body, cell))) {
        news.push_back(cell);
      }
      ++change;
    }
  }
  return news;
}

bool bears_on_route(const Grid& map, const Actor& actor, Cell cell) {
  const std::vector<Vec3>& route = actor.motion.route;
  if (route.empty()) return false;
  std::int64_t length = 0;
  Vec3 last = actor.body.location;
  for (auto waypoint = route.rbegin(); waypoint != route.rend(); ++waypoint) {
    const std::int32_t leg = distance(last, *waypoint);
    if (within(*waypoint, centre_of(cell), leg + 2 * kCellSize)) return true;
    length += leg;
    last = *waypoint;
  }
  const Vec3 through = centre_of(cell);
  return map.is_open(cell) &&
         distance(actor.body.location, through) + distance(through, last) < length;
}

Event cell_event(const Grid& map, CellChange change) {
  const Cell cell = map.cell_at(change.index);
  return {.kind = std::string(event_kind::kCell),
          .detail = std::string(1, change.kind),
          .attributes = {{"cell", Field{cell.x, cell.y, cell.z}}}};
}

}  // namespace hamlet
