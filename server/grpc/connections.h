#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "server/admission/admission.h"

namespace hamlet {

/// Watches the sockets that gRPC owns, for two limits that the library lacks. It takes any number
/// of connections, and it holds a message of up to 4 GB whole before it looks at its size. So the
/// bytes that each socket has received are compared with the whole messages that it has delivered.
/// All of this belongs to the host's loop.
class GrpcConnections {
 public:
  class Account {
   public:
    /// A whole message of that size has come.
    void credit(std::size_t bytes) { credited_ += static_cast<std::int64_t>(bytes) + kFraming; }
    /// One of its calls was let in.
    void admit() { waiting_.reset(); }

   private:
    friend class GrpcConnections;

    static constexpr std::int64_t kFraming = 128;

    std::string peer_;
    int socket_ = -1;
    std::uint64_t inode_ = 0;  ///< The library closes the socket without telling.
    std::int64_t credited_ = 0;
    std::int64_t unexplained_ = 0;
    Handshake waiting_;
  };

  GrpcConnections(const PortContext& context, std::size_t most)
      : context_(context), admission_(context, most) {}

  /// What to tell the peer, if the port is full.
  std::optional<Error> add(int socket, const std::string& peer);
  /// Never null.
  std::shared_ptr<Account> account_of(std::string_view peer) const;

 private:
  using Key = std::pair<Address, std::string>;  ///< With the port.

  static Key key_of(std::string_view peer);
  static void cut(const Account& account);
  void forget_closed();
  void audit_soon();
  void audit();

  PortContext context_;
  std::multimap<Key, std::shared_ptr<Account>> accounts_;
  Admission admission_;
  Timer audit_;
};

}  // namespace hamlet
