#include "engine/world/movement.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/world/angles.h"
#include "engine/world/known_map.h"
#include "engine/world/strides.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::string_view kNoPath = "no path leads there";

using Mode = Motion::Mode;

void face(Body& body, Vec3 direction) {
  if (direction.x != 0 || direction.y != 0) body.yaw = yaw_of(direction);
}

/// Each agent has its own point in a place's spot, so that those who gather do not coincide.
Vec3 standing_point(const Place& place, const Actor& actor) {
  constexpr int kSpread = kCellSize * 2 / 5;
  Random random(mix(actor.luck, place.name));
  return centre_of(place.spot) +
         Vec3{random.between(-kSpread, kSpread), random.between(-kSpread, kSpread), 0};
}

std::int32_t stride_of(const Actor& actor) { return actor.speed / kTicksPerSecond; }

}  // namespace

Movement::Movement(StepContext& context)
    : context_(context), state_(context.state), search_(*context.spec.map) {
  // A restored state may be in the middle of a search, which is cheaper to redo than to save.
  if (std::int64_t spent = state_.expansions_spent; spent > 0) {
    start_search();
    search_.advance(spent);
  }
}

void Movement::drop_route(Actor& actor) {
  actor.motion.route.clear();
  if (!std::exchange(actor.motion.awaits_route, false)) return;
  if (state_.route_queue.front() == actor.body.id) state_.expansions_spent = 0;
  std::erase(state_.route_queue, actor.body.id);
}

void Movement::begin(Actor& actor, Motion motion) {
  drop_route(actor);
  actor.motion = std::move(motion);
}

Vec3 Movement::within_bounds(const Actor& actor, Vec3 location) const {
  location.z = std::clamp(location.z, 0, map().size.z * kCellSize - 1);
  return actor.travel == Travel::kWalking ? at_rest(map(), location) : location;
}

/// On a changed map only a search can tell, so that any open cell may be within reach.
bool Movement::can_reach(const Actor& actor, Vec3 goal) const {
  if (!actor.known_cells.empty() || !context_.spec.doors.empty()) {
    return expected_kind(context_, actor, cell_of(goal)) != kWall;
  }
  const Cell start = cell_of(within_bounds(actor, actor.body.location));
  return context_.spec.regions(actor.travel).connected(start, cell_of(goal));
}

void Movement::fail_for_no_path(Actor& actor) {
  if (actor.motion.mode == Mode::kFollow) {
    context_.fail<Follow>(actor, kNoPath);
  } else {
    context_.fail<GoTo>(actor, kNoPath);
  }
  halt(actor);
}

bool Movement::is_falling(const Actor& actor) const {
  return map().size.z > 1 && actor.travel == Travel::kWalking && actor.present() &&
         !can_stand(map(), cell_of(actor.body.location));
}

void Movement::obey(Actor& actor, const Move& move) {
  begin(actor, {.mode = Mode::kStraight, .goal = move.location});
}

void Movement::obey(Actor& actor, const GoTo& go) {
  Motion motion{.mode = Mode::kGoTo};
  if (const auto* name = std::get_if<std::string>(&go.goal)) {
    const Place* place = context_.spec.find_place(*name);
    if (place == nullptr) {
      context_.fail<GoTo>(actor, fmt::format("there is no place {}{}", quote(*name),
                                             did_you_mean(*name, context_.spec.place_names())));
      return;
    }
    motion.place = place->name;
    motion.goal = within_bounds(actor, standing_point(*place, actor));
  } else {
    motion.goal = within_bounds(actor, std::get<Vec3>(go.goal));
  }
  if (!can_reach(actor, motion.goal)) {
    context_.fail<GoTo>(actor, kNoPath);
  } else if (actor.motion.mode == Mode::kGoTo && actor.motion.goal == motion.goal) {
    // Repeating the command must not start a long search over.
    actor.motion.place = motion.place;
    actor.motion.keeps_facing = false;
  } else {
    begin(actor, std::move(motion));
  }
}

