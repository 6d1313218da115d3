#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "teach/classroom/play/job_queue.h"
#include "teach/classroom/play/shared_world.h"
#include "teach/sandbox/sandbox.h"

namespace hamlet::classroom {

/// The bots that students send from the editor into a shared world. Each runs in a sandbox, behind
/// all other work, and comes back in each round until it fails or is recalled.
class Visitors {
 public:
  static constexpr std::size_t kMostAtOnce = 60;

  Visitors(EventLoop& loop, JobQueue& jobs, const Activities& activities, fs::path folder)
      : loop_(loop), jobs_(jobs), activities_(activities), folder_(std::move(folder)) {}
  ~Visitors();

  /// In place of the student's last. Throws InputError.
  void send(SharedWorld& world, const Json& student, const std::string& language,
            const std::string& code);
  void recall(Id student);
  void start_round(SharedWorld& world);
  /// Null if the student has none there. Otherwise its `state` and its latest `output`.
  Json describe(Id student, const SharedWorld& world);
  /// The world in which the student's bot is running, if any.
  std::optional<Id> world_of(Id student);

 private:
  struct Process;
  struct Visitor {
    SharedWorld* world = nullptr;
    Json bot;
    std::string seat;  ///< It gets no token, which code from a classmate could give away.
    std::optional<sandbox::Program> program;  ///< Once it is built.
    std::string error;
    std::shared_ptr<Process> process;

    bool has_failed() const;
  };

  void launch(Visitor& visitor);

  EventLoop& loop_;
  JobQueue& jobs_;
  const Activities& activities_;
  fs::path folder_;
  std::vector<std::string> hidden_;
  std::optional<sandbox::Sandbox> sandbox_;
  std::map<Id, Visitor> visitors_;
};

}  // namespace hamlet::classroom
