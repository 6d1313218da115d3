#pragma once

#include <cstddef>
#include <vector>

namespace hamlet {

/// A peer that leaves more than this unread, beyond its greatest message, is dropped.
inline constexpr std::size_t kMostUnsentBytes = std::size_t{4} << 20U;

/// Connections with a batch that is encoded and not yet sent. Perceiving and sending by turns costs
/// more than doing each for many agents in a row: they push each other out of the processor's
/// caches, and a peer with several agents goes to sleep between two batches. No connection may be
/// destroyed while it is listed.
template <class Connection>
class SendQueue {
 public:
  void add(Connection& connection) {
    constexpr std::size_t kMostListed = 256;
    listed_.push_back(&connection);
    if (listed_.size() == kMostListed) flush();
  }

  void flush() {
    for (Connection* const connection : listed_) connection->flush();
    listed_.clear();
  }

 private:
  std::vector<Connection*> listed_;
};

}  // namespace hamlet
