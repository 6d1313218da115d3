#include "hamlet/server/net/usher.h"

#include <utility>

#include "hamlet/proto/protocol_error.h"
#include "hamlet/server/log.h"

namespace hamlet {

void Usher::admit(const Join& join) {
  if (seated()) return link_.send(Error(error_code::kOutOfOrder, "you have joined already"));
  try {
    // A later protocol may carry its token in another way, so its fault is the version.
    if (join.protocol == kProtocolVersion) {
      if (const auto denial = hub_.access().check(Role::kAgent, join.token, peer_)) {
        throw ProtocolError(*denial);
      }
    }
    agent_ = hub_.session().join(link_, join);
    log::info("{} joined from {}", hub_.session().seats()[agent_].name, peer_);
  } catch (const ProtocolError& refusal) {
    log::warning("refused {}: {}", peer_, refusal.what());
    link_.send(refusal.error());
    // One guess a connection.
    if (refusal.error().code == error_code::kDenied) link_.close({"access is denied"});
  }
}

void Usher::receive(AgentMessage& message) {
  if (hub_.ended()) return;
  if (const auto* join = std::get_if<Join>(&message)) {
    admit(*join);
    hub_.wake();
  } else if (auto* reply = std::get_if<Reply>(&message)) {
    if (!seated()) {
      return link_.send(
          Error(error_code::kOutOfOrder, "join first, as in INIT {Name Ada} {Protocol 1}"));
    }
    hub_.session().submit(agent_, *reply);
    if (reply->done != 0 && hub_.session().answered()) hub_.wake();
  } else {
    hang_up("left");
    link_.close({"you left"});
  }
}

void Usher::hang_up(std::string_view how) {
  if (!seated()) return;
  log::info("{} {}", hub_.session().seats()[agent_].name, how);
  hub_.session().leave(std::exchange(agent_, 0));
  hub_.wake();
}

}  // namespace hamlet