void Movement::obey(Actor& actor, const Follow& follow) {
  const Actor* leader = state_.find(follow.name);
  if (leader != nullptr && leader->body.id == actor.motion.leader) {
    actor.motion.distance = follow.distance;
    actor.motion.keeps_facing = false;
    return;
  }
  leader = context_.seen_or_fail<Follow>(actor, follow.name);
  if (leader == nullptr) return;
  if (can_reach(actor, within_bounds(actor, leader->body.location))) {
    begin(actor, {.mode = Mode::kFollow, .leader = leader->body.id, .distance = follow.distance});
  } else {
    context_.fail<Follow>(actor, kNoPath);
  }
}

void Movement::obey(Actor& actor, const Stop&) { halt(actor); }

void Movement::obey(Actor& actor, const TurnTo& turn) {
  Body& body = actor.body;
  if (const auto* name = std::get_if<std::string>(&turn.target)) {
    const Actor* other = context_.seen_or_fail<TurnTo>(actor, *name);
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
  halt(actor);
  for (Actor& other : state_.actors) {
    if (other.motion.leader != actor.body.id) continue;
    context_.fail<Follow>(other, actor.body.name + " is gone");
    halt(other);
  }
}

void Movement::pursue(Actor& follower) {
  Motion& motion = follower.motion;
  const Vec3 target = within_bounds(follower, state_.actor(motion.leader).body.location);
  // A long route stays good while the leader strays a little, which saves most searches.
  const std::int64_t slack = std::ssize(motion.route) / 4 * kCellSize;
  if (!motion.route.empty() && within(target, motion.goal, slack)) return;
  motion.goal = target;
  motion.route.clear();
}

void Movement::ask_for_routes() {
  std::deque<AgentId>& queue = state_.route_queue;
  const std::ptrdiff_t waiting = std::ssize(queue);
  for (Actor& actor : state_.actors) {
    Motion& motion = actor.motion;
    const bool needs_route = motion.mode == Mode::kGoTo || motion.mode == Mode::kFollow;
    if (!needs_route || motion.awaits_route || is_falling(actor)) continue;
    if (motion.mode == Mode::kFollow) pursue(actor);
    if (!motion.route.empty()) continue;
    const Cell here = cell_of(actor.body.location);
    if (is_plain_between(map(), here, cell_of(motion.goal), actor.travel) &&
        knows_box(context_, actor, here, cell_of(motion.goal))) {
      motion.route.push_back(motion.goal);
    } else if (can_reach(actor, motion.goal)) {
      motion.awaits_route = true;
      queue.push_back(actor.body.id);
    } else {
      fail_for_no_path(actor);
    }
  }
  if (std::ssize(queue) - waiting < 2) return;
  std::stable_sort(queue.begin() + waiting, queue.end(),
                   [&](AgentId a, AgentId b) { return state_.lot(a) < state_.lot(b); });
}

void Movement::start_search() {
  const Actor& actor = state_.actor(state_.route_queue.front());
  search_.change_map(state_.searched_cells);
  search_.start(cell_of(actor.body.location), cell_of(actor.motion.goal), actor.travel);
}

void Movement::search_routes() {
  std::deque<AgentId>& queue = state_.route_queue;
  for (std::int64_t budget = context_.spec.search_budget; budget > 0 && !queue.empty();) {
    Actor& actor = state_.actor(queue.front());
    if (state_.expansions_spent == 0) {
      state_.searched_cells = expected_cells(context_, actor);
      start_search();
    }
    const bool done = search_.advance(budget);
    state_.expansions_spent = done ? 0 : search_.work();
    if (!done) return;
    queue.pop_front();
    const std::vector<Cell> path = search_.path_backwards();
    actor.motion.awaits_route = false;
    if (path.empty()) {
      fail_for_no_path(actor);
      continue;
    }
    actor.motion.route.push_back(actor.motion.goal);
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
      actor.motion.route.push_back(within_bounds(actor, centre_of(path[i])));
    }
  }
}

void Movement::learn(Actor& actor, Cell cell) {
  const char kind = kind_at(map(), cell);
  if (kind == known_kind(context_, actor, cell)) return;
  const auto index = static_cast<std::uint32_t>(map().index_of(cell));
  actor.known_cells[index] = kind;
  context_.learned[actor.body.id].push_back({index, kind});
}

