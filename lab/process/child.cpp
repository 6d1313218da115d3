#include "hamlet/lab/process/child.h"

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

namespace hamlet::lab {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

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

/// Between fork and exec in a threaded program, only async-signal-safe calls are allowed.
[[noreturn]] void become(char* const* arguments, char* const* environment, pid_t parent) {
  constexpr int kCannotRun = 127;
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(kCannotRun);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD}) ::signal(number, SIG_DFL);
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  ::closefrom(STDERR_FILENO + 1);
  ::execve(arguments[0], arguments, environment);
  ::_exit(kCannotRun);
}

}  // namespace

std::string own_program() {
  std::array<char, PATH_MAX> path{};
  const ssize_t size = ::readlink("/proc/self/exe", path.data(), path.size());
  if (size < 0) throw std::system_error(errno, std::generic_category(), "cannot find this program");
  return {path.data(), static_cast<std::size_t>(size)};
}

Child::Child(const std::vector<std::string>& arguments,
             const std::vector<std::string>& environment) {
  const std::vector<std::string> whole_environment = environment_with(environment);
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(whole_environment);
  const pid_t parent = ::getpid();
  pid_ = ::fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid_ == 0) become(argv.data(), envp.data(), parent);
  ::setpgid(pid_, pid_);  // On both sides, since either may run first.
}

Child::~Child() {
  ::kill(-pid_, SIGKILL);
  while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool Child::has_ended() {
  if (!how_it_ended_.empty()) return true;
  // It stays a zombie until the destructor, so that its id cannot pass to a stranger's group.
  siginfo_t info{};
  ::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == 0) return false;
  succeeded_ = info.si_code == CLD_EXITED && info.si_status == 0;
  fatal_signal_ = info.si_code == CLD_EXITED ? 0 : info.si_status;
  how_it_ended_ = fatal_signal_ == 0 ? fmt::format("exited with status {}", info.si_status)
                                     : fmt::format("was killed by signal {} ({})", info.si_status,
                                                   ::strsignal(info.si_status));
  return true;
}

bool Child::ends_by(std::chrono::steady_clock::time_point time) {
  while (!has_ended() && std::chrono::steady_clock::now() < time) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return has_ended();
}

void Child::terminate() const { ::kill(-pid_, SIGTERM); }

}  // namespace hamlet::lab
