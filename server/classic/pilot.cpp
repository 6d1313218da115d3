#include "server/classic/pilot.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/world/angles.h"
#include "engine/world/strides.h"
#include "server/classic/probes.h"

namespace hamlet::classic {
namespace {

/// Rounding may leave the world's body this far from where the pilot expects it.
constexpr std::int32_t kSlack = 8;

bool is_vertical(Vec3 way) { return way.x == 0 && way.y == 0; }
std::int32_t level_distance(Vec3 a, Vec3 b) { return distance({a.x, a.y, 0}, {b.x, b.y, 0}); }

}  // namespace

void Pilot::start_tick(const Body& body, std::int32_t speed) {
  // A waypoint counts as passed only if the body got to where the plan had it.
  if (within(body.location, planned_.location, kSlack)) course_.waypoints = planned_.waypoints;
  course_.location = body.location;
  course_.heading = {};
  if (planned_.wall != Vec3{}) course_.wall = std::exchange(planned_.wall, {});
  start_ = now_ = body;
  stride_ = speed / kTicksPerSecond;
  beat_ = 0;
  ordered_.clear();
  aim_ahead();
  refresh();
}

void Pilot::next_beat() {
  if (beat_ + 1 == kBeats) return;
  advance(course_, stride_in(beat_, course_));
  ++beat_;
  now_.location = reachable_this_tick(course_.location);
  now_.yaw = yaw_at(course_);
  refresh();
}

std::optional<Vec3> Pilot::take_collision() {
  const Vec3 wall = std::exchange(course_.wall, {});
  return wall == Vec3{} ? std::nullopt : std::optional(wall);
}

/// Pogamut turns for its next waypoint 125 units before the present one, which on a grid may be
/// behind a pillar or over a drop. So a turn that early waits until the way is clear.
bool Pilot::must_round_corner(Vec3 next) const {
  constexpr std::int32_t kEarliestTurn = 150;
  if (course_.waypoints.empty()) return false;
  const Vec3 corner = course_.waypoints.back();
  return within(course_.location, corner, kEarliestTurn) &&
         !can_run(map(), course_.location, next) && can_run(map(), course_.location, corner) &&
         can_run(map(), corner, next);
}

void Pilot::run(const std::vector<Vec3>& waypoints) {
  runs_ahead_ = false;
  const bool rounds_corner = !waypoints.empty() && must_round_corner(waypoints.front());
  const Vec3 corner = rounds_corner ? course_.waypoints.back() : Vec3{};
  course_.waypoints.assign(waypoints.rbegin(), waypoints.rend());
  if (rounds_corner) course_.waypoints.push_back(corner);
}

void Pilot::run_ahead() {
  runs_ahead_ = true;
  if (std::holds_alternative<Onward>(focus_)) focus_ = now_.yaw;
  aim_ahead();
}

void Pilot::face(Focus focus) {
  focus_ = focus;
  aim_ahead();
}

void Pilot::set_pace(double pace) { pace_ = pace; }

void Pilot::aim_ahead() {
  if (!runs_ahead_) return;
  const double angle = 2 * std::numbers::pi * yaw_at(course_) / kFullTurn;
  const double far = std::max(4 * stride_, 5 * kCellSize);
  const auto units = [&](double part) {
    return static_cast<std::int32_t>(std::lround(far * part));
  };
  course_.waypoints = {course_.location + Vec3{units(std::cos(angle)), units(std::sin(angle)), 0}};
}

/// The last stretch of a run is spread over the rest of the tick. Pogamut times motion by batches
/// alone, and reports being stuck if a batch finds it at rest where an UPD had it moving.
std::int32_t Pilot::stride_in(int beat, const Course& course) const {
  const auto whole = static_cast<std::int32_t>(stride_ * pace_);
  const std::int32_t stride = whole * (beat + 1) / kBeats - whole * beat / kBeats;
  if (beat + 1 == kBeats) return stride;
  std::int64_t left = 0;
  Vec3 from = course.location;
  for (auto next = course.waypoints.rbegin(); next != course.waypoints.rend(); from = *next++) {
    left += distance(from, *next);
  }
  const bool ends = left < whole - whole * beat / kBeats;
  return ends ? std::min(stride, static_cast<std::int32_t>(left / (kBeats - beat))) : stride;
}

void Pilot::advance(Course& course, std::int32_t stride) const {
  while (stride > 0 && !course.waypoints.empty() && can_stand(map(), cell_of(course.location))) {
    const Vec3 before = course.location;
    const Vec3 goal = course.waypoints.back();
    course.location = stride_towards(map(), before, goal, stride, Travel::kWalking);
    const bool climbed = is_vertical(course.location - before) && course.location != before;
    if (climbed) return;
    if (!is_vertical(goal - before)) course.heading = goal - before;
    if (!is_vertical(goal - course.location)) return slide_on(course, before, stride);
    stride -= level_distance(before, goal);
    // Under or over the goal, a ladder may yet take it nearer.
    if (stride_towards(map(), course.location, goal, 1, Travel::kWalking) == course.location) {
      course.waypoints.pop_back();
    }
  }
}

/// The part of a stride that a wall blocks is spent sliding along it, since Pogamut takes slow
/// movement for being stuck.
void Pilot::slide_on(Course& course, Vec3 before, std::int32_t stride) const {
  const Vec3 here = course.location;
  const std::int32_t lost = stride - level_distance(before, here);
  if (lost <= 2 || !can_stand(map(), cell_of(here))) return;
  const Vec3 gap = course.waypoints.back() - here;
  for (const auto axis : {&Vec3::x, &Vec3::y}) {
    Vec3 step;
    step.*axis = std::clamp(gap.*axis, -lost, lost);
    if (step.*axis == 0) continue;
    const Vec3 slid = slide(map(), here, step, Travel::kWalking);
    if (slid == here) {
      course.wall = {};
      course.wall.*axis = gap.*axis > 0 ? -1 : 1;
    } else {
      course.location = slid;
    }
  }
}

std::int32_t Pilot::yaw_at(const Course& course) const {
  if (const auto* yaw = std::get_if<std::int32_t>(&focus_)) return normal_yaw(*yaw);
  const auto* location = std::get_if<Vec3>(&focus_);
  const Vec3 way = location != nullptr ? *location - course.location : course.heading;
  return is_vertical(way) ? now_.yaw : yaw_of(way);
}

Vec3 Pilot::reachable_this_tick(Vec3 wish) const {
  if (wish.z != start_.location.z) return wish;
  return stride_towards(map(), start_.location, wish, stride_, Travel::kWalking);
}

void Pilot::refresh() {
  constexpr std::int32_t kBeatsASecond = kBeats * kTicksPerSecond;
  Course ahead = course_;
  advance(ahead, stride_in(beat_, course_));
  const Vec3 step = ahead.location - course_.location;
  now_.velocity = {step.x * kBeatsASecond, step.y * kBeatsASecond, step.z * kBeatsASecond};
}

std::vector<Command> Pilot::orders() {
  planned_ = course_;
  for (int beat = beat_; beat < kBeats; ++beat) advance(planned_, stride_in(beat, planned_));

  Vec3 goal = planned_.location;
  if (!planned_.waypoints.empty()) {
    // Heading for the waypoint itself, where that comes to the same, spares an arrival each tick.
    const Vec3 waypoint = planned_.waypoints.back();
    const Vec3 end = stride_towards(map(), start_.location, waypoint, stride_, Travel::kWalking);
    const bool climbs = is_vertical(goal - start_.location) && goal != start_.location;
    if (climbs || (within(end, goal, kSlack) && end != start_.location)) goal = waypoint;
  }

  std::vector<Command> orders;
  if (goal != start_.location) {
    orders.emplace_back(Move{goal});
  } else if (!ordered_.empty() || start_.velocity != Vec3{}) {
    orders.emplace_back(Stop{});
  }
  const std::int32_t yaw = yaw_at(planned_);
  const bool turns = goal != start_.location || yaw != start_.yaw || !ordered_.empty();
  if (turns && !std::holds_alternative<Onward>(focus_)) orders.emplace_back(TurnTo{yaw});
  if (orders == ordered_) return {};
  return ordered_ = orders;
}

}  // namespace hamlet::classic
