#include "server/admission/background_thread.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/log.h"
#include "base/worker_thread.h"

namespace hamlet {

BackgroundThread::~BackgroundThread() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void BackgroundThread::post(std::function<void()> job, const std::string& peer) {
  constexpr int kNiceness = 5;
  if (!thread_.joinable()) {
    thread_ = start_worker_thread([this] {
      // On Linux this holds for the calling thread alone.
      setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()),
                  getpriority(PRIO_PROCESS, 0) + kNiceness);
      while (const std::function<void()> next = next_job()) {
        try {
          next();
        } catch (const std::exception& error) {
          log::error("{}", error.what());
        }
      }
    });
  }
  {
    const std::scoped_lock lock(mutex_);
    if (!jobs_.contains(peer)) turns_.push_back(peer);
    jobs_[peer].push_back(std::move(job));
  }
  changed_.notify_one();
}

std::function<void()> BackgroundThread::next_job() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return is_ending_ || !turns_.empty(); });
  if (is_ending_) return {};
  const auto waiting = jobs_.find(turns_.front());
  turns_.pop_front();
  std::function<void()> job = std::move(waiting->second.front());
  waiting->second.pop_front();
  if (waiting->second.empty()) {
    jobs_.erase(waiting);
  } else {
    turns_.push_back(waiting->first);
  }
  return job;
}

}  // namespace hamlet
