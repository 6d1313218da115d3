#include "hamlet/proto/terrain.h"

#include "hamlet/proto/batch.h"

namespace hamlet {
namespace {

Cell beyond(const Grid& map, Cell stairs) { return stairs + rise_of(kind_at(map, stairs)); }

Neighbours walking_steps(const Grid& map, Cell from) {
  Neighbours steps;
  if (!can_stand(map, from)) return steps;
  for (const Cell step : {Cell{1, 0}, Cell{0, 1}, Cell{-1, 0}, Cell{0, -1}}) {
    const auto entered = walk_across(map, from, from + step);
    if (entered && can_stand(map, *entered)) steps.add(*entered);
    const Cell side{-step.y, step.x};
    if (is_level(map, from) && is_level(map, from + step) && is_level(map, from + side) &&
        is_level(map, from + step + side)) {
      steps.add(from + step + side);
    }
  }
  for (const Cell rung : {above(from), below(from)}) {
    if (kind_at(map, from) == kLadder && kind_at(map, rung) == kLadder) steps.add(rung);
  }
  return steps;
}

/// A step is clear if its whole box is, which holds if the smaller boxes inside it are clear and
/// its last cell can be entered. Each offset runs 0, 1, -1, so that smaller boxes come first.
Neighbours flying_steps(const Grid& map, Cell from) {
  Neighbours steps;
  if (!map.is_open(from)) return steps;
  constexpr std::array kOffsets{0, 1, -1};
  std::array<bool, 27> clear{true};
  for (std::size_t i = 1; i < clear.size(); ++i) {
    const std::size_t x = i % 3;
    const std::size_t y = i / 3 % 3;
    const std::size_t z = i / 9;
    if ((x != 0 && !clear[i - x]) || (y != 0 && !clear[i - 3 * y]) ||
        (z != 0 && !clear[i - 9 * z])) {
      continue;
    }
    const Cell to = from + Cell{kOffsets[x], kOffsets[y], kOffsets[z]};
    clear[i] = z == 0 ? map.is_open(to) : can_fly_across(map, {to.x, to.y, from.z}, to);
    if (clear[i]) steps.add(to);
  }
  return steps;
}

}  // namespace

std::optional<CellNews> cell_news_in(const Event& event, const Grid& map) {
  if (event.kind != event_kind::kCell || !event.actor.empty()) return std::nullopt;
  const auto* at = find_attribute<Field>(event.attributes, "cell");
  if (at == nullptr || at->size() != 3 || event.detail.size() != 1) return std::nullopt;
  const CellNews news{{(*at)[0], (*at)[1], (*at)[2]}, event.detail[0]};
  return map.contains(news.cell) && is_cell_kind(news.kind) ? std::optional(news) : std::nullopt;
}

Cell landing(const Grid& map, Cell cell) {
  while (map.is_open(cell) && !can_stand(map, cell)) cell = below(cell);
  return cell;
}

std::optional<Cell> top_of_stairs(const Grid& map, Cell cell) {
  if (!is_stairs(kind_at(map, cell)) || kind_at(map, above(cell)) != kAir) return std::nullopt;
  const Cell top = above(beyond(map, cell));
  // From a ladder, a move towards the layer below would climb down instead of taking the stairs.
  const bool is_landing = can_stand(map, top) && kind_at(map, top) != kLadder;
  return is_landing && beyond(map, top) != above(cell) ? std::optional(top) : std::nullopt;
}

std::optional<Cell> walk_across(const Grid& map, Cell from, Cell next) {
  if (beyond(map, from) == next) return top_of_stairs(map, from);
  const char kind = kind_at(map, next);
  const bool is_back_of_stairs = next + rise_of(kind) == from;
  if (kind == kWall || is_back_of_stairs) return std::nullopt;
  return kind == kAir && top_of_stairs(map, below(next)) == from ? below(next) : next;
}

bool can_fly_across(const Grid& map, Cell from, Cell next) {
  const char kind = kind_at(map, next);
  if (kind == kWall || next.z == from.z) return kind != kWall;
  return next.z > from.z ? is_shaft(kind_at(map, from), kind) : is_shaft(kind, kind_at(map, from));
}

Neighbours steps_from(const Grid& map, Cell from, Travel travel) {
  return travel == Travel::kWalking ? walking_steps(map, from) : flying_steps(map, from);
}

}  // namespace hamlet
