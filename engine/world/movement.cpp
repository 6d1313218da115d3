#include "engine/world/movement.h"

#include <algorithm>
#include <cstdlib>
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
    : context_(context),
      state_(context.state),
      search_(*context.spec.map),
      planning_maps_(*context.spec.map),
      changes_(context) {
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
  return actor.travel == Travel::kWalking ? known_rest(context_, actor, location) : location;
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

void Movement::retarget(Actor& follower) {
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
    if (motion.mode == Mode::kFollow) retarget(actor);
    if (!motion.route.empty()) continue;
    if (is_known_plain(context_, actor, cell_of(actor.body.location), cell_of(motion.goal))) {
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
  const Cell from = cell_of(actor.body.location);
  const Cell to = cell_of(actor.motion.goal);
  if (actor.known_cells.empty() && state_.searched_cells.empty()) {
    search_.start(from, to, actor.travel);
  } else {
    search_.start(planning_maps_.of(actor, state_.searched_cells), from, to, actor.travel);
  }
}

void Movement::finish_search(Actor& actor) {
  const std::vector<Cell> path = search_.path_backwards();
  if (path.empty()) {
    // It asks again if it has seen a way open while the search went on.
    const auto has_opened = [&](const auto& searched) {
      const char kind = known_kind(context_, actor, map().cell_at(searched.first));
      return kind != searched.second && kind != kWall;
    };
    if (std::ranges::any_of(state_.searched_cells, has_opened)) {
      state_.route_queue.push_back(actor.body.id);
    } else {
      actor.motion.awaits_route = false;
      fail_for_no_path(actor);
    }
    return;
  }
  actor.motion.awaits_route = false;
  actor.motion.route.push_back(actor.motion.goal);
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    const Vec3 centre = centre_of(path[i]);
    actor.motion.route.push_back(actor.travel == Travel::kWalking ? on_foot(search_.map(), centre)
                                                                  : centre);
  }
}

void Movement::search_routes() {
  std::deque<AgentId>& queue = state_.route_queue;
  for (std::int64_t budget = context_.spec.search_budget; budget > 0 && !queue.empty();) {
    Actor& actor = state_.actor(queue.front());
    if (state_.expansions_spent == 0) {
      state_.searched_cells = doors_expected_open(context_, actor);
      start_search();
    }
    const bool done = search_.advance(budget);
    state_.expansions_spent = done ? 0 : search_.work();
    if (!done) return;
    queue.pop_front();
    finish_search(actor);
  }
}

void Movement::learn(Actor& actor, Cell cell) {
  const char kind = kind_at(map(), cell);
  const char before = known_kind(context_, actor, cell);
  if (kind == before) return;
  const AgentId agent = actor.body.id;
  const auto index = static_cast<std::uint32_t>(map().index_of(cell));
  if (state_.expansions_spent > 0 && state_.route_queue.front() == agent) {
    state_.searched_cells.try_emplace(index, before);
  }
  actor.known_cells[index] = kind;
  planning_maps_.note_change(agent, index);
  context_.learned[agent].push_back({index, kind});
  if (bears_on_route(map(), actor, cell)) actor.motion.route.clear();
}

/// Learns of a cell by touch, with the footing under air and the room over stairs.
void Movement::learn_by_touch(Actor& actor, Cell cell) {
  learn(actor, cell);
  if (actor.travel == Travel::kFlying) return;
  if (kind_at(map(), cell) == kAir) learn(actor, below(cell));
  if (is_stairs(kind_at(map(), cell))) learn(actor, above(cell));
}

void Movement::notice_changes() {
  if (state_.cells.empty()) return;
  for (const CellChange& change : context_.results.cells) changes_.add(change.index);
  for (Actor& actor : state_.actors) {
    if (!actor.present()) continue;
    learn_by_touch(actor, cell_of(actor.body.location));
    for (const Cell cell : changes_.news_in_sight(actor)) learn(actor, cell);
  }
}

void Movement::forget(AgentId agent) {
  planning_maps_.forget(agent);
  changes_.forget(agent);
}

/// Whether a step of a route is still there. If not, the agent feels what is in its way. A door
/// that it expects to pass is then next to it, and opens.
bool Movement::can_step(Actor& actor, Cell from, Cell to) {
  if (from == to || std::ranges::count(steps_from(map(), from, actor.travel), to) != 0) return true;
  for_each_in_box(from, to, [&](Cell cell) { learn_by_touch(actor, cell); });
  return false;
}

/// Moves the body along a leg of its route, as far as the map now allows. Returns whether that is
/// all the way.
bool Movement::pass_to(Actor& actor, Vec3 next) {
  Vec3& location = actor.body.location;
  if (!state_.cells.empty() || !context_.spec.doors.empty()) {
    const Vec3 start = location;
    const Vec3 gap = next - start;
    // A leg to another layer is one step. Others are taken in pieces no longer than a cell.
    const std::int32_t pieces = cell_of(start).z != cell_of(next).z
                                    ? 1
                                    : std::max(std::abs(gap.x), std::abs(gap.y)) / kCellSize + 1;
    for (std::int32_t piece = 1; piece <= pieces; ++piece) {
      const Vec3 on =
          start + Vec3{gap.x * piece / pieces, gap.y * piece / pieces, gap.z * piece / pieces};
      if (!can_step(actor, cell_of(location), cell_of(on))) return false;
      location = on;
    }
  }
  location = next;
  return true;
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
    const Vec3 waypoint = route.back();
    if (!pass_to(actor, approach(map(), location, waypoint, stride, actor.travel))) {
      route.clear();
      return false;
    }
    // Stairs may have come or gone there, and changed the height.
    const bool walks = actor.travel == Travel::kWalking;
    if (location == waypoint || (walks && location == on_foot(map(), waypoint))) route.pop_back();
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
