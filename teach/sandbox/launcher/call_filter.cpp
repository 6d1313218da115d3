#include "teach/sandbox/launcher/call_filter.h"

#include <initializer_list>
#include <memory>

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

namespace hamlet::sandbox {
namespace {

constexpr std::uint32_t kForbidden = SCMP_ACT_ERRNO(EPERM);
/// Libraries then try an older call.
constexpr std::uint32_t kUnknown = SCMP_ACT_ERRNO(ENOSYS);
constexpr std::uint32_t kIgnored = SCMP_ACT_ERRNO(0);

scmp_arg_cmp masked(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}
scmp_arg_cmp has(unsigned argument, scmp_datum_t bits) { return masked(argument, bits, bits); }
/// The kernel reads only the low half of an int.
scmp_arg_cmp is(unsigned argument, scmp_datum_t value) {
  return masked(argument, UINT32_MAX, value);
}
scmp_arg_cmp is_not(unsigned argument, scmp_datum_t value) {
  return {argument, SCMP_CMP_NE, value, 0};
}

class CallFilter {
 public:
  void add(std::uint32_t action, std::initializer_list<int> calls,
           std::initializer_list<scmp_arg_cmp> conditions = {}) {
    for (const int call : calls) {
      check(seccomp_rule_add_array(rules_.get(), action, call,
                                   static_cast<unsigned>(conditions.size()), conditions.begin()));
    }
  }

  void load() { check(seccomp_load(rules_.get())); }
  int listener() const { return seccomp_notify_fd(rules_.get()); }

 private:
  static void check(int result) {
    errno = -result;
    or_throw(result, "cannot filter system calls");
  }

