#include "agents/cast/town/perception.h"

#include <algorithm>
#include <cstdlib>

namespace hamlet::cast {
namespace {

/// A crowd that comes into sight at once is felt over several ticks.
constexpr int kMostComingsAndGoings = 8;

Facts sign_of(int balance, Facts plus, Facts minus) {
  if (balance == 0) return 0;
  return balance > 0 ? plus : minus;
}

Facts tone_of(const Chat& chat) {
  return sign_of(chat.smilies.joy, fact::kHappy, fact::kSad) |
         sign_of(chat.smilies.liking, fact::kWarm, fact::kCold) |
         sign_of(chat.smilies.anger, fact::kAngry, fact::kAfraid) |
         (chat.kind == ChatKind::kAccepted ? fact::kAccepted : 0) |
         (chat.kind == ChatKind::kRejected ? fact::kRejected : 0);
}

double strength_of(int balance) { return static_cast<double>(std::abs(balance)) / kMostSmilies; }

}  // namespace

const std::vector<Remark>& Perception::take_in(const Acquaintance* companion) {
  look();
  for (const Event& happening : self_.turn().events()) notice(happening);
  remarks_.clear();
  for (const Heard& heard : self_.turn().heard()) {
    if (remarks_.size() < kMostRemarks) listen(heard, companion);
  }
  return remarks_;
}

void Perception::size_up(Acquaintance& other, const Body& body) const {
  const std::string_view species = text_attribute(body.shown, "species");
  const std::string_view gender = text_attribute(body.shown, "gender");
  const Attributes& own = self_.turn().self().shown;
  const auto is_theirs = [&](std::string_view wanted) { return equals_any_case(wanted, gender); };
  other.animal = !species.empty() && !equals_any_case(species, "human");
  other.attractive = !other.animal && std::ranges::any_of(self_.character.attracted_to, is_theirs);
  other.rival = !other.animal && !gender.empty() && is_theirs(text_attribute(own, "gender"));
}

void Perception::look() {
  const Tick now = self_.now();
  for (const Body& body : self_.turn().agents()) {
    Acquaintance* other = self_.people.meet(body.name);
    if (other == nullptr) continue;
    size_up(*other, body);
    other->in_sight = true;
    other->walking = body.velocity != Vec3{};
    other->receding = distance_squared(self_.location(), body.location + body.velocity) >
                      distance_squared(self_.location(), body.location);
    other->location = body.location;
    other->seen_at = now;
  }
  int felt = 0;
  for (Acquaintance* other : self_.people.in_mind()) {
    other->in_sight = other->seen_at == now;
    const bool gone = now - other->seen_at > self_.manners.absence.least;
    if ((other->missed ? other->in_sight : gone) && felt++ < kMostComingsAndGoings) {
      other->missed = gone;
      self_.feel({gone ? event::kPlayerLost : event::kPlayerAppeared, other});
    }
  }
}

void Perception::notice(const Event& happening) {
  const std::string& own_name = self_.turn().self().name;
  if (happening.actor == own_name) {
    if (happening.kind == event_kind::kPickUp) self_.feel({event::kPickup});
    return;
  }
  if (happening.kind != event_kind::kGive) return;
  Acquaintance* giver = self_.people.find(happening.actor);
  if (giver == nullptr) return;
  if (happening.target == own_name) {
    if (happening.item) self_.keepsakes.insert(happening.item->id);
    self_.feel({event::kReceivedItem, giver});
  } else if (Acquaintance* receiver = self_.people.find(happening.target)) {
    self_.feel({event::kItemJealousy, giver, receiver});
  }
}

Acquaintance* Perception::addressee_of(const Chat& chat) {
  for (const std::string& name : *chat.to) {
    if (Acquaintance* other = self_.people.find(name)) return other;
  }
  return nullptr;
}

void Perception::listen(const Heard& heard, const Acquaintance* companion) {
  Remark remark{.heard = &heard, .from = self_.people.find(heard.from)};
  if (remark.from == nullptr ||
      std::ranges::count(remarks_, remark.from, &Remark::from) >= kMostRemarksEach) {
    return;
  }
  if (heard.chat.kind == ChatKind::kAction) {
    remark.action = find_named(self_.rules.actions, heard.chat.subject);
  }
  if (heard.for_me) {
    // What is said to everyone is meant for those nearby.
    if (!heard.chat.to && !self_.in_earshot(*remark.from)) return;
    feel_addressed(remark);
  } else {
    remark.to = addressee_of(heard.chat);
    if (remark.to == nullptr || remark.to == remark.from) return;
    feel_overheard(remark, companion);
  }
  remarks_.push_back(remark);
}

void Perception::feel_addressed(const Remark& remark) {
  const Chat& chat = remark.heard->chat;
  if (remark.action != nullptr) {
    const Facts facts = self_.fits(*remark.action, *remark.from) ? fact::kWelcome : 0;
    self_.feel({.event = remark.action->undergone, .cause = remark.from, .facts = facts});
  } else if (chat.kind == ChatKind::kProposal) {
    self_.feel({event::kReceivedProposal, remark.from});
  } else if (chat.kind == ChatKind::kTalk) {
    feel_talk(*remark.from, chat.smilies);
  }
}

void Perception::feel_talk(Acquaintance& from, Smilies smilies) {
  const auto feel = [&](EventId id, int balance, Facts plus, Facts minus) {
    if (balance == 0) return;
    self_.feel({id, &from, nullptr, sign_of(balance, plus, minus), strength_of(balance)});
  };
  if (from.animal) {
    const int charm = std::clamp(smilies.joy + smilies.liking - std::abs(smilies.anger),
                                 -kMostSmilies, kMostSmilies);
    feel(charm > 0 ? event::kPolymorphLike : event::kPolymorphDislikeFear, charm, fact::kWarm,
         fact::kCold);
    return;
  }
  feel(event::kHappySadMessage, smilies.joy, fact::kHappy, fact::kSad);
  feel(event::kLikeDislikeMessage, smilies.liking, fact::kWarm, fact::kCold);
  feel(event::kAngerFearMessage, smilies.anger, fact::kAngry, fact::kAfraid);
}

void Perception::feel_overheard(const Remark& remark, const Acquaintance* companion) {
  const Chat& chat = remark.heard->chat;
  const bool by_companion = remark.from == companion;
  EventId id = event::kMessageToOther;
  if (chat.kind == ChatKind::kAction) {
    if (remark.action == nullptr) return;
    id = remark.action->witnessed;
  } else if (chat.kind == ChatKind::kProposal) {
    id = remark.to == companion ? event::kProposalByOtherToAgentWith : event::kProposalToOther;
    if (by_companion) id = event::kProposalToOtherByAgentWith;
  } else if (chat.kind != ChatKind::kTalk) {
    id = by_companion ? event::kProposalResponseToOtherByAgentWith : event::kProposalOtherResponse;
  }
  self_.feel({id, remark.from, remark.to, tone_of(chat)});
}

}  // namespace hamlet::cast
