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

/// Even if they cancel out.
bool has_smilies(const Chat& chat) {
  static const std::string kFaces = lower(smilies_text({1, 1, 1}) + smilies_text({-1, -1, -1}));
  if (chat.smilies != Smilies{}) return true;
  const std::string body = lower(chat.body);
  return std::ranges::any_of(split(trim(kFaces), ' '), [&](std::string_view face) {
    return body.find(face) != std::string::npos;
  });
}

}  // namespace

const std::vector<Remark>& Perception::take_in(const Acquaintance* companion) {
  look();
  for (const Event& happening : self_.turn().events()) notice(happening);
  find_out();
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
  other.attractive =
      !other.animal && !other.kin && std::ranges::any_of(self_.character.attracted_to, is_theirs);
  other.rival = !other.animal && !gender.empty() && is_theirs(text_attribute(own, "gender"));
}

void Perception::look() {
  const Tick now = self_.now();
  for (const Body& body : self_.turn().agents()) {
    Acquaintance* other = self_.people.meet(body.name);
    if (other == nullptr) continue;
    size_up(*other, body);
    // A person in a seat of the cast needs time to answer before they have typed a word.
    if (!other->in_sight && text_attribute(body.shown, "played_by") == "person")
      other->types = true;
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
      const ScopedGrounds sight(
          self_.heart, {{ground::kSeen, gone ? "that " + other->name + " is gone" : other->name}});
      self_.feel({gone ? event::kPlayerLost : event::kPlayerAppeared, other});
    }
  }
}

void Perception::notice(const Event& happening) {
  const ScopedGrounds seen(self_.heart, grounds_in(happening));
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

void Perception::find_out() {
  for (std::size_t i = 0; i < self_.rules.facts.size(); ++i) {
    const PlotFact& fact = self_.rules.facts[i];
    const auto is_here = [&](const Place& place) { return place.contains(self_.location()); };
    if (std::ranges::any_of(fact.found_at.named, is_here) ||
        (!fact.found_on.empty() && self_.carried(fact.found_on) != nullptr)) {
      self_.learn(i, nullptr);
    }
  }
}

Acquaintance* Perception::addressee_of(const Chat& chat) {
  for (const std::string& name : *chat.to) {
    if (Acquaintance* other = self_.people.find(name)) return other;
  }
  return nullptr;
}

void Perception::listen(const Heard& heard, const Acquaintance* companion) {
  const ScopedGrounds line(self_.heart, grounds_in(heard));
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
  } else {
    remark.to = addressee_of(heard.chat);
    if (remark.to == nullptr || remark.to == remark.from) return;
  }
  if (!hear_fact(remark) && is_typed(remark)) interpret(remark);
  if (remark.to == nullptr) {
    tire_of(remark);
    feel_addressed(remark);
  } else {
    feel_overheard(remark, companion);
  }
  if (remark.meaning != nullptr && remark.meaning->fact) hear_fact(*remark.meaning->fact, remark);
  if (remark.action != nullptr) {
    for (const std::size_t fact : remark.action->terms.reveals) hear_fact(fact, remark);
  }
  remarks_.push_back(remark);
}

bool Perception::hear_fact(const Remark& remark) {
  const Chat& chat = remark.heard->chat;
  if (chat.kind != ChatKind::kTalk || self_.rules.fact_by_words.empty()) return false;
  const auto found = self_.rules.fact_by_words.find(plain_words(chat.body));
  if (found == self_.rules.fact_by_words.end()) return false;
  hear_fact(found->second, remark);
  return true;
}

void Perception::hear_fact(std::size_t fact, const Remark& remark) {
  const PlotFact& told = self_.rules.facts[fact];
  const bool spreads = remark.to != nullptr && remark.to->knows.insert(fact).second;
  if (spreads && is_own_name(told.about)) self_.feel({told.betrayed, remark.from, remark.to});
  self_.learn(fact, remark.from);
}

bool Perception::is_typed(const Remark& remark) const {
  const Chat& chat = remark.heard->chat;
  return chat.kind == ChatKind::kTalk && !self_.rules.language.empty() && !remark.from->animal &&
         !(remark.from->of_the_cast && self_.rules.own_lines.contains(chat.body)) &&
         !has_smilies(chat);
}

bool Perception::is_own_name(std::string_view name) const {
  return equals_any_case(name, self_.turn().self().name);
}

