#include "teach/classroom/play/job_queue.h"

#include <algorithm>

#include "base/log.h"
#include "base/process/child.h"
#include "base/worker_thread.h"
#include "teach/classroom/play/line_channel.h"

namespace hamlet::classroom {
namespace {

using namespace std::chrono_literals;
using Instant = std::chrono::steady_clock::time_point;

constexpr auto kLongJob = 1s;
constexpr std::size_t kWorkersPerCore = 4;
constexpr std::size_t kMinWorkerLimit = 8;

}  // namespace

struct JobQueue::Worker {
  explicit Worker(const fs::path& folder) {
    auto [ours, theirs] = open_socket_pair(SOCK_STREAM);
    socket = std::move(ours);
    process.emplace(
        std::vector<std::string>{own_program(), "class", "--worker", "--out=" + folder.string()},
        ChildOptions{.files = {theirs.get()}});
  }
  ~Worker() {
    ::shutdown(socket.get(), SHUT_RDWR);
    if (exchange.joinable()) exchange.join();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  Descriptor socket;
  std::optional<Child> process;
  std::thread exchange;  ///< Sends the job, and waits for its result.
  std::optional<Job> job;
  Instant started;
  bool is_cancelled = false;
};

JobQueue::JobQueue(EventLoop& loop, fs::path folder, Hooks hooks)
    : loop_(loop),
      folder_(std::move(folder)),
      hooks_(std::move(hooks)),
      cores_(static_cast<std::size_t>(usable_cores())) {
  // A worker takes a moment to try out its sandbox, which the first student should not wait for.
  add({.name = "warm-up",
       .order = {{"kind", "build"}, {"bots", Json::array()}},
       .on_result = [](const Json&) {}});
}

JobQueue::~JobQueue() = default;

void JobQueue::add(Job job) {
  waiting_.push_back(std::move(job));
  wake();
}

void JobQueue::cancel(const std::string& name) {
  waiting_.remove_if([&](const Job& job) { return job.name == name; });
  for (const auto& worker : workers_) {
    if (!worker->job || worker->job->name != name) continue;
    worker->is_cancelled = true;
    worker->process->terminate();
  }
}

std::optional<std::size_t> JobQueue::place_of(const std::string& name) const {
  for (const auto& worker : workers_) {
    if (worker->job && worker->job->name == name && !worker->is_cancelled) return 0;
  }
  const auto found = std::ranges::find(waiting_, name, &Job::name);
  if (found == waiting_.end()) return std::nullopt;
  return static_cast<std::size_t>(std::distance(waiting_.begin(), found)) + 1;
}

void JobQueue::wake() {
  dispatch_timer_ = loop_.after(0s, [this] { start_jobs(); });
}

void JobQueue::stop() {
  is_stopped_ = true;
  waiting_.clear();
  // So that the sandboxes clear up after themselves.
  for (const auto& worker : workers_) worker->process->terminate();
  const Instant limit = std::chrono::steady_clock::now() + 1s;
  for (const auto& worker : workers_) {
    ::shutdown(worker->socket.get(), SHUT_RDWR);
    worker->process->ends_by(limit);
  }
  workers_.clear();
}

void JobQueue::start_jobs() {
  while (!is_stopped_) {
    std::vector<Id> owners;
    std::size_t short_jobs = 0;
    for (const auto& worker : workers_) {
      if (!worker->job) continue;
      owners.push_back(worker->job->owner);
      const bool is_short = std::chrono::steady_clock::now() - worker->started < kLongJob;
      if (is_short && worker->job->owner != Job::kServer) ++short_jobs;
    }
    const auto next = std::ranges::find_if(
        waiting_, [&](const Job& job) { return std::ranges::count(owners, job.owner) == 0; });
    if (next == waiting_.end()) {
      std::optional<Job> job = owners.empty() ? hooks_.background_job() : std::nullopt;
      if (job) start(std::move(*job));
      return;
    }
    if (short_jobs >= cores_ ||
        owners.size() >= std::max(kMinWorkerLimit, kWorkersPerCore * cores_)) {
      dispatch_timer_ = loop_.after(100ms, [this] { start_jobs(); });
      return;
    }
    Job job = std::move(*next);
    waiting_.erase(next);
    start(std::move(job));
  }
}

void JobQueue::start(Job job) {
  workers_.remove_if(
      [](const auto& worker) { return !worker->job && worker->process->has_ended(); });
  const auto idle = std::ranges::find_if(workers_, [](const auto& worker) { return !worker->job; });
  std::shared_ptr<Worker> worker;
  try {
    worker =
        idle != workers_.end() ? *idle : workers_.emplace_back(std::make_shared<Worker>(folder_));
  } catch (const std::system_error& error) {
    return job.on_result({{"failure", error.what()}});
  }
  job.order["hidden"] = hooks_.hidden_paths();
  worker->exchange = start_worker_thread([this, channel = LineChannel(worker->socket.get()),
                                          order = lab::line_of(job.order),
                                          self = LoopRef<Worker>{loop_.handle(), worker}] {
    channel.send(order);
    self.call([this, line = channel.receive()](Worker& alive) { take_result(alive, line); });
  });
  worker->job = std::move(job);
  worker->started = std::chrono::steady_clock::now();
}

void JobQueue::take_result(Worker& worker, const std::optional<std::string>& line) {
  worker.exchange.join();
  const Job job = *std::exchange(worker.job, std::nullopt);
  const auto idle = std::ranges::count_if(workers_, [](const auto& one) { return !one->job; });
  if (!line || worker.is_cancelled || (waiting_.empty() && std::cmp_greater(idle, cores_))) {
    workers_.remove_if([&](const auto& one) { return one.get() == &worker; });
  }
  wake();
  if (worker.is_cancelled) return;
  job.on_result(line ? Json::parse(*line) : Json{{"failure", "the server's worker has died"}});
}

}  // namespace hamlet::classroom
