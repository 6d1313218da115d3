#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "server/admission/event_loop.h"
#include "teach/classroom/store/schema.h"

namespace hamlet::classroom {

struct Job {
  /// For jobs that are no student's.
  static constexpr Id kServer = -1;

  std::string name;  ///< No other job has it.
  Id owner = kServer;
  Json order;  ///< As job.h has it, but for `hidden`.
  std::function<void(const Json& result)> on_result;
};

/// Gives jobs to worker processes, in the order in which they came, and one at a time for each
/// owner. A job that takes over a second no longer counts as using a core, so a few bots in endless
/// loops hold nobody up. All of it belongs to the loop.
class JobQueue {
 public:
  struct Hooks {
    std::function<std::vector<std::string>()> hidden_paths;
    /// Asked whenever no job waits or runs.
    std::function<std::optional<Job>()> background_job;
  };

  JobQueue(EventLoop& loop, fs::path folder, Hooks hooks);
  ~JobQueue();

  void add(Job job);
  /// Its result never comes.
  void cancel(const std::string& name);
  /// 0 if it is running, and nothing if it is unknown. Otherwise its place in the queue.
  std::optional<std::size_t> place_of(const std::string& name) const;
  /// Starts what can be started, soon.
  void wake();
  /// Ends the workers, and starts no more jobs.
  void stop();

 private:
  struct Worker;

  void start_jobs();
  void start(Job job);
  void take_result(Worker& worker, const std::optional<std::string>& line);

  EventLoop& loop_;
  fs::path folder_;
  Hooks hooks_;
  std::size_t cores_;
  std::list<Job> waiting_;
  std::list<std::shared_ptr<Worker>> workers_;
  Timer dispatch_timer_;
  bool is_stopped_ = false;
};

}  // namespace hamlet::classroom