void Perception::interpret(Remark& remark) {
  const Rules& rules = self_.rules;
  const auto is_name = [&](std::string_view word) {
    return is_own_name(word) || rules.find_character(word) != nullptr ||
           self_.people.find(word) != nullptr;
  };
  // The chat grammar takes the "No" of "To:Anne, No, thanks" for a second addressee.
  const Chat& chat = remark.heard->chat;
  std::string line;
  for (std::size_t i = 1; chat.to && i < chat.to->size(); ++i) {
    if (!is_name((*chat.to)[i])) line += (*chat.to)[i] + ", ";
  }
  line += chat.body;
  const Language::Reading reading = rules.language.read(line, is_name);
  remark.typed = remark.from->types = true;
  if (!chat.to && !is_own_name(reading.called)) {
    Acquaintance* called = self_.people.find(reading.called);
    if (called != nullptr && called->in_sight && called != remark.from) remark.to = called;
  }
  std::string_view about;
  for (const Language::Match& match : reading.matches) {
    const Meaning* meaning = &rules.meanings[match.meaning];
    if (match.negated) meaning = meaning->negated ? &rules.meanings[*meaning->negated] : nullptr;
    if (meaning == nullptr || equals_any_case(match.about, remark.from->name)) continue;
    if (meaning->fact && chat.body.ends_with('?')) continue;  // To ask is not to tell.
    if (meaning->proposal != nullptr) {
      const bool is_for_another = !match.about.empty() && !is_own_name(match.about);
      if (remark.proposal == nullptr && !is_for_another) remark.proposal = meaning->proposal;
    } else if (meaning->agrees) {
      if (remark.answer == nullptr || meaning < remark.answer) remark.answer = meaning;
    } else if (remark.meaning == nullptr || meaning < remark.meaning) {
      remark.meaning = meaning;
      about = match.about;
    }
  }
  if (is_own_name(about) && remark.to != nullptr) {
    // What is said of us in our hearing is as good as said to us, but the rest of the line is not.
    remark = {.heard = remark.heard, .from = remark.from, .typed = true, .meaning = remark.meaning};
  } else if (!about.empty() && !is_own_name(about)) {
    const Role* member = rules.find_character(about);
    remark.about = self_.people.hear_of(member != nullptr ? member->name : about);
    if (remark.about == nullptr) remark.meaning = nullptr;
  }
  if (remark.meaning != nullptr && remark.about == nullptr) remark.action = remark.meaning->action;
}

/// Hostility never loses its force. Anything else that is felt does, and so does a repeated line.
void Perception::tire_of(Remark& remark) {
  Acquaintance& other = *remark.from;
  bool repeated = false;
  if (remark.typed) {
    std::wstring words = plain_words(remark.heard->chat.body);
    repeated = words == other.last_words && remark.answer == nullptr && remark.proposal == nullptr;
    other.last_words = std::move(words);
  }
  if (remark.action != nullptr) {
    if (remark.action->tone == Tone::kHostile || remark.action->farewell ||
        remark.action->needs_consent) {
      return;
    }
    remark.weariness = self_.grow_weary(other, "action " + remark.action->name);
  } else if (remark.meaning != nullptr && remark.answer == nullptr &&
             !self_.rules.events[remark.meaning->heard].reactions.empty()) {
    remark.weariness = self_.grow_weary(other, "meaning " + remark.meaning->name);
  } else if (repeated) {
    remark.weariness = self_.grow_weary(other, "the same line");
  }
}

void Perception::feel_addressed(const Remark& remark) {
  const Chat& chat = remark.heard->chat;
  if (remark.weariness >= 1) return self_.feel({event::kPestered, remark.from});
  if (remark.action != nullptr) {
    const Facts facts = self_.fits(*remark.action, *remark.from) ? fact::kWelcome : 0;
    self_.feel({.event = remark.action->undergone, .cause = remark.from, .facts = facts});
  } else if (chat.kind == ChatKind::kTalk) {
    feel_talk(*remark.from, chat.smilies);
  }
  if (remark.meaning != nullptr && remark.about == nullptr) {
    self_.feel({remark.meaning->heard, remark.from});
  } else if (remark.meaning != nullptr && remark.meaning->action != nullptr) {
    self_.feel({remark.meaning->action->witnessed, remark.from, remark.about});
  }
  if (chat.kind == ChatKind::kProposal || remark.proposal != nullptr) {
    self_.feel({event::kReceivedProposal, remark.from});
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
  if (remark.meaning != nullptr && remark.meaning->action != nullptr) {
    self_.feel({remark.meaning->action->witnessed, remark.from,
                remark.about != nullptr ? remark.about : remark.to});
  }
  if (chat.kind == ChatKind::kAction) {
    if (remark.action == nullptr) return;
    id = remark.action->witnessed;
  } else if (chat.kind == ChatKind::kProposal || remark.proposal != nullptr) {
    id = remark.to == companion ? event::kProposalByOtherToAgentWith : event::kProposalToOther;
    if (by_companion) id = event::kProposalToOtherByAgentWith;
  } else if (chat.kind != ChatKind::kTalk) {
    id = by_companion ? event::kProposalResponseToOtherByAgentWith : event::kProposalOtherResponse;
  }
  self_.feel({id, remark.from, remark.to, tone_of(chat)});
}

}  // namespace hamlet::cast
