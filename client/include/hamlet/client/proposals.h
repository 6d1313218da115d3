#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hamlet/proto/batch.h"
#include "hamlet/proto/chat.h"
#include "hamlet/proto/space.h"

namespace hamlet {

/// A line of speech that reached a bot.
struct Heard {
  std::string from;
  std::string text;  ///< As it was sent.
  Chat chat;
  bool for_me = false;  ///< False if it was only overheard.
  MessageId id = 0;
};

enum class Answer { kAccepted, kRejected, kIgnored };

struct Proposal {
  std::string to;
  std::string subject;
  Tick expires = 0;
};

struct SettledProposal {
  std::string to;
  std::string subject;
  Answer answer = Answer::kIgnored;
};

/// The proposals that a bot has made. Each settles exactly once: a lost question and a lost
/// answer both end as ignored, so nobody waits for ever.
class Proposals {
 public:
  /// False if the same proposal to the same agent is still open.
  bool open(Proposal proposal);
  /// Settles those that `heard` answers, then those whose time is up.
  void update(Tick now, const std::vector<Heard>& heard);

  const std::vector<Proposal>& pending() const { return pending_; }
  /// Those that the last update settled.
  const std::vector<SettledProposal>& settled() const { return settled_; }

 private:
  std::vector<Proposal>::iterator find(std::string_view to, std::string_view subject);

  std::vector<Proposal> pending_;
  std::vector<SettledProposal> settled_;
};

}  // namespace hamlet
