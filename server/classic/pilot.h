#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "engine/world/changed_map.h"
#include "hamlet/proto/commands.h"

namespace hamlet::classic {

/// A classic client steers five times a tick, by the UPD that it gets at each beat.
inline constexpr int kBeats = 5;

/// Steers a body between ticks. It works out where the client's commands take the body beat by
/// beat, and asks the world for the one straight move that ends the tick in the same spot. So
/// what the client is shown between ticks does not lag, and the world still moves in whole ticks.
class Pilot {
 public:
  struct Onward {
    bool operator==(const Onward&) const = default;
  };
  /// The way of travel, a location or a yaw.
  using Focus = std::variant<Onward, Vec3, std::int32_t>;

  /// The map must outlive it.
  explicit Pilot(const ChangedMap& map) : map_(map) {}

  /// Starts a tick from where the world has put the body. `speed` is the most that it allows.
  void start_tick(const Body& body, std::int32_t speed);
  void next_beat();
  /// Where the body is at this beat, and how fast it is going on from there.
  const Body& body() const { return now_; }
  /// For a batch: a body that has only just arrived still has the velocity that brought it.
  const Body& body_at_tick() const { return now_.velocity == Vec3{} ? start_ : now_; }
  /// Where it will face, once the commands so far have been shown.
  std::int32_t final_yaw() const { return yaw_at(course_); }
  /// The normal of the wall that was run into since the last call, if any.
  std::optional<Vec3> take_collision();

  // Each takes effect from this beat on.
  void run(const std::vector<Vec3>& waypoints);
  void run_ahead();
  void face(Focus focus);
  /// From 0 to 1.
  void set_pace(double pace);

  /// What to ask of the world for this tick. Empty if the last answer still holds.
  std::vector<Command> orders();

 private:
  /// Where the body is, and what is left of its way.
  struct Course {
    Vec3 location;
    std::vector<Vec3> waypoints;  ///< The next one last.
    Vec3 heading;
    Vec3 wall;  ///< The normal of the one that it touched, if any.
  };

  std::int32_t stride_in(int beat, const Course& course) const;
  bool must_round_corner(Vec3 next) const;
  void advance(Course& course, std::int32_t stride) const;
  void slide_on(Course& course, Vec3 before, std::int32_t stride) const;
  std::int32_t yaw_at(const Course& course) const;
  Vec3 reachable_this_tick(Vec3 wish) const;
  void aim_ahead();
  void refresh();

  const Grid& map() const { return map_.grid(); }

  const ChangedMap& map_;
  std::int32_t stride_ = 0;  ///< The world's, for a whole tick.
  double pace_ = 1;
  Focus focus_;
  bool runs_ahead_ = false;

  Body start_;
  int beat_ = 0;
  Course course_;
  Body now_;

  Course planned_;  ///< At the end of the tick, by the last orders.
  std::vector<Command> ordered_;
};

}  // namespace hamlet::classic
