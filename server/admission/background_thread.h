#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace hamlet {

/// Runs costly jobs one at a time, at a lower priority than ticks. Its thread starts with the
/// first job. Jobs that have not started when it is destroyed are dropped.
class BackgroundThread {
 public:
  ~BackgroundThread();

  /// From one thread at a time. What a job throws is logged. Each peer's jobs run in order, and the
  /// peers take turns, so that one with many jobs keeps no other waiting.
  void post(std::function<void()> job, const std::string& peer = {});

 private:
  /// Waits for one. It is empty once the thread is to end.
  std::function<void()> next_job();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::deque<std::function<void()>>> jobs_;
  std::deque<std::string> turns_;  ///< The keys of `jobs_`.
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace hamlet
