#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "server/classic/lines.h"
#include "server/session/control_service.h"

namespace hamlet::classic {

/// What the classic bots of one port share: the level, and the timer for the beats (see pilot.h).
class Lobby final : public Watcher {
 public:
  /// Callbacks must not call `Lobby::leave()`.
  class Member : public Watcher {
   public:
    virtual void on_beat() = 0;
  };

  explicit Lobby(SessionRunner& runner);

  SessionRunner& runner() { return runner_; }
  Level& level() { return level_; }

  void enter(Member& member) { members_.push_back(&member); }
  void leave(Member& member) { std::erase(members_, &member); }

  void on_tick(const Frame& frame) override;
  void on_clock_change() override;

 private:
  void await_beat(int beat);

  SessionRunner& runner_;
  Level level_;
  std::vector<Member*> members_;
  std::chrono::steady_clock::time_point tick_began_;
  Timer timer_;
};

}  // namespace hamlet::classic
