#pragma once

#include <map>
#include <string>

#include "teach/classroom/play/ladders.h"
#include "teach/classroom/play/remote_runs.h"
#include "teach/classroom/play/sandboxed_runs.h"
#include "teach/classroom/play/visitors.h"

namespace hamlet::classroom {

/// A class's folder, while a server has it. What is under `work/` lasts only that long.
class ClassFolder {
 public:
  /// Throws InputError if another server has it.
  explicit ClassFolder(const std::string& path);
  ~ClassFolder();
  ClassFolder(const ClassFolder&) = delete;
  ClassFolder& operator=(const ClassFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  FolderLock lock_;
  fs::path path_;
};

/// All of a class but its ports and pages. It belongs to the loop.
class Classroom {
 public:
  /// Throws InputError or StoreError.
  Classroom(EventLoop& loop, const std::string& path);
  ~Classroom();

  /// The session that a bot with that token is to join. Throws ProtocolError.
  SessionHandle route_bot(const std::string& name, const std::string& token);
  SharedWorld& world_of(const Activity& activity);
  /// Ends all that the student has running, but hand-ins. Their bots are told why.
  void stop_student(const Json& student, const std::string& reason);
  void dismiss_from_worlds(const Json& student, const std::string& reason);
  /// Ends shared worlds that have closed, starts ladders that have opened, and retries lost runs.
  /// It also calls itself every few seconds.
  void do_what_is_due();

  ClassFolder folder;
  Database store;
  Students students;
  Activities activities;
  MarkSheets sheets;
  Runs runs;
  Ladders ladders;
  JobQueue jobs;
  SandboxedRuns sandboxed;
  RemoteRuns remote;
  SessionDirectory sessions;  ///< The shared worlds'.
  /// For bots that name none, and first on students' pages.
  const Activity* featured = nullptr;
  /// Why this machine cannot confine students' code, if it cannot.
  std::string sandbox_fault;

 private:
  EventLoop& loop_;
  std::map<Id, SharedWorld> worlds_;
  Timer schedule_check_;

 public:
  Visitors visitors;
};

}  // namespace hamlet::classroom
