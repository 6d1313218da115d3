#pragma once

#include <array>
#include <optional>
#include <string>

#include <unistd.h>

#include "base/process/forked.h"

namespace hamlet::classroom {

/// Lines between the server and a worker, over a socket that blocks.
class LineChannel {
 public:
  explicit LineChannel(int socket) : socket_(socket) {}

  /// If the other end has gone, that shows in receive.
  void send(const std::string& line) const { send_all(socket_, line + '\n'); }

  /// Nothing once the other end has gone. A line is always answered before the next is sent.
  std::optional<std::string> receive() const {
    std::string line;
    for (std::array<char, 16384> bytes{}; !line.ends_with('\n');) {
      const ssize_t size = TEMP_FAILURE_RETRY(::read(socket_, bytes.data(), bytes.size()));
      if (size <= 0) return std::nullopt;
      line.append(bytes.data(), static_cast<std::size_t>(size));
    }
    return line;
  }

 private:
  int socket_;
};

}  // namespace hamlet::classroom
