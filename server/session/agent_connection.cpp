#include "server/session/agent_connection.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/secrets.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"
#include "proto/protocol_error.h"

namespace hamlet {

/// Whether it resumes a seat. Token guesses from the same address must not lock it out.
bool AgentConnection::has_seat_secret(const Join& join) const {
  const Access& access = runner_.access();
  return !join.secret.empty() && is_secret(access.options().token, join.token) &&
         std::ranges::any_of(runner_.session().seats(),
                             [&](const Seat& seat) { return is_secret(seat.secret, join.secret); });
}

void AgentConnection::admit(Join join) {
  if (seated()) return link_.send(Error(error_code::kOutOfOrder, "you have joined already"));
  try {
    const auto& prepare_join = runner_.options().prepare_join;
    // A later protocol may carry its token in another way, so it gets the error about its version.
    if (join.protocol == kProtocolVersion && !is_trusted_ && own_seat_.empty() &&
        !has_seat_secret(join)) {
      if (const auto denial = runner_.access().check(Role::kAgent, join.token, peer_)) {
        throw ProtocolError(*denial);
      }
    }
    if (prepare_join && !is_trusted_) {
      // First, so that a join that will be refused takes nobody's seat.
      if (const auto error = check(join)) throw ProtocolError(*error);
      if (!own_seat_.empty()) {
        join.name = own_seat_;
        join.token.clear();
      }
      prepare_join(join, runner_.session());
    } else if (!own_seat_.empty() && !equals_any_case(join.name, own_seat_)) {
      throw ProtocolError(error_code::kDenied,
                          "that seat is another's; join as HAMLET_NAME, which is " + own_seat_);
    }
    runner_.check_session(join.session);
    agent_ = runner_.session().join(link_, join);
    log::info("{} {} from {}", runner_.session().seats()[agent_].name,
              join.secret.empty() ? "joined" : "resumed", peer_);
  } catch (const ProtocolError& refusal) {
    log::warning("refused {}: {}", peer_, refusal.what());
    link_.send(refusal.error());
    // One guess a connection.
    if (refusal.error().code == error_code::kDenied) link_.close({"access is denied"});
    if (refusal.error().code == error_code::kNoSession) link_.close({"there is no such session"});
  }
}

/// Speech, acts, looks and mind reports could each carry words.
void AgentConnection::drop_words_if_muted(Reply& reply) {
  if (!runner_.options().is_muted(runner_.session().seats()[agent_].name)) {
    knows_it_is_muted_ = false;
    return;
  }
  reply.report = {};
  const auto dropped = std::erase_if(reply.commands, [](const Command& command) {
    return std::holds_alternative<Say>(command) || std::holds_alternative<Act>(command) ||
           std::holds_alternative<Show>(command);
  });
  if (dropped > 0 && !std::exchange(knows_it_is_muted_, true)) {
    link_.send(Error(error_code::kDenied, "your teacher has muted you"));
  }
}

void AgentConnection::receive(AgentMessage& message) {
  if (runner_.ended()) return;
  if (const auto* join = std::get_if<Join>(&message)) {
    admit(*join);
    runner_.wake();
  } else if (auto* reply = std::get_if<Reply>(&message)) {
    if (!seated()) {
      return link_.send(
          Error(error_code::kOutOfOrder, "join first, as in INIT {Name Ada} {Protocol 1}"));
    }
    if (reply->done > 0 && reply->done < runner_.session().tick() &&
        !std::exchange(was_late_, true)) {
      log::info("{} answered tick {} late; the summary counts each miss",
                runner_.session().seats()[agent_].name, reply->done);
    }
    if (runner_.options().is_muted) drop_words_if_muted(*reply);
    runner_.session().submit(agent_, *reply);
    if (reply->done != 0 && runner_.session().answered()) runner_.wake();
  } else {
    if (seated()) {
      log::info("{} left", runner_.session().seats()[agent_].name);
      runner_.session().leave(std::exchange(agent_, 0));
      runner_.wake();
    }
    link_.close({"you left"});
  }
}

void AgentConnection::hang_up(std::string_view how) {
  if (!seated()) return;
  Session& session = runner_.session();
  const std::string name = session.seats()[agent_].name;
  if (session.drop(std::exchange(agent_, 0), std::chrono::steady_clock::now())) {
    log::info("{} {}; the seat is held for {:g} s", name, how,
              std::chrono::duration<double>(session.options().grace).count());
  } else {
    log::info("{} {}", name, how);
  }
  runner_.wake();
}

}  // namespace hamlet
