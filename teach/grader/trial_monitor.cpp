#include "teach/grader/trial_monitor.h"

#include <algorithm>
#include <csignal>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet::course {

TrialMonitor::~TrialMonitor() {
  if (timer_) ::timer_delete(*timer_);
}

void TrialMonitor::watch(Server& server, const Session& session) {
  constexpr int kSignal = SIGURG;  // Harmless if it comes once the server has gone.
  constexpr long kNanosecondsBetween = 37'000'000;
  server_ = &server;
  // Signals are the whole process's, and a host holds many trials.
  if (trial_.remote) return;
  server.on_signal(kSignal, [this, &session] {
    for (const Seat& seat : session.seats()) {
      if (seat.awaited || seat.join.free_running) ++waits_[seat.name];
    }
  });
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = kSignal;
  timer_t timer{};
  if (::timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
  timer_ = timer;
  const itimerspec times{{0, kNanosecondsBetween},
                         {trial_.time_limits.run_seconds / 2, kNanosecondsBetween}};
  ::timer_settime(timer, 0, &times, nullptr);
}

/// Those who were waited for far more than the quickest. A busy machine slows all alike.
std::vector<std::string> TrialMonitor::slow_seats() {
  constexpr int kTimesSlower = 5;
  int least = waits_[trial_.players.at(0).seat];
  for (const Player& player : trial_.players) least = std::min(least, waits_[player.seat]);
  std::vector<std::string> seats;
  for (const Player& player : trial_.players) {
    if (waits_[player.seat] > kTimesSlower * (least + 1)) seats.push_back(player.seat);
  }
  return seats;
}

void TrialMonitor::take(const Frame& frame) {
  constexpr int kMostCommands = 24;  // A tick, on average over the run so far.
  constexpr int kBurst = 256;
  for (const Arrival& arrival : frame.inputs.arrivals) {
    for (const Player& player : trial_.players) {
      if (equals_any_case(player.seat, arrival.name)) seats_[arrival.agent].name = player.seat;
    }
  }
  for (const Order& order : frame.inputs.orders) {
    const auto seat = seats_.find(order.agent);
    if (seat != seats_.end() && ++seat->second.commands > kBurst + kMostCommands * frame.tick) {
      stop(seat->second.name + " floods the server with commands",
           "Send a command only when something has changed.", {seat->second.name});
    }
  }
  for (const AgentId agent : frame.inputs.departures) {
    if (!seats_.contains(agent)) continue;
    if (result_.tick == frame.tick) result_.culprits.push_back(seats_[agent].name);
    if (!result_.fault.empty()) continue;
    // The run goes on, since the program's exit status may yet tell more.
    result_.fault = fmt::format("{} left at tick {}", seats_[agent].name, frame.tick);
    result_.tick = frame.tick;
    result_.culprits = {seats_[agent].name};
    result_.hint = "Keep answering until the server says farewell. Did the program crash?";
  }
  if (clock_.elapsed() > std::chrono::seconds(trial_.time_limits.run_seconds)) {
    result_.timed_out = true;
    const std::vector<std::string> slow = slow_seats();
    stop(fmt::format("the run took more than {} s{}", trial_.time_limits.run_seconds,
                     slow.empty() ? "" : ", waiting for " + join(slow, ", ")),
         "Never sleep, and answer each batch with DONE.", slow);
  }
}

/// The first fault stands, but a later one still ends the run.
void TrialMonitor::stop(const std::string& fault, const std::string& hint,
                        std::vector<std::string> culprits) {
  if (result_.fault.empty()) {
    result_.fault = fault;
    result_.hint = hint;
    result_.culprits = std::move(culprits);
  }
  if (server_ != nullptr) server_->stop({false, result_.fault});
}

}  // namespace hamlet::course
