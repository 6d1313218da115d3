#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/running_clock.h"
#include "engine/session/session.h"
#include "server/admission/admission.h"
#include "server/session/clock.h"
#include "server/session/shared_status.h"

namespace hamlet {

class ControlService;
class SessionRunner;

struct RunnerOptions {
  ClockOptions clock;
  /// The first tick waits for this many agents. Without it, for the cast and the invited guests.
  std::optional<int> wait_for;
  /// The session fails if it waits this long for a join or an answer.
  std::optional<std::chrono::milliseconds> stall_timeout;
  /// A wait for answers counts, towards that and a warning, only after so long.
  std::chrono::milliseconds time_to_think{0};
  /// The session ends once no connection has used it for so long.
  std::optional<std::chrono::milliseconds> idle_timeout;
  /// At the greatest speed the clock rests while nobody is connected, unless this is set.
  bool runs_deserted = false;
  /// Whether it also rests there while only agents of its own process play, and nobody watches.
  bool rests_unused = false;
  /// Asked once all have answered a tick. After a no, the clock stands until wake() is called.
  std::function<bool()> may_tick;
  /// May change the join of an agent that has been let in, or throw ProtocolError. If the agent has
  /// a seat of its own, the join has that name, and no token.
  std::function<void(Join&, Session&)> prepare_join;
  /// Whether the agent of that name may only move and handle items.
  std::function<bool(const std::string&)> is_muted;
};

/// A session's connections of one transport.
class Gateway {
 public:
  virtual ~Gateway() = default;

  /// The session has given out a tick's batches, and none may be held back any longer.
  virtual void send_batches() {}
  /// Starts to close every connection that is still open.
  virtual void close() = 0;
  /// Whether all connections are gone.
  virtual bool drained() const = 0;
};

/// Stops the loop once `drained` holds, or after two seconds, if the timer is kept until then.
void stop_once_drained(EventLoop& loop, Timer& timer, const std::function<bool()>& drained);

/// A running session, as any thread may hold it.
struct SessionHandle {
  std::shared_ptr<LoopHandle> loop;
  std::shared_ptr<const Access> access;
  std::shared_ptr<SharedStatus> status;
  SessionRunner* runner = nullptr;  ///< Only for work in its loop, which it outlives.

  /// Runs the work in the session's loop, at once if that is the caller's, unless it has stopped.
  void call(std::function<void(SessionRunner&)> work) const {
    if (loop->is_current()) return work(*runner);
    loop->post([target = runner, work = std::move(work)] { work(*target); });
  }
};

/// Finds the session that a connection names, from any thread. Throws ProtocolError.
using SessionFinder = std::function<SessionHandle(const std::string& id)>;

/// Runs a session by its clock, in an event loop. All of it belongs to that loop's thread.
class SessionRunner {
 public:
  /// A server's only session has the empty id.
  SessionRunner(Session& session, const RunnerOptions& options, EventLoop& loop,
                std::shared_ptr<const Access> access, std::shared_ptr<const RunningClock> time,
                std::string id = "");
  ~SessionRunner();

  const std::string& id() const { return id_; }
  const RunnerOptions& options() const { return options_; }
  Session& session() { return session_; }
  ControlService& control() { return *control_; }
  const PortContext& context() const { return context_; }
  EventLoop& loop() const { return context_.loop; }
  const Access& access() const { return context_.access; }
  const SessionHandle& handle() const { return handle_; }
  /// Throws ProtocolError if a connection names another session than this.
  void check_session(const std::string& id) const;
  /// For a port that agents join by.
  std::size_t most_agent_connections() const;

  template <class Kind>
  Kind& add(std::unique_ptr<Kind> gateway) {
    return static_cast<Kind&>(*gateways_.emplace_back(std::move(gateway)));
  }
  /// Null if it has no gateway of that kind.
  template <class Kind>
  Kind* find() {
    for (const auto& gateway : gateways_) {
      if (auto* found = dynamic_cast<Kind*>(gateway.get())) return found;
    }
    return nullptr;
  }
  /// Made when it is first asked for, so that a transport that nobody uses costs nothing.
  template <class Kind>
  Kind& gateway() {
    Kind* const found = find<Kind>();
    return found != nullptr ? *found : add(std::make_unique<Kind>(*this));
  }

  /// Runs the loop until the session has ended and its connections have closed. The outcome is
  /// left empty. If `after_end` is given, it is called then instead, and must stop the loop.
  Ending run(std::function<void()> after_end = {});
  /// Only the first ending counts.
  void end(Ending ending);
  /// Ends it now. That is how an open-ended session is meant to end; it cuts a story short.
  void end_early(std::string reason);
  bool ended() const { return ending_.has_value(); }
  const std::optional<Ending>& ending() const { return ending_; }
  /// After a run that the stall timeout ended: the seats that had not joined, or not answered.
  const std::optional<std::vector<std::string>>& given_up_on() const { return given_up_on_; }
  /// Something has changed that may let the clock move.
  void wake();

  bool paused() const { return paused_; }
  /// While it is paused, no tick starts and no deadline or stall timeout runs out.
  void set_paused(bool paused);
  /// Pauses, and lets one more tick start as soon as the clock allows.
  void step();
  /// As ClockOptions has it.
  double speed() const { return clock_.options().speed; }
  void set_speed(double speed);
  /// The listener runs after each change of pause or speed, and must outlive the run.
  void on_clock_change(std::function<void()> listener);

 private:
  using Instant = Clock::Instant;

  Instant now() const { return time_->now(); }
  void clock_changed();
  Instant drop_of(AgentId held) const;
  Clock::Seated seated() const;
  void expire_seats();
  void end_if_idle();
  bool may_start() const;
  bool rests() const;
  void poll();
  void play_tick(Instant time);
  std::string describe_awaited() const;
  void keep_waiting();
  void wake_by(Instant time);

  Session& session_;
  std::string id_;
  RunnerOptions options_;
  SessionHandle handle_;
  PortContext context_;
  std::unique_ptr<ControlService> control_;
  std::shared_ptr<const RunningClock> time_;
  Clock clock_;
  Timer alarm_;
  std::optional<Instant> alarm_time_;
  Timer idle_check_;
  bool awake_ = false;
  bool paused_ = false;
  std::int64_t steps_ = 0;  ///< Ticks that may start though it is paused.
  std::vector<std::function<void()>> clock_listeners_;
  Instant waiting_since_;
  bool warned_of_wait_ = false;
  std::optional<Ending> ending_;
  std::function<void()> after_end_;
  std::optional<std::vector<std::string>> given_up_on_;
  std::vector<std::unique_ptr<Gateway>> gateways_;
};

}  // namespace hamlet
