// hamlet-sandbox starts one program, confines it, holds it to its limits, and reports how it ended.
// Under bubblewrap it is the first process of the new namespaces.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "base/process/child.h"
#include "teach/sandbox/launcher/call_broker.h"
#include "teach/sandbox/launcher/call_filter.h"
#include "teach/sandbox/launcher/landlock.h"
#include "teach/sandbox/launcher/orphans.h"
#include "teach/sandbox/launcher/privileges.h"
#include "teach/sandbox/launcher/usage_monitor.h"

namespace hamlet::sandbox {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kCannotRun = 127;
constexpr std::chrono::milliseconds kTimeToExit{300};

void report_failure(const std::exception& error) {
  write_report(kReportFile, {.is_final = true, .failure = error.what()});
}

Descriptor open_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGCHLD, SIGTERM}) sigaddset(&signals, number);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGTERM, SIG_DFL);
  return Descriptor(or_throw(::signalfd(-1, &signals, SFD_CLOEXEC), "cannot await signals"));
}

class Launch {
 public:
  explicit Launch(Request request) : request_(std::move(request)) {
    if (!request_.in_place) workspace_.copy_in(request_.files);
    or_throw(request_.in_place ? ::fchdir(kSourceFolder) : ::chdir(workspace_.submission().c_str()),
             "cannot enter the program's folder");
    ::close(kSourceFolder);
    if (request_.has_seat) seat_.emplace(request_.method == Method::kLandlock);
    if (is_confined()) drop_privileges(request_.method, workspace_);
  }

  /// Leaves no process behind.
  Report run() {
    const OrphanReaper reaper;
    auto [ours, theirs] = DescriptorChannel::open();
    program_ = or_throw(::fork(), "cannot start a process");
    if (program_ == 0) exec_program(theirs.get());
    theirs = {};
    if (request_.method != Method::kBubblewrap) start_cleaner();
    // The channel closes once the program runs, or has failed to.
    if (Descriptor calls = DescriptorChannel::receive(ours.get())) {
      broker_.emplace(std::move(calls), program_, workspace_.path(), seat_ ? &*seat_ : nullptr);
    }
    supervise();
    ::kill(-program_, SIGKILL);
    report_.connected = seat_ && seat_->was_reached();
    return report_;
  }

 private:
  bool is_confined() const { return request_.method != Method::kNone; }

  void confine_self(int channel) const {
    set_resource_limits();
    if (request_.method == Method::kLandlock) restrict_files(request_, workspace_.path());
    if (const Descriptor calls = filter_system_calls(request_.method)) {
      DescriptorChannel::send(channel, calls.get());
    }
  }

  void set_environment() {
    for (std::string& entry : request_.environment) ::putenv(entry.data());
    if (seat_) ::setenv("HAMLET_URL", seat_->url().c_str(), 1);
    ::setenv("PWD", fs::current_path().c_str(), 1);
    ::setenv("TMPDIR", workspace_.temporary().c_str(), 1);
    if (is_confined()) ::setenv("HOME", workspace_.temporary().c_str(), 1);
  }

  [[noreturn]] void exec_program(int channel) {
    try {
      ::setsid();  // Which also takes the terminal from it.
      set_environment();
      if (is_confined()) confine_self(channel);
    } catch (const std::exception& error) {
      report_failure(error);
      ::_exit(kCannotRun);
    }
    ::closefrom(kProductFile + 1);
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    const std::vector<char*> words = exec_array(request_.command);
    ::execvp(words[0], words.data());
    std::perror(words[0]);
    ::_exit(kCannotRun);
  }

  /// If this process is killed, that one ends the program and removes the workspace.
  void start_cleaner() {
    auto [ours, theirs] = DescriptorChannel::open();
    if (or_throw(::fork(), "cannot start a process") != 0) {
      lifeline_ = std::move(ours);
      return;
    }
    ::setsid();
    ::dup2(theirs.get(), STDIN_FILENO);
    ::closefrom(STDIN_FILENO + 1);
    DescriptorChannel::receive(STDIN_FILENO);
    ::kill(-program_, SIGKILL);
    workspace_.remove();
    ::_exit(0);
  }

  /// Until the program ends, exceeds a limit, or has had its time after SIGTERM.
  void supervise() {
    UsageMonitor monitor(request_.method, workspace_.path());
    for (auto next_check = Clock::now() + UsageMonitor::kInterval; Clock::now() < deadline_;) {
      std::array<pollfd, 3> files{{{signals_.get(), POLLIN, 0},
                                   {seat_ ? seat_->listener() : -1, POLLIN, 0},
                                   {broker_ ? broker_->listener() : -1, POLLIN, 0}}};
      ::poll(files.data(), files.size(), UsageMonitor::kInterval.count());
      if (files[1].revents != 0) seat_->accept();
      if ((files[2].revents & POLLIN) != 0) broker_->answer_one();
      if (files[0].revents != 0 && take_signal()) {
        // A full disk is the likelier cause of a failure.
        if (is_confined() && report_.wait_status != 0)
          report_.exceeded_limit = monitor.check_disk();
        return;
      }
      if (!is_confined() || Clock::now() < next_check) continue;
      report_.exceeded_limit = monitor.check();
      if (!report_.exceeded_limit.empty()) return;
      next_check = Clock::now() + UsageMonitor::kInterval;
    }
  }

  /// Whether the program has ended.
  bool take_signal() {
    signalfd_siginfo signal{};
    or_throw(::read(signals_.get(), &signal, sizeof signal), "cannot await signals");
    // Within its namespace, only a sender outside has no id.
    const bool is_from_program = request_.method == Method::kBubblewrap && signal.ssi_pid != 0;
    if (signal.ssi_signo == SIGTERM && !is_from_program) {
      ::kill(-program_, SIGTERM);
      deadline_ = std::min(deadline_, Clock::now() + kTimeToExit);
    }
    for (int status = 0, child = 0; (child = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (child != program_) continue;
      report_.wait_status = status;
      return true;
    }
    return false;
  }

  Request request_;
  Descriptor signals_ = open_signals();
  Workspace workspace_{request_.method};
  std::optional<SeatPort> seat_;
  std::optional<CallBroker> broker_;
  Descriptor lifeline_;
  pid_t program_ = 0;
  Clock::time_point deadline_ = Clock::time_point::max();
  Report report_{.is_final = true, .wait_status = SIGKILL};
};

int launch() {
  try {
    const Report report = Launch(read_request(kRequestFile)).run();
    if (!read_report(kReportFile).is_final) write_report(kReportFile, report);
    return report.wait_status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    report_failure(error);
    return EXIT_FAILURE;
  }
}

}  // namespace
}  // namespace hamlet::sandbox

// NOLINTNEXTLINE(bugprone-exception-escape): if it cannot report, the grader finds no report.
int main() {
  if (::fcntl(hamlet::sandbox::kSeatChannel, F_GETFD) < 0) {
    std::fputs("hamlet-sandbox is for 'hamlet grade' and 'hamlet tournament' to start\n", stderr);
    return 2;
  }
  // LeakSanitizer's check at exit needs the tracing that this process has forbidden.
  std::_Exit(hamlet::sandbox::launch());
}
