#include "agents/cast/town/reasons.h"

#include <cmath>

#include <fmt/core.h>

namespace hamlet::cast {
namespace {

void add_knowledge(const Rules& rules, const Terms& terms, Reason& reason) {
  if (terms.knows.empty()) return;
  const PlotFact& fact = rules.facts[terms.knows.front()];
  reason.text += "; it needs knowledge of " + fact.name;
  reason.grounds.push_back({ground::kAppraisal, rules.events[fact.learnt].name});
}

}  // namespace

Attributes grounds_in(const Heard& heard) { return {{ground::kMessage, heard.id}}; }

Attributes grounds_in(const Event& event) {
  return {{ground::kEvent, event.kind}, {ground::kBy, event.actor}};
}

Attributes grounds_in(const Acquaintance& other, std::optional<bool> low) {
  // In thousandths, as levels are reported.
  Attributes grounds{{ground::kFeeling, other.name},
                     {ground::kLevel, std::round(other.feeling * 1000) / 1000}};
  if (low) grounds.push_back({ground::kLow, *low});
  return grounds;
}

Attributes grounds_in(const SettledProposal& settled, const Turn& turn) {
  for (const Heard& heard : turn.heard()) {
    const ChatKind kind = heard.chat.kind;
    if (settled.answer != Answer::kIgnored && heard.for_me && heard.from == settled.to &&
        (kind == ChatKind::kAccepted || kind == ChatKind::kRejected) &&
        equals_any_case(heard.chat.subject, settled.subject)) {
      return grounds_in(heard);
    }
  }
  return {{ground::kUnanswered, settled.to}, {ground::kSubject, settled.subject}};
}

Reason threshold_reason(const std::string& rule, double above, double below,
                        const Acquaintance& other) {
  std::vector<std::string> bounds;
  if (above > -kAnyFeeling) bounds.push_back(fmt::format("above {:g}", above));
  if (below < kAnyFeeling) bounds.push_back(fmt::format("below {:g}", below));
  if (bounds.empty()) return {.text = fmt::format("the rule for {} needs no feeling", rule)};
  Reason reason{.text = fmt::format("the rule for {} needs a feeling {}, and that for {} is {:.2f}",
                                    rule, join(bounds, " and "), other.name, other.feeling),
                .grounds = grounds_in(other)};
  const bool is_too_low = other.feeling <= above;
  if (is_too_low || bounds.size() == 1) {
    reason.grounds.push_back({ground::kLow, is_too_low || below < kAnyFeeling});
  }
  return reason;
}

Reason rule_reason(const Rules& rules, const ActionRule& action, const Acquaintance& other) {
  Reason reason = threshold_reason(action.name, action.above, action.below, other);
  add_knowledge(rules, action.terms, reason);
  return reason;
}

Reason rule_reason(const Rules& rules, const ProposalRule& proposal, const Acquaintance& other,
                   bool proposing) {
  Reason reason =
      threshold_reason((proposing ? "proposing " : "accepting ") + proposal.name,
                       proposing ? proposal.above : proposal.accept_above, kAnyFeeling, other);
  if (proposing) add_knowledge(rules, proposal.terms, reason);
  return reason;
}

}  // namespace hamlet::cast
