#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <thread>

#include "server/host/session_directory.h"
#include "teach/classroom/store/runs.h"

namespace hamlet::classroom {

/// Marks the bots that join a lesson from students' own machines. Each run is a session on a thread
/// of its own. All the methods belong to the loop.
class RemoteRuns {
 public:
  RemoteRuns(EventLoop& loop, const Users& users, Runs& runs, fs::path folder)
      : loop_(loop), users_(users), runs_(runs), folder_(std::move(folder)) {}
  /// Ends them all. Those that were over by then are marked.
  ~RemoteRuns();

  /// The student's session that still lacks a bot, or else a new one. Throws ProtocolError.
  SessionHandle session_for(const User& student, const Activity& lesson);
  /// With no mark, unless it is over already. Its bots are told why.
  void end(Id student, const std::string& reason);
  /// For when the student's bots have all gone: their run, if it may yet get a mark.
  std::optional<Id> conclude(Id student);
  /// The lesson in which one of their bots is connected, if any.
  std::optional<Id> lesson_of(Id student) const;

 private:
  struct RemoteRun {
    Id id = 0;
    Id student = 0;
    Id lesson = 0;
    SessionHandle session;
    std::thread thread;
    std::atomic<bool> is_full = false;
    std::atomic<bool> is_cancelled = false;
    Json result;  ///< Null if it earns no mark. The thread's, until that has ended.
  };

  RemoteRun* latest_of(Id student) const;
  void finish(Id id);

  EventLoop& loop_;
  const Users& users_;
  Runs& runs_;
  fs::path folder_;
  std::shared_ptr<const RunningClock> time_ = std::make_shared<const RunningClock>();
  /// Apart from the host's, since these sessions have no pages.
  SessionDirectory directory_;
  std::map<Id, std::unique_ptr<RemoteRun>> live_;
};

/// Short enough to quote, and never one of a hand-in's.
inline constexpr std::uint64_t kPracticeSeeds = 1'000'000;
std::uint64_t practice_seed();

}  // namespace hamlet::classroom
