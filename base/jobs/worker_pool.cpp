#include "base/jobs/worker_pool.h"

#include <algorithm>
#include <list>
#include <utility>

#include <sys/socket.h>
#include <sys/wait.h>

#include "base/process/child.h"
#include "base/process/forked.h"
#include "hamlet/proto/input_error.h"

namespace hamlet {
namespace {

/// A worker's answer is one of these, a text, and a NUL.
enum AnswerKind : char { kResult = 'R', kAbandoned = 'A', kBadInput = 'I', kError = 'E' };

std::string answer_to(const Tasks& tasks, std::size_t task) {
  try {
    return char{kResult} + tasks.work(task);
  } catch (const TaskAbandoned& error) {
    return std::string{kAbandoned} + error.what();
  } catch (const InputError& error) {
    return std::string{kBadInput} + error.what();
  } catch (const std::exception& error) {
    return std::string{kError} + error.what();
  }
}

class Worker {
 public:
  Worker(const Tasks& tasks, const Interruption& interruption)
      : tasks_(tasks), process_([this](int socket) { serve(socket); }, interruption) {}

  int socket() const { return process_.socket(); }
  bool is_alive() const { return !process_.is_reaped(); }
  bool is_idle() const { return !task_; }
  void dismiss() const { process_.dismiss(); }

  void assign(std::size_t task) {
    task_ = task;
    send_all(socket(), {reinterpret_cast<const char*>(&task), sizeof task});
  }

  /// Call it when the socket is readable.
  void receive() {
    if (!process_.read_into(received_)) return report_death();
    if (received_.back() != '\0') return;
    const std::size_t task = *std::exchange(task_, std::nullopt);
    const std::string answer = std::exchange(received_, {});
    const std::string text = answer.substr(1, answer.size() - 2);
    if (answer[0] == kResult) return tasks_.on_result(task, text);
    if (answer[0] == kAbandoned) return tasks_.on_loss(task, {text});
    if (answer[0] == kBadInput) throw InputError(text);
    throw std::runtime_error(text);
  }

 private:
  void serve(int socket) const {
    std::size_t task = 0;
    while (::recv(socket, &task, sizeof task, MSG_WAITALL) == sizeof task &&
           send_all(socket, answer_to(tasks_, task) + '\0')) {
    }
  }

  void report_death() {
    const int status = process_.reap();
    const bool was_stopped =
        WIFSIGNALED(status) && std::ranges::count(kStopSignals, WTERMSIG(status)) != 0;
    tasks_.on_loss(*std::exchange(task_, std::nullopt),
                   {"the run's process " + describe_ending(status), !was_stopped});
  }

  const Tasks& tasks_;
  std::optional<std::size_t> task_;
  std::string received_;
  Forked process_;
};

void assign_tasks(std::list<Worker>& workers, const Tasks& tasks, int jobs,
                  const Interruption& interruption) {
  workers.remove_if([](const Worker& worker) { return !worker.is_alive(); });
  for (;;) {
    const auto idle = std::ranges::find_if(workers, &Worker::is_idle);
    if (idle == workers.end() && std::ssize(workers) == jobs) return;
    const std::optional<std::size_t> task = tasks.next();
    if (!task) break;
    (idle != workers.end() ? *idle : workers.emplace_back(tasks, interruption)).assign(*task);
  }
  workers.remove_if([](const Worker& worker) { return worker.is_idle(); });
}

}  // namespace

void run_in_workers(const Tasks& tasks, int jobs, Interruption& interruption) {
  std::list<Worker> workers;
  for (;;) {
    assign_tasks(workers, tasks, jobs, interruption);
    if (workers.empty()) return;
    std::vector<pollfd> sockets;
    for (const Worker& worker : workers) sockets.push_back({worker.socket(), POLLIN, 0});
    if (interruption.came(std::chrono::milliseconds(250), &sockets)) break;
    auto socket = sockets.begin();
    for (Worker& worker : workers) {
      if ((socket++)->revents != 0) worker.receive();
    }
    tasks.on_tick();
  }
  for (const Worker& worker : workers) worker.dismiss();
}

}  // namespace hamlet
