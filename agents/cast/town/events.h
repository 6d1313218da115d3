#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hamlet::cast {

using EventId = std::size_t;

/// The emotion events of Bída (2009, section 6.2.3), and two of ours. Those of each action and
/// outing follow them.
namespace event {
enum : EventId {
  kAlone,
  kPickup,
  kPlayerLost,
  kPlayerTogether,
  kPlayerAppeared,
  kAngerFearMessage,
  kHappySadMessage,
  kLikeDislikeMessage,
  kMessageToOther,
  kConversationIgnoreBy,
  kInterrupted,
  kReceivedItem,
  kItemJealousy,
  kProposalToOther,
  kProposalToOtherByAgentWith,
  kProposalOtherResponse,
  kProposalResponseToOtherByAgentWith,
  kProposalByOtherToAgentWith,
  kProposalResponse,
  kProposalIgnore,
  kReceivedProposal,
  kPolymorphDislikeFear,
  kPolymorphLike,
  kWaitAgentNotReturned,
  kWaitAgentReturned,
  kWaitInProgress,
  kPassedOver,
  kPestered,
  kCount,
};

inline constexpr std::array<std::string_view, kCount> kNames{
    "alone",
    "pickup",
    "player_lost",
    "player_together",
    "player_appeared",
    "anger_fear_message",
    "happy_sad_message",
    "like_dislike_message",
    "message_to_other",
    "conversation_ignore_by",
    "interrupted",
    "received_item",
    "item_jealousy",
    "proposal_to_other",
    "proposal_to_other_by_agent_with",
    "proposal_other_response",
    "proposal_response_to_other_by_agent_with",
    "proposal_by_other_to_agent_with",
    "proposal_response",
    "proposal_ignore",
    "received_proposal",
    "polymorph_dislike_fear",
    "polymorph_like",
    "wait_agent_not_returned",
    "wait_agent_returned",
    "wait_in_progress",
    "passed_over",
    "pestered"};
}  // namespace event

/// What is true of one event, as a set of bits. The appraisal table's conditions test them.
using Facts = std::uint32_t;

namespace fact {
inline constexpr Facts kJealous = 1U << 0U;
inline constexpr Facts kFond = 1U << 1U;
inline constexpr Facts kAverse = 1U << 2U;
inline constexpr Facts kFondOfTarget = 1U << 3U;
inline constexpr Facts kAverseToTarget = 1U << 4U;
inline constexpr Facts kAttractive = 1U << 5U;
inline constexpr Facts kRival = 1U << 6U;
inline constexpr Facts kAnimal = 1U << 7U;
inline constexpr Facts kWelcome = 1U << 8U;
inline constexpr Facts kAccepted = 1U << 9U;
inline constexpr Facts kRejected = 1U << 10U;
inline constexpr Facts kHappy = 1U << 11U;
inline constexpr Facts kSad = 1U << 12U;
inline constexpr Facts kWarm = 1U << 13U;
inline constexpr Facts kCold = 1U << 14U;
inline constexpr Facts kAngry = 1U << 15U;
inline constexpr Facts kAfraid = 1U << 16U;
inline constexpr Facts kKin = 1U << 17U;

/// From the lowest bit up.
inline constexpr std::array<std::string_view, 18> kNames{
    "jealous", "fond",   "averse",  "fond_of_target", "averse_to_target", "attractive",
    "rival",   "animal", "welcome", "accepted",       "rejected",         "happy",
    "sad",     "warm",   "cold",    "angry",          "afraid",           "kin"};
}  // namespace fact

}  // namespace hamlet::cast
