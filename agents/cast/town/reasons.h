#pragma once

#include <string>

#include "agents/cast/town/acquaintances.h"
#include "hamlet/client/turn.h"

// The reasons and grounds that a townsperson reports, for `hamlet why`.
namespace hamlet::cast {

Attributes grounds_in(const Heard& heard);
Attributes grounds_in(const Event& event);
/// The present feeling for them. `low` says whether its falls matter, or its rises.
Attributes grounds_in(const Acquaintance& other, std::optional<bool> low = {});
/// The answer that settled it, or the lack of one.
Attributes grounds_in(const SettledProposal& settled, const Turn& turn);

/// Such as "the rule for SLAP needs a feeling below -1, and that for Bruno is -1.32".
Reason threshold_reason(const std::string& rule, double above, double below,
                        const Acquaintance& other);
Reason rule_reason(const Rules& rules, const ActionRule& action, const Acquaintance& other);
/// For making the proposal, or else for agreeing to it. It may be a rule that is not met.
Reason rule_reason(const Rules& rules, const ProposalRule& proposal, const Acquaintance& other,
                   bool proposing);

}  // namespace hamlet::cast
