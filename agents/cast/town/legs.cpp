#include "agents/cast/town/legs.h"

namespace hamlet::cast {
namespace {

/// A command may take this long to show in a batch, if it was late.
constexpr Tick kLag = 2;
constexpr Tick kGlance = 2 * kTicksPerSecond;

}  // namespace

void Legs::begin(Gait gait) {
  gait_ = gait;
  began_at_ = self_.now();
}

bool Legs::done() const { return self_.now() > began_at_ + kLag && !self_.turn().moving(); }

std::string_view Legs::destination() const {
  return gait_ == Gait::kToPlace && !done() ? name_ : std::string_view();
}

bool Legs::go_to(const Place& place) {
  if (gait_ == Gait::kToPlace && name_ == place.name) return done();
  begin(Gait::kToPlace);
  name_ = place.name;
  self_.turn().go_to(place.name);
  return false;
}

bool Legs::go_to(Vec3 spot) {
  if (gait_ == Gait::kToSpot && within(spot, spot_, done() ? 0 : kCellSize)) return done();
  begin(Gait::kToSpot);
  spot_ = spot;
  self_.turn().go_to(spot);
  return false;
}

void Legs::follow(const Acquaintance& other) {
  if (gait_ == Gait::kFollowing && name_ == other.name && !done()) return;
  if (!other.in_sight) {
    attend(other);
    return;
  }
  begin(Gait::kFollowing);
  name_ = other.name;
  self_.turn().follow(other.name);
}

void Legs::attend(const Acquaintance& other) {
  // Once under way we go well within reach, so as not to start and stop at its edge.
  const std::int32_t close = gait_ == Gait::kToSpot ? self_.rules.reach * 2 / 3 : self_.rules.reach;
  if (within(self_.location(), other.location, close) || !self_.may_enter(other.location) ||
      other.walks_off()) {
    face(other);
  } else {
    go_to(other.location);
  }
}

void Legs::face(const Acquaintance& other) {
  if (gait_ == Gait::kFacing && name_ == other.name && within(spot_, other.location, kCellSize)) {
    return;
  }
  halt();
  begin(Gait::kFacing);
  name_ = other.name;
  spot_ = other.location;
  self_.turn().turn_to(spot_);
}

void Legs::look_round() {
  if (gait_ == Gait::kLooking && self_.now() < began_at_ + kGlance) return;
  halt();
  begin(Gait::kLooking);
  self_.turn().send(TurnTo{(self_.turn().self().yaw + kFullTurn / 3) % kFullTurn});
}

void Legs::stop_at_doors() {
  if (gait_ == Gait::kToSpot && self_.on_doorstep_of(spot_)) halt();
}

void Legs::take_over() {
  if (self_.turn().moving()) self_.turn().stop();
  gait_ = Gait::kStanding;
}

void Legs::halt() {
  if (gait_ == Gait::kToPlace || gait_ == Gait::kToSpot || gait_ == Gait::kFollowing) {
    self_.turn().stop();
  }
  gait_ = Gait::kStanding;
}

}  // namespace hamlet::cast
