#include "hamlet/lessons/grader/parallel.h"

#include <array>
#include <cstdio>
#include <list>
#include <map>
#include <system_error>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hamlet/lab/batch/interruption.h"
#include "hamlet/lab/run/run.h"
#include "hamlet/lessons/grader/program.h"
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
      : number_(number) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail();
    std::fflush(nullptr);
    pid_ = ::fork();
    if (pid_ < 0) fail();
    if (pid_ == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGTERM);
      interruption.lift();
      const std::string bytes = outcome_of(work);
      ::_exit(::write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes) ? 0 : 1);
    }
    ::close(ends[1]);
    pipe_ = ends[0];
  }

  ~ForkedTask() {
    ::close(pipe_);
    ::kill(pid_, SIGTERM);
    ::waitpid(pid_, nullptr, 0);
  }
  ForkedTask(const ForkedTask&) = delete;
  ForkedTask& operator=(const ForkedTask&) = delete;

  std::size_t number() const { return number_; }
  int pipe() const { return pipe_; }

  /// Call it when the pipe is readable. False once the process has ended.
  bool read_on() {
    std::array<char, 4096> buffer{};
    const ssize_t size = ::read(pipe_, buffer.data(), buffer.size());
    if (size > 0) received_.append(buffer.data(), static_cast<std::size_t>(size));
    return size > 0;
  }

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
  [[noreturn]] static void fail() {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }

  std::size_t number_;
  pid_t pid_ = 0;
  int pipe_ = -1;
  std::string received_;
};

}  // namespace

void in_parallel(std::size_t tasks, int jobs, const std::function<std::string(std::size_t)>& work,
                 const std::function<void(std::size_t, const std::optional<std::string>&)>& take) {
  lab::Interruption interruption;
  const OrphanReaper reaper;
  std::list<ForkedTask> running;
  std::map<std::size_t, std::optional<std::string>> finished;
  for (std::size_t begun = 0, taken = 0; taken < tasks;) {
    for (; begun < tasks && std::ssize(running) < jobs; ++begun) {
      running.emplace_back(begun, [&] { return work(begun); }, interruption);
    }
    std::vector<pollfd> pipes;
    for (const ForkedTask& task : running) pipes.push_back({task.pipe(), POLLIN, 0});
    if (interruption.came(std::chrono::minutes(1), &pipes)) {
      throw std::runtime_error(lab::kInterrupted);
    }
    auto task = running.begin();
    for (const pollfd& pipe : pipes) {
      if (pipe.revents == 0 || task->read_on()) {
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
