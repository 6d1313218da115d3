#pragma once

#include "teach/classroom/play/job_queue.h"
#include "teach/classroom/store/runs.h"

namespace hamlet::classroom {

/// Plays the code that students send, in the server's sandbox.
class SandboxedRuns {
 public:
  static constexpr std::size_t kMostWaitingHandIns = 2;  ///< Of one student.

  /// Goes on with those that the last server left unplayed.
  SandboxedRuns(Database& store, const Activities& activities, Runs& runs, JobQueue& jobs);

  /// A new practice run or challenge takes the place of the student's unfinished one. Throws
  /// InputError.
  Id start(const NewRun& run);
  /// Plays again those that a full disk or a broken lesson has kept from their marks.
  void retry_lost_runs();
  void stop(Id run);
  /// All of the student's but hand-ins.
  void stop_practice(Id student);
  std::optional<std::size_t> place_of(Id run) const { return jobs_.place_of(Runs::folder_of(run)); }

 private:
  void queue(Id id);

  Database& store_;
  const Activities& activities_;
  Runs& runs_;
  JobQueue& jobs_;
};

}  // namespace hamlet::classroom
