#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"

namespace hamlet {

/// The path of the running program.
std::string own_program();

/// Such as "exited with status 3", for a status that waitpid gave.
std::string describe_ending(int wait_status);

/// The texts as `exec` takes them, with a null at the end. It points into `texts`.
inline std::vector<char*> exec_array(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

struct ChildOptions {
  std::vector<std::string> environment;  ///< `NAME=value` entries.
  bool inherits_environment = true;
  int output = STDERR_FILENO;  ///< Becomes its standard output and standard error.
  std::vector<int> files;      ///< Become its descriptors from 3 on. -1 stands for /dev/null.
};

/// A program in a process group of its own, so that Ctrl-C reaches us alone and all that it
/// starts can be ended with it. The group is killed even if we are.
class Child {
 public:
  /// Throws std::system_error.
  Child(const std::vector<std::string>& arguments, ChildOptions options);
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
  bool succeeded() const { return wait_status_ == 0; }
  std::string how_it_ended() const { return describe_ending(wait_status_.value()); }

 private:
  int pid_ = 0;
  int watchdog_ = 0;
  Descriptor lifeline_;  ///< When it closes, the watchdog kills the group.
  std::optional<int> wait_status_;
};

}  // namespace hamlet
