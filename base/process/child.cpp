#include "base/process/child.h"

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hamlet {
namespace {

std::vector<std::string> environment_with(std::vector<std::string> entries) {
  const auto added = std::ssize(entries);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto replaces = [&](const std::string& ours) { return ours.starts_with(name); };
    if (std::none_of(entries.begin(), entries.begin() + added, replaces))
      entries.emplace_back(*entry);
  }
  return entries;
}

constexpr int kCannotRun = 127;

// Between fork and exec in a threaded program, only async-signal-safe calls are allowed.

void arrange_files(ChildOptions& options) {
  const int end = STDERR_FILENO + 1 + static_cast<int>(options.files.size());
  const int null = ::open("/dev/null", O_RDONLY);
  // Out of the way first, since one may have the number that another is to get.
  for (int& file : options.files) file = ::fcntl(file < 0 ? null : file, F_DUPFD, end);
  ::dup2(options.output, STDERR_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  ::dup2(null, STDIN_FILENO);
  int number = STDERR_FILENO;
  for (const int file : options.files) ::dup2(file, ++number);
  ::closefrom(end);
}

[[noreturn]] void exec_child(char* const* arguments, char* const* environment,
                             ChildOptions& options, pid_t parent) {
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(kCannotRun);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD}) ::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  arrange_files(options);
  ::execve(arguments[0], arguments, environment);
  ::_exit(kCannotRun);
}

/// Kills the whole group when we die. PR_SET_PDEATHSIG reaches only its leader.
[[noreturn]] void exec_watchdog(pid_t group, int lifeline) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) ::signal(number, SIG_IGN);
  if (::setpgid(0, group) != 0) ::_exit(kCannotRun);
  ::dup2(lifeline, STDIN_FILENO);
  ::closefrom(STDIN_FILENO + 1);
  const std::array<char*, 1> no_environment{};
  ::execle("/bin/sh", "hamlet-watchdog", "-c", "read line; kill -s KILL 0", nullptr,
           no_environment.data());
  ::_exit(kCannotRun);
}

}  // namespace

std::string own_program() {
  std::array<char, PATH_MAX> path{};
  const ssize_t size = ::readlink("/proc/self/exe", path.data(), path.size());
  if (size < 0) throw std::system_error(errno, std::generic_category(), "cannot find this program");
  return {path.data(), static_cast<std::size_t>(size)};
}

std::string describe_ending(int wait_status) {
  if (WIFEXITED(wait_status)) return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  const int number = WTERMSIG(wait_status);
  return fmt::format("was killed by signal {} ({})", number, ::strsignal(number));
}

Child::Child(const std::vector<std::string>& arguments, ChildOptions options) {
  if (options.inherits_environment) options.environment = environment_with(options.environment);
  const std::vector<char*> argv = exec_array(arguments);
  const std::vector<char*> envp = exec_array(options.environment);
  auto [ours, theirs] = DescriptorChannel::open();
  lifeline_ = std::move(ours);
  const pid_t parent = ::getpid();
  pid_ = or_throw(::fork(), "cannot start a process");
  if (pid_ == 0) exec_child(argv.data(), envp.data(), options, parent);
  ::setpgid(pid_, pid_);  // On both sides, since either may run first.
  watchdog_ = ::fork();
  if (watchdog_ == 0) exec_watchdog(pid_, theirs.get());
}

Child::~Child() {
  ::kill(-pid_, SIGKILL);
  if (watchdog_ > 0) ::kill(watchdog_, SIGKILL);
  for (const pid_t child : {watchdog_, pid_}) {
    if (child > 0) TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
  }
}

bool Child::has_ended() {
  if (wait_status_) return true;
  // It stays a zombie until the destructor, so that its id is not reused while we may signal it.
  siginfo_t info{};
  ::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == 0) return false;
  wait_status_ = info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0) : info.si_status;
  return true;
}

bool Child::ends_by(std::chrono::steady_clock::time_point time) {
  while (!has_ended() && std::chrono::steady_clock::now() < time) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return has_ended();
}

void Child::terminate() const { ::kill(-pid_, SIGTERM); }

}  // namespace hamlet
