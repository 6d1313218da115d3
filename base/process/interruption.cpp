#include "base/process/interruption.h"

#include <sys/signalfd.h>
#include <unistd.h>

namespace hamlet {

std::vector<int> heeded_stop_signals() {
  std::vector<int> numbers(kStopSignals.begin(), kStopSignals.end());
  struct sigaction hangup{};
  ::sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler == SIG_IGN) std::erase(numbers, SIGHUP);
  return numbers;
}

Interruption::Interruption() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : heeded_stop_signals()) sigaddset(&signals, number);
  ::sigprocmask(SIG_BLOCK, &signals, &before_);
  file_ = ::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

Interruption::~Interruption() {
  came();
  ::close(file_);
  lift();
}

void Interruption::lift() const { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

bool Interruption::came(std::chrono::milliseconds timeout, std::vector<pollfd>* files) {
  std::vector<pollfd> none;
  std::vector<pollfd>& watched = files != nullptr ? *files : none;
  watched.push_back({file_, POLLIN, 0});
  ::poll(watched.data(), watched.size(), came_ ? 0 : static_cast<int>(timeout.count()));
  watched.pop_back();
  for (signalfd_siginfo info{}; ::read(file_, &info, sizeof info) > 0;) came_ = true;
  return came_;
}

}  // namespace hamlet
