#pragma once

#include <array>
#include <cerrno>
#include <cstring>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <sys/socket.h>
#include <unistd.h>

namespace hamlet {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

/// Gives a system call's result, or throws std::system_error that starts with `failure`.
template <class Result>
Result or_throw(Result result, std::string_view failure) {
  const int cause = errno;
  if (result < 0) throw std::system_error(cause, std::generic_category(), std::string(failure));
  return result;
}

/// False, with errno set, if not all could be written.
inline bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(file, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) bytes.remove_prefix(static_cast<std::size_t>(size));
  }
  return true;
}

/// As write_all, but throws std::system_error that starts with `failure`.
inline void write_or_throw(int file, std::string_view bytes, std::string_view failure) {
  or_throw(write_all(file, bytes) ? 0 : -1, failure);
}

/// Two connected local sockets of that type, such as SOCK_STREAM. Throws std::system_error.
inline std::array<Descriptor, 2> open_socket_pair(int type) {
  std::array<int, 2> ends{};
  or_throw(::socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()), "cannot open a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// A pair of sockets over which one process passes descriptors to another.
class DescriptorChannel {
 public:
  static std::array<Descriptor, 2> open() { return open_socket_pair(SOCK_SEQPACKET); }

  static bool send(int end, int descriptor) {
    Message message;
    cmsghdr* const part = CMSG_FIRSTHDR(&message.header);
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    part->cmsg_len = CMSG_LEN(sizeof descriptor);
    std::memcpy(CMSG_DATA(part), &descriptor, sizeof descriptor);
    return ::sendmsg(end, &message.header, MSG_NOSIGNAL) > 0;
  }

  /// Waits for one. Gives none once the other end has closed.
  static Descriptor receive(int end) {
    Message message;
    int descriptor = -1;
    const bool came = TEMP_FAILURE_RETRY(::recvmsg(end, &message.header, MSG_CMSG_CLOEXEC)) > 0;
    const cmsghdr* const part = came ? CMSG_FIRSTHDR(&message.header) : nullptr;
    if (part != nullptr) std::memcpy(&descriptor, CMSG_DATA(part), sizeof descriptor);
    return Descriptor(descriptor);
  }

 private:
  struct Message {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_iov = &data,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = control.size()};
  };
};

}  // namespace hamlet
