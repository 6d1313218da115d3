#include "hamlet/lessons/grader/parallel.h"

#include <list>
#include <map>
#include <stdexcept>

#include "hamlet/lab/process/forked.h"
#include "hamlet/lab/process/interruption.h"
#include "hamlet/lab/process/orphans.h"
#include "hamlet/lab/run/run.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::course {
namespace {

/// The last byte that a task's process sends. One that dies sends nothing.
enum Outcome : char { kReturned = 'R', kBadInput = 'I', kThrew = 'T' };

std::string outcome_of(const std::function<std::string()>& work) {
  try {
    return work() + char{kReturned};
  } catch (const InputError& error) {
    return error.what() + std::string{kBadInput};
  } catch (const std::exception& error) {
    return error.what() + std::string{kThrew};
  }
}

class ForkedTask {
 public:
  ForkedTask(std::size_t number, const std::function<std::string()>& work,
             const lab::Interruption& interruption)
      : number_(number),
        process_([&](int socket) { lab::send_all(socket, outcome_of(work)); }, interruption) {}

  std::size_t number() const { return number_; }
  const lab::Forked& process() const { return process_; }

  /// Call it when the socket is readable. False once the process has ended.
  bool read_on() { return process_.read_into(received_); }

  std::optional<std::string> result() const {
    if (received_.empty()) return std::nullopt;
    std::string text = received_.substr(0, received_.size() - 1);
    if (received_.back() == kReturned) return text;
    if (received_.back() == kBadInput) throw InputError(text);
    // The signal was not for us, so it came from a bot.
    if (text == lab::kInterrupted) return std::nullopt;
    throw std::runtime_error(text);
  }

 private:
  std::size_t number_;
  lab::Forked process_;
  std::string received_;
};

}  // namespace

void in_parallel(std::size_t tasks, int jobs, const std::function<std::string(std::size_t)>& work,
                 const std::function<void(std::size_t, const std::optional<std::string>&)>& take) {
  lab::Interruption interruption;
  const lab::OrphanReaper reaper;
  std::list<ForkedTask> running;
  std::map<std::size_t, std::optional<std::string>> finished;
  for (std::size_t begun = 0, taken = 0; taken < tasks;) {
    for (; begun < tasks && std::ssize(running) < jobs; ++begun) {
      running.emplace_back(begun, [&] { return work(begun); }, interruption);
    }
    std::vector<pollfd> sockets;
    for (const ForkedTask& task : running) sockets.push_back({task.process().socket(), POLLIN, 0});
    if (interruption.came(std::chrono::minutes(1), &sockets)) {
      for (const ForkedTask& task : running) task.process().dismiss();
      throw std::runtime_error(lab::kInterrupted);
    }
    auto task = running.begin();
    for (const pollfd& socket : sockets) {
      if (socket.revents == 0 || task->read_on()) {
        ++task;
      } else {
        finished[task->number()] = task->result();
        task = running.erase(task);
      }
    }
    for (; finished.contains(taken); finished.erase(taken++)) take(taken, finished[taken]);
  }
}

}  // namespace hamlet::course
