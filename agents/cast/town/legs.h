#pragma once

#include <string>

#include "agents/cast/town/self.h"

namespace hamlet::cast {

/// Takes a wish each tick, and sends a command only when the wish has changed.
class Legs {
 public:
  explicit Legs(Self& self) : self_(self) {}

  /// True once the walk is over, whether or not it led there.
  bool go_to(const Place& place);
  bool go_to(Vec3 spot);
  void follow(const Acquaintance& other);
  /// Walks up to them, unless they are walking off or in a home that we may not enter, and faces
  /// them.
  void attend(const Acquaintance& other);
  /// Stands, and turns to where they are or were.
  void face(const Acquaintance& other);
  /// Stands, and turns a little now and then.
  void look_round();
  void halt();
  /// Stops a walk that someone else has ordered, so that the next wish counts as new.
  void take_over();
  /// Ends a walk to a spot in another's home at the door.
  void stop_at_doors();

  /// Still on the way to where someone or something was seen.
  bool on_a_detour() const { return gait_ == Gait::kToSpot && !done(); }
  /// The place that they are walking to, if any.
  std::string_view destination() const;

 private:
  enum class Gait { kStanding, kToPlace, kToSpot, kFollowing, kFacing, kLooking };

  void begin(Gait gait);
  bool done() const;

  Self& self_;
  Gait gait_ = Gait::kStanding;
  Tick began_at_ = kLongAgo;
  std::string name_;  ///< Of the place or the agent.
  Vec3 spot_;
};

}  // namespace hamlet::cast
