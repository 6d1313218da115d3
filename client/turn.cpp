#include "hamlet/client/turn.h"

#include "hamlet/proto/text.h"

namespace hamlet {

const Body* Turn::sees(std::string_view name) const { return find_named(agents(), name); }

void Turn::say_to(const std::string& name, std::string_view text) { say(addressed({name}, text)); }

void Turn::perform(const std::string& name, std::string_view action) {
  say_to(name, chat_body(ChatKind::kAction, action));
}

bool Turn::propose(const std::string& name, std::string_view subject, Tick patience) {
  if (!proposals_.open({name, lower(subject), tick() + patience})) return false;
  say_to(name, chat_body(ChatKind::kProposal, subject));
  return true;
}

void Turn::accept(const Heard& proposal) {
  say_to(proposal.from, chat_body(ChatKind::kAccepted, proposal.chat.subject));
}

void Turn::reject(const Heard& proposal) {
  say_to(proposal.from, chat_body(ChatKind::kRejected, proposal.chat.subject));
}

}  // namespace hamlet
