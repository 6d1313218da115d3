#include "base/output/bounded_log.h"

#include <algorithm>
#include <memory>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>

namespace hamlet {

BoundedLog::BoundedLog(Descriptor file, std::uint64_t most_bytes)
    : file_(std::move(file)),
      stop_(or_throw(::eventfd(0, EFD_CLOEXEC), "cannot open a log")),
      most_bytes_(most_bytes) {
  std::array<int, 2> ends{};
  or_throw(::pipe2(ends.data(), O_CLOEXEC), "cannot open a log");
  input_ = Descriptor(ends[1]);
  thread_ = std::thread(&BoundedLog::copy, this, Descriptor(ends[0]), stop_.get());
}

void BoundedLog::finish() {
  if (!thread_.joinable()) return;
  ::eventfd_write(stop_.get(), 1);
  thread_.join();
}

std::uint64_t BoundedLog::bytes_so_far() {
  const std::scoped_lock lock(reading_);
  int in_pipe = 0;
  ::ioctl(input_.get(), FIONREAD, &in_pipe);
  return bytes_ + static_cast<std::uint64_t>(in_pipe);
}

void BoundedLog::copy(Descriptor pipe, int stop) {
  // One read empties a pipe of any size that a program may give it.
  const auto buffer = std::make_unique_for_overwrite<char[]>(kHeadBytes);
  std::string tail;
  for (bool is_last = false; !is_last && !overflowed();) {
    std::array<pollfd, 2> files{{{pipe.get(), POLLIN, 0}, {stop, POLLIN, 0}}};
    ::poll(files.data(), files.size(), -1);
    is_last = files[1].revents != 0;
    if (files[0].revents == 0) continue;
    const std::scoped_lock lock(reading_);
    const ssize_t size = std::max<ssize_t>(0, ::read(pipe.get(), buffer.get(), kHeadBytes));
    const std::string_view bytes(buffer.get(), static_cast<std::size_t>(size));
    const std::string_view head = bytes.substr(0, kHeadBytes - std::min(kHeadBytes, bytes_));
    write_all(file_.get(), head);
    tail += bytes.substr(head.size());
    tail.erase(0, tail.size() - std::min(tail.size(), kTailBytes));
    bytes_ += bytes.size();
  }
  if (bytes_ > kHeadBytes + kTailBytes) {
    tail.insert(0, fmt::format("\n[{} bytes are left out]\n", bytes_ - kHeadBytes - kTailBytes));
  }
  write_all(file_.get(), tail);
}

}  // namespace hamlet
