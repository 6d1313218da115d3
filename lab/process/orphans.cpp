#include "hamlet/lab/process/orphans.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <sys/prctl.h>
#include <sys/wait.h>

namespace hamlet::lab {
namespace {

std::vector<int> own_children() {
  std::vector<int> children;
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    std::ifstream list(thread.path() / "children");
    for (int pid = 0; list >> pid;) children.push_back(pid);
  }
  return children;
}

}  // namespace

OrphanReaper::OrphanReaper() : spared_(own_children()) { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }

OrphanReaper::~OrphanReaper() {
  for (bool found = true; found;) {
    found = false;
    for (const int pid : own_children()) {
      if (std::ranges::count(spared_, pid) != 0 || ::kill(pid, SIGKILL) != 0) continue;
      ::waitpid(pid, nullptr, 0);
      found = true;
    }
  }
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
}

}  // namespace hamlet::lab
