#include "teach/classroom/play/remote_runs.h"

#include <future>

#include "base/jobs/worker_pool.h"
#include "base/log.h"
#include "base/worker_thread.h"
#include "proto/protocol_error.h"
#include "teach/classroom/play/job.h"
#include "teach/grader/result_folder.h"

namespace hamlet::classroom {
namespace {

/// Long enough for a breakpoint.
constexpr course::TimeLimits kRemoteTimeLimits{900, 3600};

}  // namespace

std::uint64_t practice_seed() { return course::fresh_seed() % kPracticeSeeds; }

RemoteRuns::~RemoteRuns() {
  for (const auto& [id, run] : live_) end(run->student, "the class server was stopped");
  while (!live_.empty()) {
    try {
      finish(live_.begin()->first);
    } catch (const std::exception& error) {
      log::error("a run's mark is lost: {}", error.what());
    }
  }
}

RemoteRuns::RemoteRun* RemoteRuns::latest_of(Id student) const {
  RemoteRun* latest = nullptr;
  for (const auto& [id, run] : live_) {
    if (run->student == student && !run->is_cancelled) latest = run.get();
  }
  return latest;
}

SessionHandle RemoteRuns::session_for(const User& student, const Activity& lesson) {
  const RemoteRun* const open = latest_of(student.id);
  if (open != nullptr && open->lesson == lesson.id && !open->is_full &&
      open->session.loop->is_open()) {
    return open->session;
  }
  end(student.id, "another bot with your token has taken over");
  const std::uint64_t seed = practice_seed();
  const Id id = runs_.open(
      {.student = student.id, .activity = lesson.id, .kind = run_kind::kOwnMachine, .seed = seed});
  RemoteRun& run = *(live_[id] = std::make_unique<RemoteRun>(id, student.id, lesson.id));
  const auto opened = std::make_shared<std::promise<std::optional<SessionHandle>>>();
  auto session = opened->get_future();
  run.thread = start_worker_thread([this, &run, seed, opened, source = lesson.source] {
    bool is_open = false;
    const course::RemoteSeats seats{
        {std::to_string(run.id), &directory_,
         std::make_shared<const ClassAccess>(users_, run.student), time_},
        [&](const SessionHandle& handle) {
          is_open = true;
          opened->set_value(handle);
        },
        [&run] { run.is_full = true; }};
    try {
      const course::GradingOptions options{.seeds = {seed},
                                           .folder = folder_ / Runs::folder_of(run.id),
                                           .time_limits = kRemoteTimeLimits,
                                           .addresses_author = true,
                                           .remote = seats};
      run.result = result_of(course::grade(course::find_lesson(source), {}, options), folder_);
    } catch (const TaskAbandoned&) {
      run.result = nullptr;
    } catch (const std::exception& error) {
      run.result = {{"failure", error.what()}};
    }
    if (!is_open) opened->set_value(std::nullopt);
    loop_.handle()->post([this, id = run.id] { finish(id); });
  });
  // It takes a few milliseconds, and the bot's connection has nowhere to wait.
  if (const std::optional<SessionHandle> handle = session.get()) return run.session = *handle;
  finish(id);
  throw ProtocolError(error_code::kDenied,
                      "the lesson cannot start; your teacher's terminal says why");
}

void RemoteRuns::end(Id student, const std::string& reason) {
  RemoteRun* const run = latest_of(student);
  if (run == nullptr) return;
  run->session.call([run, reason](SessionRunner& runner) {
    // With all its bots gone, it is about to end by itself and be marked.
    if (runner.ended() || (runner.session().has_begun() && runner.session().connected() == 0))
      return;
    run->is_cancelled = true;
    runner.end({false, reason});
  });
}

std::optional<Id> RemoteRuns::conclude(Id student) {
  const RemoteRun* const run = latest_of(student);
  if (run == nullptr) return std::nullopt;
  if (!run->is_full) end(student, "not all of its bots came");
  return run->id;
}

std::optional<Id> RemoteRuns::lesson_of(Id student) const {
  const RemoteRun* const run = latest_of(student);
  return run != nullptr && run->session.status->connected > 0 ? std::optional(run->lesson)
                                                              : std::nullopt;
}

void RemoteRuns::finish(Id id) {
  const auto node = live_.extract(id);
  if (node.empty()) return;
  RemoteRun& run = *node.mapped();
  run.thread.join();
  run.is_cancelled || run.result.is_null() ? runs_.discard(id) : runs_.finish(id, run.result);
}

}  // namespace hamlet::classroom
