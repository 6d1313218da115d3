#pragma once

#include <string>
#include <string_view>

#include "server/session/session_runner.h"

namespace hamlet {

/// Takes one connection's messages to the session. The same for every transport.
class AgentConnection {
 public:
  /// `peer` describes the connection in the log. With `own_seat`, it needs no token, and may take
  /// no other seat.
  AgentConnection(SessionRunner& runner, Link& link, std::string peer, std::string own_seat = "")
      : runner_(runner), link_(link), peer_(std::move(peer)), own_seat_(std::move(own_seat)) {}

  /// For a peer whose right to join was checked in another way, so that it needs no token.
  void trust() { is_trusted_ = true; }
  void receive(AgentMessage& message);
  /// The connection is gone. `how` completes "Ada ...".
  void hang_up(std::string_view how);
  /// The session has closed the link.
  void forget() { agent_ = 0; }

  AgentId agent() const { return agent_; }
  bool seated() const { return agent_ != 0; }
  bool awaited() const { return seated() && runner_.session().seats()[agent_].awaited; }

 private:
  bool has_seat_secret(const Join& join) const;
  void admit(Join join);
  void drop_words_if_muted(Reply& reply);

  SessionRunner& runner_;
  Link& link_;
  std::string peer_;
  std::string own_seat_;
  AgentId agent_ = 0;
  bool is_trusted_ = false;
  bool was_late_ = false;
  bool knows_it_is_muted_ = false;
};

}  // namespace hamlet
