#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <vector>

#include <poll.h>

namespace hamlet {

inline constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

/// kStopSignals, less SIGHUP under nohup, where a command must outlive its terminal.
std::vector<int> heeded_stop_signals();

/// While it lives, the stop signals are blocked, and came() reports them.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// Waits that long for a signal, or for one of the files to be readable.
  bool came(std::chrono::milliseconds timeout = {}, std::vector<pollfd>* files = nullptr);
  /// For a forked child: lets the signals through again.
  void lift() const;

 private:
  sigset_t before_{};
  int file_ = -1;
  bool came_ = false;
};

}  // namespace hamlet
