#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/process/child.h"
#include "engine/session/tally.h"
#include "server/host/server.h"

namespace hamlet::lab {

struct FailedProgram {
  std::string seat;
  std::string reason;
};

/// The programs that a run has started for its seats. The first to fail cuts the run short. It must
/// not outlive the server that it is given.
class SeatPrograms {
 public:
  explicit SeatPrograms(Session& session) : session_(session) {}

  void add(std::vector<std::string> seats, std::unique_ptr<Child> child);

  /// Call it at each SIGCHLD.
  void note_an_end(Server& server);
  /// For a clock with no deadline. Word of a program's end comes a while after its connection's, so
  /// the clock waits for it, and then plays one tick, in which the body leaves. Thus a crash cuts a
  /// run short at the same tick each time.
  bool may_tick(Server& server);

  /// Asks all to end. One that turns out to have failed changes the ending.
  void stop(Ending& ending);
  void add_pids(Summary& summary) const;
  const std::optional<FailedProgram>& failure() const { return failure_; }
  /// Kills those that are left.
  void clear();

 private:
  struct Program {
    std::vector<std::string> seats;
    std::unique_ptr<Child> child;
    bool has_had_time = false;    ///< To end, since it lost its connection.
    std::optional<Tick> left_at;  ///< If the run went on without it.
  };

  bool has_failure();
  void stop_if_any_failed(Server& server);
  void await_end_of(Program& program, SessionRunner& runner);

  Session& session_;
  std::list<Program> programs_;
  std::optional<FailedProgram> failure_;
  std::optional<Tick> failed_at_;
  Program* awaited_ = nullptr;
  Timer time_to_end_;
  Timer time_to_answer_;
};

}  // namespace hamlet::lab