  std::unique_ptr<void, void (*)(void*)> rules_{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
};

void add_common_rules(CallFilter& filter) {
  // A namespace of its own would let it mount a disk of any size.
  filter.add(kForbidden, {SCMP_SYS(unshare), SCMP_SYS(clone)}, {has(0, CLONE_NEWUSER)});
  // These take their arguments from memory, where no filter can see them.
  filter.add(kUnknown, {SCMP_SYS(clone3), SCMP_SYS(io_uring_setup), SCMP_SYS(openat2)});
  // Memory that belongs to no process, and so would not be counted.
  filter.add(kUnknown, {SCMP_SYS(memfd_create), SCMP_SYS(memfd_secret), SCMP_SYS(shmget),
                        SCMP_SYS(msgget), SCMP_SYS(semget), SCMP_SYS(mq_open)});
  // The user's keys, and the kernel's view of other programs.
  filter.add(kUnknown, {SCMP_SYS(keyctl), SCMP_SYS(add_key), SCMP_SYS(request_key), SCMP_SYS(bpf),
                        SCMP_SYS(perf_event_open), SCMP_SYS(syslog)});
}

/// Landlock leaves a file's mode, owner, times and attributes open, and before its third version
/// its length too.
void add_file_rules(CallFilter& filter) {
  // fchmodat2, setxattrat, removexattrat and file_setattr, which are newer than libseccomp 2.5.
  filter.add(kUnknown, {452, 463, 466, 469});
  filter.add(SCMP_ACT_NOTIFY, {SCMP_SYS(chmod), SCMP_SYS(fchmod), SCMP_SYS(fchmodat)});
  filter.add(kIgnored,
             {SCMP_SYS(chown), SCMP_SYS(fchown), SCMP_SYS(lchown), SCMP_SYS(fchownat),
              SCMP_SYS(utime), SCMP_SYS(utimes), SCMP_SYS(futimesat), SCMP_SYS(utimensat)});
  filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP),
             {SCMP_SYS(setxattr), SCMP_SYS(lsetxattr), SCMP_SYS(fsetxattr), SCMP_SYS(removexattr),
              SCMP_SYS(lremovexattr), SCMP_SYS(fremovexattr), SCMP_SYS(fallocate)});
  filter.add(kForbidden, {SCMP_SYS(truncate)});
  for (const unsigned mode : {O_RDONLY, O_ACCMODE}) {
    filter.add(kForbidden, {SCMP_SYS(open)}, {masked(1, O_ACCMODE | O_TRUNC, mode | O_TRUNC)});
    filter.add(kForbidden, {SCMP_SYS(openat)}, {masked(2, O_ACCMODE | O_TRUNC, mode | O_TRUNC)});
  }
  for (const scmp_datum_t request : {FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR}) {
    filter.add(kForbidden, {SCMP_SYS(ioctl)}, {is(1, request)});
  }
  // Watching a folder would tell the names of recordings, which hold their seeds.
  filter.add(kUnknown, {SCMP_SYS(inotify_init), SCMP_SYS(inotify_init1), SCMP_SYS(fanotify_init)});
}

void add_network_rules(CallFilter& filter) {
  filter.add(SCMP_ACT_NOTIFY, {SCMP_SYS(socket), SCMP_SYS(connect)});
  filter.add(kForbidden, {SCMP_SYS(bind), SCMP_SYS(listen)});
  // Each of these can reach an address with no call to connect.
  filter.add(kForbidden, {SCMP_SYS(sendto), SCMP_SYS(sendmmsg)}, {has(3, MSG_FASTOPEN)});
  filter.add(kForbidden, {SCMP_SYS(sendmsg)}, {has(2, MSG_FASTOPEN)});
  filter.add(kForbidden, {SCMP_SYS(socketpair)}, {has(1, SOCK_DGRAM)});
  filter.add(kForbidden, {SCMP_SYS(socketpair)}, {is_not(0, AF_UNIX)});
}

void add_process_rules(CallFilter& filter) {
  // All stay in one group, which is how they are told from strangers, and killed at once.
  filter.add(kIgnored, {SCMP_SYS(setsid), SCMP_SYS(setpgid)});
  filter.add(SCMP_ACT_NOTIFY,
             {SCMP_SYS(kill), SCMP_SYS(tkill), SCMP_SYS(tgkill), SCMP_SYS(rt_sigqueueinfo),
              SCMP_SYS(rt_tgsigqueueinfo), SCMP_SYS(prlimit64), SCMP_SYS(sched_setaffinity),
              SCMP_SYS(sched_setscheduler), SCMP_SYS(sched_setparam), SCMP_SYS(sched_setattr)},
             {is_not(0, 0)});
  filter.add(kUnknown,
             {SCMP_SYS(pidfd_send_signal), SCMP_SYS(ioprio_set), SCMP_SYS(shmat), SCMP_SYS(shmctl),
              SCMP_SYS(msgsnd), SCMP_SYS(msgrcv), SCMP_SYS(msgctl), SCMP_SYS(semop),
              SCMP_SYS(semtimedop), SCMP_SYS(semctl), SCMP_SYS(mq_unlink)});
  filter.add(kForbidden, {SCMP_SYS(setpriority)}, {is_not(0, PRIO_PROCESS)});
  filter.add(kForbidden, {SCMP_SYS(setpriority)}, {is_not(1, 0)});
  // A file's owner is sent signals, and a lease holds up whoever opens the file next.
  for (const unsigned command : {F_SETOWN, F_SETOWN_EX, F_SETLEASE}) {
    filter.add(kForbidden, {SCMP_SYS(fcntl)}, {is(1, command)});
  }
  for (const unsigned request : {FIOSETOWN, SIOCSPGRP}) {
    filter.add(kForbidden, {SCMP_SYS(ioctl)}, {is(1, request)});
  }
}

}  // namespace

Descriptor filter_system_calls(Method method) {
  CallFilter filter;
  add_common_rules(filter);
  if (method == Method::kLandlock) {
    add_file_rules(filter);
    add_network_rules(filter);
    add_process_rules(filter);
  }
  filter.load();
  return Descriptor(method == Method::kLandlock ? ::dup(filter.listener()) : -1);
}

}  // namespace hamlet::sandbox