void Movement::notice_changes() {
  if (state_.cells.empty()) return;
  for (Actor& actor : state_.actors) {
    if (!actor.present()) continue;
    for (const Cell cell : news_in_sight(context_, actor)) {
      learn(actor, cell);
      if (bears_on_route(map(), actor, cell)) drop_route(actor);
    }
  }
}

/// Whether a leg of a route is still there. If not, the agent finds out what is in its way.
bool Movement::can_pass(Actor& actor, Cell from, Cell to) {
  if (state_.cells.empty() && context_.spec.doors.empty()) return true;
  if (is_plain_between(map(), from, to, actor.travel)) return true;
  if (std::ranges::count(steps_from(map(), from, actor.travel), to) != 0) return true;
  for_each_in_box(from, to, [&](Cell cell) {
    // Stairs and footing depend on the cells above and below.
    for (const Cell part : {cell, below(cell), above(cell)}) learn(actor, part);
  });
  return false;
}

void Movement::fall(Actor& actor) {
  drop_route(actor);
  actor.body.location = on_foot(map(), actor.body.location - Vec3{0, 0, kCellSize});
  if (!is_falling(actor)) context_.happen(event_kind::kLanded, actor);
}

void Movement::run_straight(Actor& actor) {
  Vec3& location = actor.body.location;
  const Vec3 before = location;
  const Vec3 goal = actor.motion.goal;
  const auto stride = [&] {
    return stride_towards(map(), location, goal, stride_of(actor), actor.travel);
  };
  location = stride();
  // A walker who is under or over the goal has arrived, unless a ladder takes it nearer.
  const bool arrived =
      location == goal || (actor.travel == Travel::kWalking && location.x == goal.x &&
                           location.y == goal.y && stride() == location);
  if (arrived || location == before) {
    context_.happen(arrived ? event_kind::kArrived : event_kind::kBump, actor);
    actor.motion.mode = Mode::kStill;
  }
}

/// Returns whether it has come to the end.
bool Movement::walk_route(Actor& actor, std::int32_t stride) {
  Vec3& location = actor.body.location;
  std::vector<Vec3>& route = actor.motion.route;
  while (stride > 0 && !route.empty()) {
    const Vec3 next = approach(map(), location, route.back(), stride, actor.travel);
    if (!can_pass(actor, cell_of(location), cell_of(next))) {
      route.clear();
      return false;
    }
    location = next;
    if (location == route.back()) route.pop_back();
  }
  return route.empty();
}

void Movement::keep_up(Actor& follower) {
  const Vec3 target = starts_[static_cast<std::size_t>(follower.motion.leader - 1)];
  const Vec3 before = follower.body.location;
  const std::int32_t gap = distance(before, target) - follower.motion.distance;
  std::int32_t stride = stride_of(follower);
  if (gap < stride && context_.sight.is_clear(before, target)) stride = gap;
  walk_route(follower, stride);
  if (stride <= 0 && !follower.motion.keeps_facing) face(follower.body, target - before);
}

void Movement::move(Actor& actor) {
  Motion& motion = actor.motion;
  if (is_falling(actor)) {
    fall(actor);
  } else if (motion.mode == Mode::kStraight) {
    run_straight(actor);
  } else if (motion.mode == Mode::kFollow) {
    keep_up(actor);
  } else if (motion.mode == Mode::kGoTo && !motion.awaits_route) {
    if (!walk_route(actor, stride_of(actor))) return;
    context_.happen(event_kind::kArrived, actor).detail = motion.place;
    motion.mode = Mode::kStill;
  }
}

void Movement::step() {
  ask_for_routes();
  search_routes();
  starts_.clear();
  for (const Actor& actor : state_.actors) starts_.push_back(actor.body.location);
  for (Actor& actor : state_.actors) {
    const Vec3 before = actor.body.location;
    move(actor);
    const Vec3 moved = actor.body.location - before;
    actor.body.velocity = {moved.x * kTicksPerSecond, moved.y * kTicksPerSecond,
                           moved.z * kTicksPerSecond};
    if (!actor.motion.keeps_facing) face(actor.body, moved);
  }
}

}  // namespace hamlet
