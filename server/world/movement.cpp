#include "hamlet/server/world/movement.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "hamlet/server/world/angles.h"

namespace hamlet {
namespace {

using Mode = Motion::Mode;

/// The step of at most `stride` units towards a target, rounded to whole units.
Vec3 step_towards(Vec3 from, Vec3 to, std::int32_t stride) {
  const std::int64_t length = distance(from, to);
  const Vec3 gap = to - from;
  if (length <= stride) return gap;
  const auto scaled = [&](std::int64_t part) {
    return static_cast<std::int32_t>((2 * part * stride + (part < 0 ? -length : length)) /
                                     (2 * length));
  };
  return {scaled(gap.x), scaled(gap.y), scaled(gap.z)};
}

void face(Body& body, Vec3 direction) {
  if (direction.x != 0 || direction.y != 0) body.yaw = yaw_of(direction);
}

/// Whether the small box between two cells has no wall, so that any line inside it is safe.
bool is_open_box(const Grid& map, Cell a, Cell b) {
  constexpr std::int32_t kLargestSide = 8;
  if (a.z != b.z || std::abs(a.x - b.x) >= kLargestSide || std::abs(a.y - b.y) >= kLargestSide) {
    return false;
  }
  for (std::int32_t y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
    for (std::int32_t x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) {
      if (!map.is_open({x, y, a.z})) return false;
    }
  }
  return true;
}

/// Each agent has its own point in a place's spot, so that those who gather do not coincide.
Vec3 standing_point(const Place& place, const Actor& actor) {
  constexpr int kSpread = kCellSize * 2 / 5;
  Random random(mix(actor.luck, place.name));
  return centre_of(place.spot) +
         Vec3{random.between(-kSpread, kSpread), random.between(-kSpread, kSpread), 0};
}

/// Walkers keep to the height of their layer's middle.
Vec3 on_foot(Vec3 location) { return {location.x, location.y, centre_of(cell_of(location)).z}; }

std::int32_t stride_of(const Actor& actor) { return actor.speed / kTicksPerSecond; }

}  // namespace

Vec3 slide(const Grid& map, Vec3 from, Vec3 step) {
  // In pieces shorter than a cell, one axis at a time, so that nothing jumps a wall or a corner.
  const std::int32_t pieces = std::max(std::abs(step.x), std::abs(step.y)) / kCellSize + 1;
  for (std::int32_t piece = 0; piece < pieces; ++piece) {
    for (const auto axis : {&Vec3::x, &Vec3::y}) {
      Vec3 to = from;
      to.*axis += step.*axis * (piece + 1) / pieces - step.*axis * piece / pieces;
      if (!map.is_open(cell_of(to))) {
        const std::int32_t border = from.*axis / kCellSize * kCellSize;
        to.*axis = step.*axis > 0 ? border + kCellSize - 1 : border;
      }
      from = to;
    }
  }
  return from;
}

Movement::Movement(Stage& stage)
    : stage_(stage), state_(stage.state), map_(*stage.spec.map), search_(map_) {
  // A restored state may be in the middle of a search, which is cheaper to redo than to save.
  if (std::int64_t spent = state_.expansions_spent; spent > 0) {
    start_search();
    search_.advance(spent);
  }
}

void Movement::begin(Actor& actor, Motion motion) {
  if (actor.motion.awaits_route) {
    if (state_.route_queue.front() == actor.body.id) state_.expansions_spent = 0;
    std::erase(state_.route_queue, actor.body.id);
  }
  actor.motion = std::move(motion);
}

void Movement::obey(Actor& actor, const Move& move) {
  const Vec3 goal{move.location.x, move.location.y, actor.body.location.z};
  begin(actor, {.mode = Mode::kStraight, .goal = goal});
}

void Movement::obey(Actor& actor, const GoTo& go) {
  Motion motion{.mode = Mode::kGoTo};
  if (const auto* name = std::get_if<std::string>(&go.goal)) {
    const Place* place = stage_.spec.find_place(*name);
    if (place == nullptr) {
      stage_.fail(actor, fmt::format("go_to: there is no place {}{}", quote(*name),
                                     did_you_mean(*name, stage_.spec.place_names())));
      return;
    }
    motion.place = place->name;
    motion.goal = standing_point(*place, actor);
  } else {
    motion.goal = on_foot(std::get<Vec3>(go.goal));
  }
  if (!search_.connected(cell_of(actor.body.location), cell_of(motion.goal))) {
    stage_.fail(actor, "go_to: no path leads there");
  } else if (actor.motion.mode != Mode::kGoTo || actor.motion.goal != motion.goal) {
    // Repeating the command must not start a long search over.
    begin(actor, std::move(motion));
  }
}

void Movement::obey(Actor& actor, const Follow& follow) {
  const Actor* leader = state_.find(follow.name);
  if (leader != nullptr && leader->body.id == actor.motion.leader) {
    actor.motion.distance = follow.distance;
    return;
  }
  leader = stage_.seen_or_fail(actor, "follow", follow.name);
  if (leader == nullptr) return;
  if (search_.connected(cell_of(actor.body.location), cell_of(leader->body.location))) {
    begin(actor, {.mode = Mode::kFollow, .leader = leader->body.id, .distance = follow.distance});
  } else {
    stage_.fail(actor, "follow: no path leads there");
  }
}

void Movement::obey(Actor& actor, const Stop&) { begin(actor, {}); }

void Movement::obey(Actor& actor, const TurnTo& turn) {
  Body& body = actor.body;
  if (const auto* name = std::get_if<std::string>(&turn.target)) {
    const Actor* other = stage_.seen_or_fail(actor, "turn_to", *name);
    if (other == nullptr) return;
    face(body, other->body.location - body.location);
  } else if (const auto* location = std::get_if<Vec3>(&turn.target)) {
    face(body, *location - body.location);
  } else {
    body.yaw = normal_yaw(std::get<std::int32_t>(turn.target));
  }
  actor.motion.keeps_facing = true;
}

void Movement::release(Actor& actor) {
  begin(actor, {});
  for (Actor& other : state_.actors) {
    if (other.motion.leader != actor.body.id) continue;
    stage_.fail(other, "follow: " + actor.body.name + " is gone");
    begin(other, {});
  }
}

void Movement::pursue(Actor& follower) {
  Motion& motion = follower.motion;
  const Vec3 target = state_.actor(motion.leader).body.location;
  // A long route stays good while the leader strays a little, which saves most searches.
  const std::int64_t slack = std::ssize(motion.route) / 4 * kCellSize;
  if (motion.route.empty() || !within(target, motion.goal, slack)) {
    motion.goal = target;
    motion.route.clear();
  }
}

void Movement::start_search() {
  const Actor& actor = state_.actor(state_.route_queue.front());
  search_.start(cell_of(actor.body.location), cell_of(actor.motion.goal));
}

void Movement::plan_routes() {
  std::deque<AgentId>& queue = state_.route_queue;
  const std::ptrdiff_t waiting = std::ssize(queue);
  for (Actor& actor : state_.actors) {
    Motion& motion = actor.motion;
    if (motion.awaits_route || (motion.mode != Mode::kGoTo && motion.mode != Mode::kFollow))
      continue;
    if (motion.mode == Mode::kFollow) pursue(actor);
    if (!motion.route.empty()) continue;
    if (is_open_box(map_, cell_of(actor.body.location), cell_of(motion.goal))) {
      motion.route.push_back(motion.goal);
    } else {
      motion.awaits_route = true;
      queue.push_back(actor.body.id);
    }
  }
  std::ranges::stable_sort(queue.begin() + waiting, queue.end(), {},
                           [&](AgentId id) { return state_.lot(id); });

  for (std::int64_t budget = stage_.spec.search_budget; budget > 0 && !queue.empty();) {
    if (state_.expansions_spent == 0) start_search();
    state_.expansions_spent += budget;
    if (!search_.advance(budget)) return;
    Motion& motion = state_.actor(queue.front()).motion;
    for (const Cell cell : search_.path_backwards()) motion.route.push_back(centre_of(cell));
    motion.route.front() = motion.goal;
    motion.awaits_route = false;
    queue.pop_front();
    state_.expansions_spent = 0;
  }
}

void Movement::run_straight(Actor& actor) {
  Vec3& location = actor.body.location;
  const Vec3 before = location;
  location = slide(map_, before, step_towards(before, actor.motion.goal, stride_of(actor)));
  if (location == actor.motion.goal || location == before) {
    stage_.happen(location == actor.motion.goal ? event_kind::kArrived : event_kind::kBump, actor);
    actor.motion.mode = Mode::kStill;
  }
}

void Movement::walk_route(Actor& actor, std::int32_t stride) {
  Vec3& location = actor.body.location;
  std::vector<Vec3>& route = actor.motion.route;
  while (stride > 0 && !route.empty()) {
    const std::int32_t length = distance(location, route.back());
    location = location + step_towards(location, route.back(), stride);
    stride -= length;
    if (location == route.back()) route.pop_back();
  }
}

void Movement::keep_up(Actor& follower) {
  const Vec3 target = starts_[static_cast<std::size_t>(follower.motion.leader - 1)];
  const Vec3 before = follower.body.location;
  const std::int32_t gap = distance(before, target) - follower.motion.distance;
  std::int32_t stride = stride_of(follower);
  if (gap < stride && stage_.sight.is_clear(before, target)) stride = gap;
  walk_route(follower, stride);
  if (stride <= 0 && !follower.motion.keeps_facing) face(follower.body, target - before);
}

void Movement::step() {
  plan_routes();
  starts_.clear();
  for (const Actor& actor : state_.actors) starts_.push_back(actor.body.location);
  for (Actor& actor : state_.actors) {
    Motion& motion = actor.motion;
    const Vec3 before = actor.body.location;
    if (motion.mode == Mode::kStraight) run_straight(actor);
    if (motion.mode == Mode::kFollow) keep_up(actor);
    if (motion.mode == Mode::kGoTo && !motion.awaits_route) {
      walk_route(actor, stride_of(actor));
      if (motion.route.empty()) {
        stage_.happen(event_kind::kArrived, actor).detail = motion.place;
        motion.mode = Mode::kStill;
      }
    }
    const Vec3 moved = actor.body.location - before;
    actor.body.velocity = {moved.x * kTicksPerSecond, moved.y * kTicksPerSecond,
                           moved.z * kTicksPerSecond};
    if (!motion.keeps_facing) face(actor.body, moved);
  }
}

}  // namespace hamlet
