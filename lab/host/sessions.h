#pragma once

#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "engine/session/tally.h"
#include "lab/host/session_folder.h"
#include "lab/host/session_request.h"
#include "lab/host/world_catalog.h"

namespace hamlet::lab {

struct SessionLimits {
  std::size_t most = 1000;  ///< That run at once.
  std::optional<std::chrono::milliseconds> idle_timeout = std::chrono::minutes(10);
};

/// A host's sessions, live and past. Each live one is a run on a thread of its own, so the kernel
/// shares the cores among them, and one that stalls holds up no other. All the methods belong to
/// the host's loop, and call back in it.
class Sessions {
 public:
  struct Live {
    SessionHandle handle;
    const Tally* tally = nullptr;  ///< Only for work in the session's loop.
    int built_in_players = 0;
  };

  struct Entry {
    SessionRecord record;
    std::optional<Live> live;
    std::vector<std::function<void()>> await_end;
  };

  /// Given the new session, or else why there is none.
  using OnStart = std::function<void(const Entry*, const std::exception_ptr&)>;

  Sessions(EventLoop& loop, std::shared_ptr<const Access> access, const SessionFolder& folder,
           WorldCatalog& worlds, SessionLimits limits);
  /// Stops those that still run, and waits for them.
  ~Sessions();

  const SessionDirectory& directory() const { return directory_; }
  const std::map<std::string, Entry>& entries() const { return entries_; }
  std::size_t running() const { return threads_.size(); }
  const SessionLimits& limits() const { return limits_; }
  std::shared_ptr<const Access> access_to(const std::string& id) const;

  bool is_taken(const std::string& id) const;
  /// The request's id, if it has one, must not be taken.
  void start(SessionRequest request, const OnStart& on_start);
  /// Does nothing to one that is over.
  void end(const std::string& id, const std::string& reason);
  /// Once its recording is closed, which may be at once.
  void after_end(const std::string& id, std::function<void()> work);
  /// Ends them all, and any that is started later.
  void stop(const std::function<void()>& on_stopped);

 private:
  void play_session(const std::string& id, SessionRequest request, const OnStart& on_start);
  void note_end(const std::string& id, const Ending& ending);

  std::shared_ptr<LoopHandle> host_;
  std::shared_ptr<const Access> access_;
  const SessionFolder& folder_;
  WorldCatalog& worlds_;
  SessionLimits limits_;
  std::shared_ptr<const RunningClock> time_ = std::make_shared<const RunningClock>();
  SessionDirectory directory_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::thread> threads_;
  std::atomic<bool> is_stopping_ = false;
  std::function<void()> on_stopped_;
};

}  // namespace hamlet::lab
