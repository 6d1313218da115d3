#pragma once

#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "server/host/session_directory.h"
#include "teach/classroom/store/activities.h"
#include "teach/classroom/store/users.h"

namespace hamlet::classroom {

/// One world for the whole class, with its cast. It is played round after round for as long as
/// anyone uses it, each with a recording of its own. All the methods belong to the loop.
class SharedWorld {
 public:
  struct Context {
    EventLoop& loop;
    SessionDirectory& sessions;
    const Users& users;
    fs::path folder;
    /// Once a round can be joined.
    std::function<void(SharedWorld&)> on_round;
  };

  SharedWorld(Context context, const Activity& activity)
      : context_(std::move(context)), activity_(activity) {}
  ~SharedWorld();

  const Activity& activity() const { return activity_; }
  /// In the host's directory, and in its viewer's address.
  std::string session_id() const { return "world-" + std::to_string(activity_.id); }
  /// Starts a round, unless one is being played. Throws std::runtime_error.
  const SessionHandle& open();
  /// As open, but it leaves the end of a round on show for its few seconds.
  void watch();
  bool is_playing() const { return thread_.joinable(); }
  int round() const { return round_; }
  const std::string& recording() const { return recording_; }

  /// Sends the student's bot away, if it is here.
  void dismiss(const std::string& seat, const std::string& reason);
  /// Ends the round. Another starts only if someone comes.
  void end(const std::string& reason);

 private:
  void note_end(int round, const std::string& failure);

  Context context_;
  const Activity& activity_;
  std::shared_ptr<const RunningClock> time_ = std::make_shared<const RunningClock>();
  SessionHandle session_;
  std::thread thread_;
  int round_ = 0;
  std::string recording_;
  bool was_used_ = false;
  Timer pause_;
};

}  // namespace hamlet::classroom
