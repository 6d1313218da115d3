#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace hamlet::lab {

/// The path of the running program.
std::string own_program();

/// A program in a process group of its own, so that Ctrl-C reaches us alone and all that it
/// starts can be ended with it. Its standard output goes to our standard error.
class Child {
 public:
  /// `environment` holds `NAME=value` entries to add. Throws std::system_error.
  Child(const std::vector<std::string>& arguments, const std::vector<std::string>& environment);
  /// Kills the whole group.
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  int pid() const { return pid_; }

  /// Without waiting.
  bool has_ended();
  /// Whether it ends before that time.
  bool ends_by(std::chrono::steady_clock::time_point time);
  /// Asks the whole group to end.
  void terminate() const;

  // These hold once it has ended.
  bool succeeded() const { return succeeded_; }
  /// The signal that killed it, or 0.
  int fatal_signal() const { return fatal_signal_; }
  /// Such as "exited with status 3".
  const std::string& how_it_ended() const { return how_it_ended_; }

 private:
  int pid_ = 0;
  bool succeeded_ = false;
  int fatal_signal_ = 0;
  std::string how_it_ended_;
};

}  // namespace hamlet::lab
