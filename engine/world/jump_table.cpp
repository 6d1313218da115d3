#include "engine/world/jump_table.h"

#include <bit>

#include "hamlet/proto/terrain.h"

namespace hamlet {
namespace {

constexpr std::int32_t kWordBits = 64;

}  // namespace

JumpTable::JumpTable(const ChangedMap& map)
    : map_(map),
      lanes_{lanes_along({1, 0}), lanes_along({-1, 0}), lanes_along({0, 1}), lanes_along({0, -1})} {
}

void JumpTable::Lanes::mark(std::int32_t lane, std::int32_t position, bool stops_here) {
  std::uint64_t& word = stops[static_cast<std::size_t>(lane) * words_in_lane +
                              static_cast<std::size_t>(position / kWordBits)];
  const std::uint64_t bit = 1ULL << (position % kWordBits);
  word = stops_here ? word | bit : word & ~bit;
}

void JumpTable::update(Cell cell) {
  for (Lanes& lanes : lanes_) {
    const Cell ahead = lanes.direction;
    const auto wall_ends_at = [&](Cell at) {
      const Cell behind = at + Cell{-ahead.x, -ahead.y};
      return map().is_open(at) && map().contains(behind) && !map().is_open(behind);
    };
    const Cell left{ahead.y, ahead.x};
    const Cell right{-ahead.y, -ahead.x};
    for (const Cell step : {Cell{}, left, right, ahead + left, ahead + right}) {
      const Cell at = cell + step;
      if (!map().contains(at)) continue;
      lanes.mark(lanes.lane_of(at), lanes.position_of(at),
                 !map().is_open(at) || wall_ends_at(at + left) || wall_ends_at(at + right));
    }
  }
}

JumpTable::Lanes JumpTable::lanes_along(Cell direction) const {
  const Cell size = map().size;
  const std::int32_t length = direction.x != 0 ? size.x : size.y;
  const std::int32_t count = direction.x != 0 ? size.y : size.x;
  Lanes lanes{.direction = direction,
              .origin = {direction.x < 0 ? size.x - 1 : 0, direction.y < 0 ? size.y - 1 : 0},
              .words_in_lane = static_cast<std::size_t>(length / kWordBits) + 1};
  lanes.stops.resize(lanes.words_in_lane * static_cast<std::size_t>(count));
  for (std::int32_t lane = 0; lane < count; ++lane) lanes.mark(lane, length);
  for (std::size_t index = map().cells.find(kWall); index != std::string::npos;
       index = map().cells.find(kWall, index + 1)) {
    const Cell wall = map().cell_at(index);
    const std::int32_t lane = lanes.lane_of(wall);
    const std::int32_t position = lanes.position_of(wall);
    lanes.mark(lane, position);
    if (!map().is_open(wall + direction)) continue;
    // The wall ends here, so a path in the next lane may turn round it.
    if (lane > 0) lanes.mark(lane - 1, position + 1);
    if (lane + 1 < count) lanes.mark(lane + 1, position + 1);
  }
  return lanes;
}

const JumpTable::Lanes& JumpTable::lanes_for(Cell direction) const {
  return lanes_[(direction.x == 0 ? 2U : 0U) + (direction.x + direction.y < 0 ? 1U : 0U)];
}

std::int32_t JumpTable::run(const Lanes& lanes, Cell from, Cell goal, std::int64_t& work) const {
  const std::int32_t lane = lanes.lane_of(from);
  const std::int32_t position = lanes.position_of(from);
  const std::uint64_t* const words =
      &lanes.stops[static_cast<std::size_t>(lane) * lanes.words_in_lane];
  std::int32_t word = (position + 1) / kWordBits;
  std::uint64_t stops = words[word] & (~0ULL << ((position + 1) % kWordBits));
  for (++work; stops == 0; ++work) stops = words[++word];
  const std::int32_t steps = word * kWordBits + std::countr_zero(stops) - position;

  const std::int32_t to_goal = lanes.position_of(goal) - position;
  if (lanes.lane_of(goal) == lane && to_goal > 0 && to_goal <= steps) return to_goal;
  const Cell stop = from + Cell{lanes.direction.x * steps, lanes.direction.y * steps};
  return map().is_open(stop) ? steps : 0;
}

std::int32_t JumpTable::jump(Cell from, Cell direction, Cell goal, std::int64_t& work) const {
  if (direction.x == 0 || direction.y == 0) return run(lanes_for(direction), from, goal, work);
  const Lanes& across = lanes_for({direction.x, 0});
  const Lanes& down = lanes_for({0, direction.y});
  for (std::int32_t steps = 1;; ++steps) {
    if (!map().is_open(from + across.direction) || !map().is_open(from + down.direction) ||
        !map().is_open(from + direction)) {
      return 0;
    }
    from = from + direction;
    if (from == goal || run(across, from, goal, work) != 0 || run(down, from, goal, work) != 0) {
      return steps;
    }
  }
}

}  // namespace hamlet
