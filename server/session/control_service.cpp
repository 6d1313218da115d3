#include "server/session/control_service.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "base/log.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"
#include "proto/protocol_error.h"
#include "server/session/clock.h"

namespace hamlet {
namespace {

constexpr Tick kEndOfTime = std::numeric_limits<Tick>::max();

}  // namespace

template <class Call>
void ControlService::tell_watchers(Call call) {
  for (Watcher* watcher : watchers_) {
    if (watcher != nullptr) call(*watcher);
  }
}

void ControlService::open() {
  runner_.session().watch(*this);
  runner_.session().show_to(*this);
  runner_.on_clock_change([this] {
    if (!runner_.paused()) release_steppers(kEndOfTime);
    tell_watchers([](Watcher& watcher) { watcher.on_clock_change(); });
  });
}

void ControlService::close(const std::string& reason) {
  release_steppers(kEndOfTime);
  tell_watchers([&](Watcher& watcher) { watcher.on_end(reason); });
  watchers_.clear();
}

void ControlService::remove(Watcher& watcher) {
  std::ranges::replace(watchers_, &watcher, static_cast<Watcher*>(nullptr));
}

void ControlService::see(const Batch& batch) {
  tell_watchers([&](Watcher& watcher) { watcher.on_batch(batch); });
}

void ControlService::see(const Frame& frame) {
  tell_watchers([&](Watcher& watcher) { watcher.on_tick(frame); });
  std::erase(watchers_, nullptr);
  release_steppers(frame.tick);
}

void ControlService::take(const Frame& frame) {
  // The world has not moved on yet, so whoever reported still has a body.
  const WorldState& state = runner_.session().state();
  tell_watchers([&](Watcher& watcher) {
    for (const auto& [agent, report] : frame.reports) {
      if (state.is_present(agent))
        watcher.on_report(frame.tick, state.actor(agent).body.name, report);
    }
  });
}

Status ControlService::status() const {
  const Session& session = runner_.session();
  Status status{session.spec().name, session.tick(), runner_.paused(), runner_.speed(), {}, {}};
  for (const Actor& actor : session.state().actors) {
    if (!actor.present()) continue;
    const Seat& seat = session.seats()[actor.body.id];
    const Place* place = session.spec().place_at(actor.body.location);
    status.agents.push_back({actor.body, place != nullptr ? place->name : "", seat.link != nullptr,
                             seat.awaited, seat.missed});
  }
  for (const ItemState& thing : session.state().items) {
    if (thing.holder == 0) status.items.push_back(thing.item);
  }
  return status;
}

void ControlService::refuse_name(std::string_view name) const {
  std::vector<std::string> names;
  for (const Seat& seat : runner_.session().seats()) {
    if (seat.link != nullptr) names.push_back(seat.name);
  }
  throw ProtocolError(error_code::kBadValue,
                      "nobody here is called " + quote(name) + did_you_mean(name, names));
}

void ControlService::refuse_if_ended() const {
  if (runner_.ended()) throw ProtocolError(error_code::kOutOfOrder, "the session is over");
}

Welcome ControlService::welcome_of(std::string_view name) const {
  refuse_if_ended();
  const Seat* seat = runner_.session().seats().find(name);
  if (seat == nullptr) refuse_name(name);
  return runner_.session().welcome_of(*seat);
}

void ControlService::release_steppers(Tick until) {
  const auto waiting = std::ranges::upper_bound(steppers_, until, {}, &Stepper::until);
  const std::vector<Stepper> released(steppers_.begin(), waiting);
  steppers_.erase(steppers_.begin(), waiting);
  for (const Stepper& stepper : released) {
    if (stepper.then) stepper.then();
  }
}

void ControlService::set_paused(bool paused) {
  refuse_if_ended();
  runner_.set_paused(paused);
  release_steppers(kEndOfTime);
}

void ControlService::step(std::int64_t ticks, std::function<void()> then) {
  refuse_if_ended();
  const Tick now = runner_.session().tick();
  const Tick from = steppers_.empty() ? now : steppers_.back().until;
  if (ticks < 1 || ticks > kMostSteps - (from - now)) {
    throw ProtocolError(error_code::kBadValue,
                        fmt::format("from 1 to {} ticks can wait to be stepped", kMostSteps));
  }
  for (std::int64_t i = 0; i < ticks; ++i) runner_.step();
  steppers_.push_back({from + ticks, std::move(then)});
}

void ControlService::set_speed(double speed) {
  refuse_if_ended();
  const bool in_range = speed >= ClockOptions::kSlowest && speed <= ClockOptions::kFastest;
  if (!in_range && speed != ClockOptions::kMaxSpeed) {
    throw ProtocolError(error_code::kBadValue,
                        fmt::format("the speed must be from {} to {}, or the greatest, not {}",
                                    ClockOptions::kSlowest, ClockOptions::kFastest, speed));
  }
  runner_.set_speed(speed);
}

void ControlService::kick(std::string_view name, const std::string& reason) {
  refuse_if_ended();
  if (const auto error = check(Intervention(EndScene{reason}))) throw ProtocolError(*error);
  if (!runner_.session().kick(name, reason.empty() ? "you were kicked" : reason)) refuse_name(name);
  log::info("{} was kicked", name);
  runner_.wake();
}

void ControlService::intervene(Intervention intervention) {
  refuse_if_ended();
  runner_.session().intervene(std::move(intervention));
  runner_.wake();
}

}  // namespace hamlet
