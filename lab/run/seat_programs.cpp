#include "lab/run/seat_programs.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/core.h>

namespace hamlet::lab {
namespace {

constexpr std::chrono::seconds kTimeToLeave{2};
constexpr std::chrono::milliseconds kTimeToTerminate{500};

}  // namespace

void SeatPrograms::add(std::vector<std::string> seats, std::unique_ptr<Child> child) {
  programs_.push_back({std::move(seats), std::move(child)});
}

void SeatPrograms::note_an_end(Server& server) {
  SessionRunner& runner = server.runner();
  if (runner.options().clock.deadline || !session_.has_begun()) return stop_if_any_failed(server);
  runner.wake();
  // Another agent may never answer.
  time_to_answer_ =
      runner.loop().after(kTimeToLeave, [this, &server] { stop_if_any_failed(server); });
}

bool SeatPrograms::may_tick(Server& server) {
  if (failed_at_ && session_.tick() > *failed_at_) {
    stop_if_any_failed(server);
    return false;
  }
  for (Program& program : programs_) {
    const Seat* seat = session_.seats().find(program.seats[0]);
    if (seat == nullptr || !seat->in_world || seat->link != nullptr) {
      program.has_had_time = false;
      if (seat != nullptr && seat->link != nullptr) program.left_at.reset();
    } else if (!program.child->has_ended()) {
      if (program.has_had_time) continue;
      await_end_of(program, server.runner());
      return false;
    } else if (!program.child->succeeded()) {
      if (seat->dropped_at) session_.leave(seat->id);
      if (has_failure()) failed_at_ = session_.tick();
    }
  }
  return true;
}

void SeatPrograms::await_end_of(Program& program, SessionRunner& runner) {
  if (std::exchange(awaited_, &program) == &program) return;
  time_to_end_ = runner.loop().after(kTimeToLeave, [this, &runner] {
    awaited_->has_had_time = true;
    std::exchange(awaited_, nullptr)->left_at = session_.tick() + 1;
    runner.wake();
  });
}

/// A program may leave the story in good order, but not before it has begun.
bool SeatPrograms::has_failure() {
  for (const Program& program : programs_) {
    Child& child = *program.child;
    if (failure_) break;
    if (!child.has_ended() || (child.succeeded() && session_.has_begun())) continue;
    const std::vector<std::string>& seats = program.seats;
    const std::string name = seats.size() == 1 ? seats[0] + "'s program"
                                               : fmt::format("the program of {} and {} more",
                                                             seats[0], seats.size() - 1);
    std::string when = session_.has_begun() ? "" : " before the first tick";
    if (program.left_at) when = fmt::format(", having left at tick {}", *program.left_at);
    failure_ = FailedProgram{seats[0], fmt::format("{} (process {}) {}{}", name, child.pid(),
                                                   child.how_it_ended(), when)};
  }
  return failure_.has_value();
}

void SeatPrograms::stop_if_any_failed(Server& server) {
  if (has_failure()) server.stop({false, failure_->reason});
}

void SeatPrograms::stop(Ending& ending) {
  const auto all_end_within = [&](auto time) {
    const auto limit = std::chrono::steady_clock::now() + time;
    return std::ranges::all_of(programs_, [&](Program& p) { return p.child->ends_by(limit); });
  };
  if (ending.complete) {
    // At full speed a run can reach its end before word of a death does.
    all_end_within(kTimeToLeave);
    if (has_failure()) ending = {false, failure_->reason};
  }
  for (Program& program : programs_) program.child->terminate();
  all_end_within(kTimeToTerminate);
}

void SeatPrograms::add_pids(Summary& summary) const {
  for (const Program& program : programs_) {
    for (const std::string& seat : program.seats) summary.agents[seat].pid = program.child->pid();
  }
}

void SeatPrograms::clear() {
  time_to_end_ = {};
  programs_.clear();
}

}  // namespace hamlet::lab
