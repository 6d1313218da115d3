#include "hamlet/client/proposals.h"

#include <algorithm>

#include "hamlet/proto/text.h"

namespace hamlet {

std::vector<Proposal>::iterator Proposals::find(std::string_view to, std::string_view subject) {
  return std::ranges::find_if(pending_, [&](const Proposal& proposal) {
    return equals_any_case(proposal.to, to) && equals_any_case(proposal.subject, subject);
  });
}

bool Proposals::open(Proposal proposal) {
  if (find(proposal.to, proposal.subject) != pending_.end()) return false;
  pending_.push_back(std::move(proposal));
  return true;
}

void Proposals::update(Tick now, const std::vector<Heard>& heard) {
  settled_.clear();
  for (const Heard& message : heard) {
    const bool accepted = message.chat.kind == ChatKind::kAccepted;
    if (!message.for_me || (!accepted && message.chat.kind != ChatKind::kRejected)) continue;
    const auto answered = find(message.from, message.chat.subject);
    if (answered == pending_.end()) continue;
    settled_.push_back(
        {message.from, answered->subject, accepted ? Answer::kAccepted : Answer::kRejected});
    pending_.erase(answered);
  }
  const auto expired = [now](const Proposal& proposal) { return proposal.expires <= now; };
  for (const Proposal& proposal : pending_) {
    if (expired(proposal)) settled_.push_back({proposal.to, proposal.subject, Answer::kIgnored});
  }
  std::erase_if(pending_, expired);
}

}  // namespace hamlet
