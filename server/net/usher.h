#pragma once

#include <string>
#include <string_view>

#include "hamlet/server/net/hub.h"

namespace hamlet {

/// Takes one connection's messages to the session. The same for every transport.
class Usher {
 public:
  /// `peer` describes the connection in the log.
  Usher(Hub& hub, Link& link, std::string peer) : hub_(hub), link_(link), peer_(std::move(peer)) {}

  void receive(AgentMessage& message);
  /// The connection is gone. `how` completes "Ada ...".
  void hang_up(std::string_view how);
  /// The session has closed the link.
  void forget() { agent_ = 0; }

  bool seated() const { return agent_ != 0; }
  bool awaited() const { return seated() && hub_.session().seats()[agent_].awaited; }

 private:
  bool is_known(const Join& join) const;
  void admit(const Join& join);

  Hub& hub_;
  Link& link_;
  std::string peer_;
  AgentId agent_ = 0;
  bool was_late_ = false;
};

}  // namespace hamlet
