#include "base/process/forked.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hamlet {
namespace {

// NOLINTNEXTLINE(bugprone-exception-escape): a copy must die rather than unwind our stack.
[[noreturn]] void run_forked(const std::function<void(int)>& body, int socket, pid_t parent,
                             const Interruption& interruption) noexcept {
  ::setpgid(0, 0);
  std::signal(SIGTTOU, SIG_IGN);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGTERM, SIG_DFL);
  interruption.lift();
  if (::getppid() == parent) body(socket);
  ::_exit(0);
}

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

Forked::Forked(const std::function<void(int)>& body, const Interruption& interruption) {
  auto [ours, theirs] = open_socket_pair(SOCK_STREAM);
  socket_ = std::move(ours);
  const pid_t parent = ::getpid();
  std::fflush(nullptr);
  pid_ = or_throw(::fork(), "cannot start a process");
  if (pid_ != 0) return;
  socket_ = Descriptor();
  run_forked(body, theirs.get(), parent, interruption);
}

Forked::~Forked() {
  dismiss();
  socket_ = Descriptor();
  if (!is_reaped()) reap();
}

bool Forked::read_into(std::string& received) const {
  std::array<char, 16384> buffer{};
  const ssize_t size = ::recv(socket(), buffer.data(), buffer.size(), 0);
  if (size > 0) received.append(buffer.data(), static_cast<std::size_t>(size));
  return size > 0;
}

void Forked::dismiss() const {
  ::shutdown(socket(), SHUT_RDWR);
  if (!is_reaped()) ::kill(pid_, SIGTERM);
}

int Forked::reap() {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(pid_, &status, 0));
  pid_ = 0;
  return status;
}

}  // namespace hamlet
