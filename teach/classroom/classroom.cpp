#include "teach/classroom/classroom.h"

#include "base/output/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/protocol_error.h"
#include "teach/classroom/play/job.h"

namespace hamlet::classroom {

ClassFolder::ClassFolder(const std::string& path) : lock_(path), path_(fs::canonical(path)) {
  for (const char* name : {"runs", "matches", "work"}) {
    // With `--out .`, they could be the teacher's own.
    if (!fs::exists(path_ / "class.db") && !names_in(path_ / name).empty()) {
      throw InputError(printable((path_ / name).string()) +
                       " is there, and is not a class's; choose another --out");
    }
  }
  create_private_file(path_ / "class.db");
  fs::remove_all(path_ / "work");
  for (const char* name : {"runs", "matches", "work"}) {
    if (fs::create_directory(path_ / name)) fs::permissions(path_ / name, fs::perms::owner_all);
  }
  // Where C++ bots are built. Workers inherit it.
  ::setenv("XDG_CACHE_HOME", (path_ / "work").c_str(), 1);
}

ClassFolder::~ClassFolder() {
  std::error_code ignored;
  fs::remove_all(path_ / "work", ignored);
}

Classroom::Classroom(EventLoop& loop, const std::string& path)
    : folder(path),
      store(open_store(folder.path())),
      students(store, folder.path()),
      activities(store),
      sheets(store, students, activities, folder.path()),
      runs(store, activities, sheets, folder.path()),
      ladders(store, activities, students),
      jobs(loop, folder.path(),
           {[this] { return activities.secret_paths(); },
            [this] { return sandbox_fault.empty() ? ladders.next_match() : std::nullopt; }}),
      sandboxed(store, activities, runs, jobs),
      remote(loop, students.users(), runs, folder.path()),
      loop_(loop),
      visitors(loop, jobs, activities, folder.path()) {
  try {
    open_class_sandbox(folder.path(), activities.secret_paths());
  } catch (const InputError& error) {
    const std::string_view why = error.what();
    sandbox_fault = why.substr(0, why.find("; --no-sandbox"));
  }
  do_what_is_due();
}

Classroom::~Classroom() { jobs.stop(); }

SharedWorld& Classroom::world_of(const Activity& activity) {
  SharedWorld::Context context{loop_, sessions, students.users(), folder.path(),
                               [this](SharedWorld& world) { visitors.start_round(world); }};
  return worlds_.try_emplace(activity.id, std::move(context), activity).first->second;
}

SessionHandle Classroom::route_bot(const std::string& name, const std::string& token) {
  const ClassAccess access(students.users(), std::nullopt);
  if (const auto denial = access.check(Role::kAgent, token, "")) throw ProtocolError(*denial);
  const User student = students.users().find(token).value();
  // A bot on the raw protocol passes on its token, and perhaps nothing else.
  const std::size_t slash = token.rfind('/');
  const std::string wanted =
      name.empty() && slash != std::string::npos ? token.substr(slash + 1) : name;
  const Activity* const activity = wanted.empty() ? featured : activities.named(wanted);
  if (activity == nullptr) {
    throw ProtocolError(
        error_code::kNoSession,
        (wanted.empty() ? "say which lesson" : "this class has no " + quote(wanted)) +
            "; end the address in its name or number, as in gamebots://SERVER:3000/2");
  }
  if (activity->kind == activity_kind::kLadder) {
    throw ProtocolError(error_code::kNoSession, "a ladder takes its bots from its page");
  }
  if (const std::string why = activity->why_closed(); !why.empty())
    throw ProtocolError(error_code::kDenied, why);
  try {
    return activity->kind == activity_kind::kWorld ? world_of(*activity).open()
                                                   : remote.session_for(student, *activity);
  } catch (const ProtocolError&) {
    throw;
  } catch (const std::exception& error) {
    throw ProtocolError(error_code::kDenied, error.what());
  }
}

void Classroom::stop_student(const Json& student, const std::string& reason) {
  sandboxed.stop_practice(student["id"]);
  remote.end(student["id"], reason);
  dismiss_from_worlds(student, reason);
}

void Classroom::dismiss_from_worlds(const Json& student, const std::string& reason) {
  for (auto& [id, world] : worlds_) world.dismiss(student["seat"], reason);
  visitors.recall(student["id"]);
}

void Classroom::do_what_is_due() {
  for (auto& [id, world] : worlds_) {
    if (!world.activity().why_closed().empty()) world.end("the world has closed");
  }
  sandboxed.retry_lost_runs();
  jobs.wake();
  schedule_check_ = loop_.after(std::chrono::seconds(10), [this] { do_what_is_due(); });
}

}  // namespace hamlet::classroom
