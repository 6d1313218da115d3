#include "server/session/session_runner.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "hamlet/proto/text.h"
#include "proto/protocol_error.h"
#include "server/session/control_service.h"

namespace hamlet {
namespace {

using namespace std::chrono_literals;

constexpr auto kWarnOfWaitAfter = 2s;
/// At the greatest speed a story would be over before an agent could dial again.
constexpr auto kRealTimeAfterDrop = 2s;

/// A dropped agent counts its grace time on a clock of its own, which no suspension here stops.
Clock::Instant wall_time() { return std::chrono::steady_clock::now(); }

std::string some_of(std::vector<std::string> names) {
  constexpr std::size_t kMostNamed = 8;
  if (names.size() <= kMostNamed) return join(names, ", ");
  const std::size_t others = names.size() - kMostNamed;
  names.resize(kMostNamed);
  return fmt::format("{} and {} more", join(names, ", "), others);
}

void once_drained(EventLoop& loop, Timer& timer, const std::function<bool()>& drained,
                  const std::function<void()>& then, Clock::Instant limit = wall_time() + 2s) {
  timer = loop.after(1ms, [&loop, &timer, drained, then, limit] {
    if (drained() || wall_time() >= limit) return then();
    once_drained(loop, timer, drained, then, limit);
  });
}

}  // namespace

void stop_once_drained(EventLoop& loop, Timer& timer, const std::function<bool()>& drained) {
  once_drained(loop, timer, drained, [&loop] { loop.stop(); });
}

SessionRunner::SessionRunner(Session& session, const RunnerOptions& options, EventLoop& loop,
                             std::shared_ptr<const Access> access,
                             std::shared_ptr<const RunningClock> time, std::string id)
    : session_(session),
      id_(std::move(id)),
      options_(options),
      handle_{loop.handle(), std::move(access), std::make_shared<SharedStatus>(), this},
      context_{loop, *handle_.access},
      control_(std::make_unique<ControlService>(*this)),
      time_(std::move(time)),
      clock_(options.clock) {
  session.set_deadline(options.clock.deadline);
  control_->open();
}

SessionRunner::~SessionRunner() = default;

std::size_t SessionRunner::most_agent_connections() const {
  return static_cast<std::size_t>(session_.spec().seats) + kSpareConnections;
}

void SessionRunner::check_session(const std::string& id) const {
  if (id.empty() || id == id_) return;
  throw ProtocolError(error_code::kNoSession,
                      id_.empty()
                          ? "this server has one session, so name none; or use the host's port"
                          : "this connection is to another session than " + quote(id));
}

Ending SessionRunner::run(std::function<void()> after_end) {
  after_end_ = after_end ? std::move(after_end) : [this] { loop().stop(); };
  waiting_since_ = now();
  if (options_.idle_timeout) end_if_idle();
  wake();
  loop().run();
  return *ending_;
}

void SessionRunner::end(Ending ending) {
  if (ended()) return;
  ending_ = std::move(ending);
  session_.finish(ending_->reason);
  control_->close(ending_->reason);
  for (const auto& gateway : gateways_) gateway->close();
  once_drained(
      loop(), alarm_, [this] { return std::ranges::all_of(gateways_, &Gateway::drained); },
      [this] { after_end_(); });
}

void SessionRunner::end_early(std::string reason) {
  end({session_.options().ticks == 0, std::move(reason)});
}

void SessionRunner::wake() {
  if (std::exchange(awake_, true)) return;
  loop().post([this] {
    awake_ = false;
    poll();
  });
}

void SessionRunner::set_paused(bool paused) {
  steps_ = 0;
  if (std::exchange(paused_, paused) != paused) clock_changed();
}

void SessionRunner::step() {
  if (!paused_) set_paused(true);
  ++steps_;
  waiting_since_ = now();
  wake();
}

void SessionRunner::set_speed(double speed) {
  clock_.set_speed(speed);
  clock_changed();
}

void SessionRunner::on_clock_change(std::function<void()> listener) {
  clock_listeners_.push_back(std::move(listener));
}

void SessionRunner::clock_changed() {
  handle_.status->paused = paused_;
  waiting_since_ = now();
  for (const auto& listener : clock_listeners_) listener();
  wake();
}

Clock::Instant SessionRunner::drop_of(AgentId held) const {
  return session_.seats()[held].dropped_at.value_or(wall_time());
}

Clock::Seated SessionRunner::seated() const {
  const bool just_dropped = !session_.held().empty() && session_.connected() > 0 &&
                            wall_time() < drop_of(session_.held().back()) + kRealTimeAfterDrop;
  return {session_.answered(), session_.has_free_runners() || just_dropped};
}

void SessionRunner::expire_seats() {
  for (const std::string& name : session_.expire(wall_time())) {
    log::info("{} did not come back in time", name);
  }
  if (session_.held().empty()) return;
  wake_by(now() + (drop_of(session_.held().front()) + session_.options().grace - wall_time()));
}

void SessionRunner::end_if_idle() {
  const auto left = handle_.status->last_used() + *options_.idle_timeout - wall_time();
  if (left > 0s) {
    idle_check_ = loop().after(left, [this] { end_if_idle(); });
    return;
  }
  end_early(fmt::format("nobody used it for {:g} s",
                        std::chrono::duration<double>(*options_.idle_timeout).count()));
}

bool SessionRunner::may_start() const {
  if (options_.wait_for) return session_.connected() >= *options_.wait_for;
  return session_.absent_names().empty();
}

/// Whether an unpaced clock would race on for nobody.
bool SessionRunner::rests() const {
  if (paused_ || clock_.is_paced(seated())) return false;
  if (options_.rests_unused && !handle_.status->has_users()) return true;
  return session_.deserted() && (!options_.runs_deserted || !session_.held().empty());
}

void SessionRunner::poll() {
  if (ended()) return;
  handle_.status->connected = session_.connected();
  if (!session_.held().empty()) expire_seats();
  if (paused_ && steps_ == 0) return;
  if (!session_.has_begun() && !may_start()) return keep_waiting();
  if (session_.at_last_tick() && session_.answered()) {
    return end(session_.ending());
  }
  if (options_.may_tick && session_.answered() && !options_.may_tick()) return;
  if (rests()) return;
  const std::optional<Instant> due = clock_.next_tick(seated());
  if (!due) return keep_waiting();
  const Instant time = now();
  if (time < *due) return wake_by(*due);
  if (session_.at_last_tick()) return end(session_.ending());
  if (paused_) --steps_;
  play_tick(time);
}

void SessionRunner::play_tick(Instant time) {
  Metrics& metrics = *context_.metrics;
  const bool is_first = !session_.has_begun();
  waiting_since_ = time;
  warned_of_wait_ = false;
  if (!session_.answered()) metrics.missed_deadlines += std::ssize(session_.awaited_names());
  session_.advance();
  handle_.status->tick = session_.tick();
  // The latest first, so that agents' batches are with their port before that has its turn.
  for (auto gateway = gateways_.rbegin(); gateway != gateways_.rend(); ++gateway) {
    (*gateway)->send_batches();
  }
  // Letting a crowd in can take longer than a tick, so the schedule starts once that is done.
  clock_.ticked(is_first ? now() : time, seated());
  metrics.count_tick(std::chrono::duration<double>(now() - time).count());
  // Through the queue, so that signals and sockets get their turn between ticks.
  wake();
}

std::string SessionRunner::describe_awaited() const {
  if (session_.has_begun()) {
    return fmt::format("{} to finish tick {}", some_of(session_.awaited_names()), session_.tick());
  }
  if (!options_.wait_for) return some_of(session_.absent_names()) + " to join";
  return fmt::format("{} more to join", *options_.wait_for - session_.connected());
}

void SessionRunner::keep_waiting() {
  const Instant since = waiting_since_ + (session_.has_begun() ? options_.time_to_think : 0ms);
  const auto waited = now() - since;
  if (const auto limit = options_.stall_timeout) {
    if (waited >= *limit) {
      given_up_on_ = session_.has_begun() ? session_.awaited_names() : session_.absent_names();
      return end(
          {false, fmt::format("gave up after waiting {:g} s for {}",
                              std::chrono::duration<double>(*limit).count(), describe_awaited())});
    }
    wake_by(since + *limit);
  }
  if (warned_of_wait_) return;
  if (waited < kWarnOfWaitAfter) return wake_by(since + kWarnOfWaitAfter);
  warned_of_wait_ = true;
  log::warning("waiting for {}{}", describe_awaited(),
               session_.tick() == 0
                   ? ""
                   : "; a bot must answer each batch (with DONE), unless --deadline sets a limit");
}

/// An earlier alarm is left as it is: polling too soon is harmless, and setting one is not free.
void SessionRunner::wake_by(Instant time) {
  if (alarm_time_ && *alarm_time_ <= time) return;
  alarm_time_ = time;
  alarm_ = loop().after(time - now(), [this] {
    alarm_time_.reset();
    poll();
  });
}

}  // namespace hamlet
