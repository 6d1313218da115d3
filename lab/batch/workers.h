#pragma once

#include <chrono>
#include <csignal>
#include <string>
#include <vector>

#include <poll.h>

#include "hamlet/lab/batch/ledger.h"

namespace hamlet::lab {

/// While it lives, SIGINT, SIGTERM and SIGHUP wait to be asked for.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// Waits that long for a signal, or for one of the files to be readable.
  bool came(std::chrono::milliseconds patience = {}, std::vector<pollfd>* files = nullptr);
  /// For a forked child: lets the signals through again.
  void lift() const;

 private:
  sigset_t before_{};
  int file_ = -1;
  bool came_ = false;
};

/// The processors that this program may use.
int usable_cores();

/// Plays the runs in `jobs` processes, so that a crash costs one run, and writes each result to
/// the journal as it comes. An interrupted run leaves no result.
void play_runs(const BatchFolder& folder, const std::vector<std::size_t>& runs, int jobs,
               Journal& journal, Interruption& interruption);

}  // namespace hamlet::lab
