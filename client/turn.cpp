#include "hamlet/client/turn.h"

#include "hamlet/proto/text.h"

namespace hamlet {

const Body* Turn::sees(std::string_view name) const { return find_named(agents(), name); }

void Turn::clear_commands() {
  reply_.commands.clear();
  has_reason_.clear();
  next_reason_.reset();
}

void Turn::send(Command command) {
  reply_.commands.push_back(std::move(command));
  has_reason_.push_back(false);
  if (next_reason_) explain(has_reason_.size() - 1, next_reason_->text, next_reason_->grounds);
}

void Turn::because(std::string text, Attributes grounds) {
  std::size_t first = has_reason_.size();
  while (first > 0 && !has_reason_[first - 1]) --first;
  if (first < has_reason_.size()) return explain(first, text, grounds);
  next_reason_ = {.text = std::move(text), .grounds = std::move(grounds)};
}

void Turn::explain(std::size_t first, const std::string& text, const Attributes& grounds) {
  for (std::size_t i = first; i < has_reason_.size(); ++i) {
    if (has_reason_[i]) continue;
    has_reason_[i] = true;
    const Command& command = reply_.commands[i];
    Reason reason{std::string(kCommandNames[command.index()]), "", text, grounds};
    if (const auto* speech = std::get_if<Say>(&command)) reason.detail = speech->text;
    if (const auto* act = std::get_if<Act>(&command)) {
      // One with no name is no deed, and its reason would pass for that of every act.
      if (act->name.empty()) continue;
      reason.detail = act->name;
    }
    reporter_.reason(std::move(reason));
  }
}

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
