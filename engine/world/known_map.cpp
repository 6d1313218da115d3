#include "engine/world/known_map.h"

#include <algorithm>

#include "engine/world/strides.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// A box of the known map as a map of its own, whose first cell is `low`.
Grid known_part(const StepContext& context, const Actor& actor, Cell low, Cell high) {
  Grid part{.size = {high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
  for_each_in_box(low, high, [&](Cell cell) { part.cells += known_kind(context, actor, cell); });
  return part;
}

}  // namespace

char known_kind(const StepContext& context, const Actor& actor, Cell cell) {
  const Grid& map = *context.spec.map;
  if (!map.contains(cell)) return kWall;
  const auto known = actor.known_cells.find(static_cast<std::uint32_t>(map.index_of(cell)));
  return known != actor.known_cells.end() ? known->second : kind_at(map, cell);
}

Vec3 known_rest(const StepContext& context, const Actor& actor, Vec3 location) {
  if (actor.known_cells.empty()) return at_rest(*context.spec.map, location);
  const Cell cell = cell_of(location);
  const Vec3 corner{cell.x * kCellSize, cell.y * kCellSize, 0};
  return corner + at_rest(known_part(context, actor, {cell.x, cell.y, 0}, cell), location - corner);
}

bool is_known_plain(const StepContext& context, const Actor& actor, Cell a, Cell b) {
  if (actor.known_cells.empty()) return is_plain_between(*context.spec.map, a, b, actor.travel);
  if (!may_be_plain_between(a, b)) return false;
  // With the layer below, which may give footing.
  const Grid part = known_part(context, actor, {std::min(a.x, b.x), std::min(a.y, b.y), a.z - 1},
                               {std::max(a.x, b.x), std::max(a.y, b.y), a.z});
  return is_plain_between(part, {0, 0, 1}, part.size + Cell{-1, -1, -1}, actor.travel);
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

ChangedCells doors_expected_open(const StepContext& context, const Actor& actor) {
  ChangedCells cells;
  for (const Door& door : context.spec.doors) {
    if (!opens_for(door, context.state, actor)) continue;
    for (const Cell cell : door.cells) {
      if (known_kind(context, actor, cell) != kWall) continue;
      cells[static_cast<std::uint32_t>(context.map().index_of(cell))] = kFloor;
    }
  }
  return cells;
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
  // A new way passes through the cell or beside it. A wall opens one only as footing.
  constexpr std::int32_t kDetour = 6 * kCellSize;
  const Vec3 through = centre_of(cell);
  return (map.is_open(cell) || map.size.z > 1) &&
         distance(actor.body.location, through) + distance(through, last) < length + kDetour;
}

Event cell_event(const Grid& map, CellChange change) {
  const Cell cell = map.cell_at(change.index);
  return {.kind = std::string(event_kind::kCell),
          .detail = std::string(1, change.kind),
          .attributes = {{"cell", Field{cell.x, cell.y, cell.z}}}};
}

}  // namespace hamlet
