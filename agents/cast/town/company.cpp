#include "agents/cast/town/company.h"

#include <algorithm>

#include "agents/cast/town/reasons.h"

namespace hamlet::cast {

bool Company::suits(const Acquaintance& other) const {
  // A friend who is with us stays one until the goodbye, so that no meeting is left half open.
  const bool is_friend = !other.animal && (other.tied || other.bond > self_.manners.friend_above ||
                                           &other == companion_);
  return (other.attractive || is_friend) && other.feeling > self_.manners.companion_above &&
         !self_.sulks_at(other) && other.goodbye_at == kNever;
}

bool Company::is_foe(const Acquaintance& other) const {
  return other.tied && !other.attractive && !other.animal &&
         other.feeling <= self_.manners.companion_above;
}

void Company::admit(Acquaintance& other, bool sought) {
  if (other.in_company || silent() || self_.shuns(other) || !self_.in_earshot(other)) return;
  if (companion_ == nullptr && suits(other)) {
    companion_ = &other;
    reason = sought ? "found " + other.name : other.name + " came up";
  } else if (interrupters_.size() < kMostInterrupters) {
    interrupters_.push_back(&other);
    reason = sought ? "confronting " + other.name : other.name + " cut in";
    // A visitor who greets someone on their own has disturbed nothing.
    const bool is_visit = companion_ == nullptr && other.may_be_human();
    if (!sought && !is_visit) self_.feel({event::kInterrupted, &other});
  } else {
    return;
  }
  other.in_company = true;
  other.greeted = false;
  other.has_spoken = false;
  other.parting_shots = 0;
  other.unanswered_lines = 0;
  other.unanswered_since = self_.now();
  other.gives_up_at = self_.after(self_.manners.patience) + self_.time_to_type(other);
}

void Company::wind_up() {
  outing_.reset();
  silent_until_ = kLongAgo;
  for (Acquaintance* other : interrupters_) {
    if (suits(*other)) continue;
    plan_goodbye(*other, 2 * kBeat,
                 {.cause = "nothing is left to quarrel over", .is_routine = true});
  }
}

void Company::drop(Acquaintance& other, std::string why) {
  if (&other == companion_) {
    companion_ = nullptr;
    wind_up();
  }
  std::erase(interrupters_, &other);
  other.in_company = false;
  other.goodbye_at = kNever;
  other.asked = nullptr;
  other.apart_until = self_.after(self_.manners.apart);
  reason = std::move(why);
}

void Company::plan_goodbye(Acquaintance& other, Tick delay, Goodbye goodbye) {
  if (!other.in_company || other.goodbye_at <= self_.now() + delay) return;
  other.goodbye_at = self_.now() + delay;
  other.goodbye = std::move(goodbye);
  other.goodbye.grounds = self_.heart.grounds;
}

void Company::left_by(Acquaintance& other, Tick delay, std::string why) {
  if (other.goodbye_at != kNever) return;
  plan_goodbye(other, delay, {std::move(why)});
  for (Acquaintance* third : self_.people.in_mind()) {
    if (other.attractive && third->rival && third->in_sight &&
        within(third->location, other.location, 2 * self_.manners.earshot)) {
      Attributes grounds = self_.heart.grounds;
      if (grounds.empty())
        grounds.push_back({ground::kSeen, other.name + " stay with " + third->name});
      const ScopedGrounds sight(self_.heart, std::move(grounds));
      self_.feel({event::kPassedOver, &other, third});
      return;
    }
  }
}

void Company::dismiss_all_but(const Acquaintance* kept, const std::string& cause) {
  const Goodbye goodbye{.cause = cause, .is_routine = true};
  if (companion_ != nullptr && companion_ != kept) plan_goodbye(*companion_, 1, goodbye);
  for (Acquaintance* other : interrupters_) {
    if (other != kept) plan_goodbye(*other, 1, goodbye);
  }
}

void Company::check_on(Acquaintance& other) {
  // Walking or sitting together says as much as words.
  if (&other == companion_ && (silent() || (outing_ && other.walking))) {
    other.gives_up_at = std::max(other.gives_up_at, self_.now() + self_.manners.patience.least);
  }
  if (self_.now() - other.seen_at > self_.manners.out_of_sight.least) {
    drop(other, "lost sight of " + other.name);
  } else if (other.walks_off() && !self_.in_earshot(other) && (!outing_ || &other != companion_)) {
    left_by(other, 0, other.name + " walked off");
  } else if (self_.now() >= other.gives_up_at) {
    const ScopedGrounds silence(self_.heart, {{ground::kUnanswered, other.name}});
    plan_goodbye(other, 0, {"no answer from " + other.name});
  }
}

void Company::review() {
  for (std::size_t i = interrupters_.size(); i-- > 0;) check_on(*interrupters_[i]);
  if (companion_ != nullptr) check_on(*companion_);
  if (companion_ != nullptr && companion_->feeling <= self_.manners.companion_above) {
    companion_->sulks_until = self_.after(self_.manners.sulk);
    reason = "fell out with " + companion_->name;
    const ScopedGrounds rift(self_.heart, grounds_in(*companion_, true));
    // The two have it out as companions: one's own company is no interruption.
    plan_goodbye(*companion_, 2 * kBeat, {.cause = reason, .is_routine = true});
    wind_up();
  }
  if (companion_ != nullptr) return;
  const auto next = std::ranges::find_if(interrupters_, [&](auto* other) { return suits(*other); });
  if (next == interrupters_.end()) return;
  companion_ = *next;
  interrupters_.erase(next);
  reason = "turned to " + companion_->name;
}

void Company::set_out(const ProposalRule& proposal, const Place& place, bool leading) {
  outing_ = Outing{&proposal, &place, leading, self_.heart.grounds};
  reason = (leading ? "taking " : "following ") + companion_->name + " to " +
           describe(place, self_.rules);
}

void Company::end_outing(std::string why) {
  if (!outing_) return;
  outing_.reset();
  reason = std::move(why);
}

void Company::keep_silent(Tick duration) { silent_until_ = self_.now() + duration; }

std::string describe(const Place& place, const Rules& rules) {
  for (const Role& resident : rules.characters) {
    if (resident.home == place) return resident.name + "'s home";
  }
  std::string words = "the " + place.name;
  std::ranges::replace(words, '_', ' ');
  return words;
}

}  // namespace hamlet::cast
