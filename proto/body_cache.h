#pragma once

#include <string>
#include <vector>

#include "base/prefetch.h"
#include "hamlet/proto/batch.h"

namespace hamlet {

/// The latest encoding of each seat's body. In a crowd, many batches of a tick hold the same one.
class BodyCache {
 public:
  /// Prefetches the entries of these bodies.
  void expect(const std::vector<Body>& bodies) {
    for (const Body& body : bodies) prefetch(&slot_of(body), sizeof(Written));
    for (const Body& body : bodies) {
      const std::string& bytes = slot_of(body).bytes;
      prefetch(bytes.data(), bytes.size());
    }
  }

  /// If the body has changed, `write(body, bytes)` appends it to an empty string.
  template <class Write>
  const std::string& bytes_of(const Body& body, Write write) {
    Written& written = slot_of(body);
    if (written.bytes.empty() || written.body != body) {
      written.body = body;
      written.bytes.clear();
      write(body, written.bytes);
    }
    return written.bytes;
  }

 private:
  struct Written {
    Body body;
    std::string bytes;
  };

  Written& slot_of(const Body& body) {
    constexpr std::size_t kMostRemembered = 1U << 17U;
    const std::size_t seat = static_cast<std::size_t>(body.id) % kMostRemembered;
    if (seat >= by_seat_.size()) by_seat_.resize(seat + 1);
    return by_seat_[seat];
  }

  std::vector<Written> by_seat_;
};

}  // namespace hamlet
