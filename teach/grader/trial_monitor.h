#pragma once

#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/running_clock.h"
#include "teach/grader/trial.h"

namespace hamlet::course {

/// Ends a trial in which a player leaves, floods or is too slow, and puts why in the result.
class TrialMonitor : public FrameSink {
 public:
  TrialMonitor(const Trial& trial, TrialResult& result) : trial_(trial), result_(result) {}
  ~TrialMonitor() override;
  TrialMonitor(const TrialMonitor&) = delete;
  TrialMonitor& operator=(const TrialMonitor&) = delete;

  /// In the second half of the run's time, it samples whom the server is waiting for.
  void watch(Server& server, const Session& session);
  void take(const Frame& frame) override;

 private:
  struct PlayedSeat {
    std::string name;
    std::int64_t commands = 0;
  };

  std::vector<std::string> slow_seats();
  void stop(const std::string& fault, const std::string& hint, std::vector<std::string> culprits);

  const Trial& trial_;
  TrialResult& result_;
  Server* server_ = nullptr;
  std::map<AgentId, PlayedSeat> seats_;
  std::optional<timer_t> timer_;
  std::map<std::string, int> waits_;
  RunningClock clock_;
};

}  // namespace hamlet::course
