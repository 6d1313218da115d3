#include "agents/cast/town/conversation.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "hamlet/proto/input_error.h"
#include "proto/limits.h"

namespace hamlet::cast {
namespace {

constexpr int kLinesBeforeFeelingIgnored = 3;
constexpr int kMostTimesAsked = 4;
constexpr double kFriendship = 1;
constexpr const char* kRefusals = "refused proposals";

/// The row that a decision has named, or null if it named none.
template <class Rule>
const Rule* chosen_row(std::string_view decision, const std::string& name,
                       const std::vector<std::string>& options, const std::vector<Rule>& table) {
  if (name.empty()) return nullptr;
  if (!is_listed(options, name)) {
    throw InputError(std::string(decision) + " chose " + quote(name) +
                     ", which is not among its options: " + join(options, ", "));
  }
  return find_named(table, name);
}

}  // namespace

void Conversation::respond(const std::vector<Remark>& remarks) {
  if (const std::optional<Offer> offer = std::exchange(pondered_, std::nullopt)) {
    if (Acquaintance* other = self_.people.find(offer->from)) {
      const ScopedGrounds proposal(self_.heart, offer->grounds);
      answer(offer->subject, *other, offer->in_words);
    }
  }
  // An answer comes before the action that follows from it.
  for (const SettledProposal& settled : self_.turn().proposals().settled()) {
    Acquaintance* other = self_.people.find(settled.to);
    // One that was answered in words runs out later, when another may be open.
    if (other != nullptr && other->asked != nullptr && other->asked->name == settled.subject) {
      const ScopedGrounds outcome(self_.heart, grounds_in(settled, self_.turn()));
      settle(*other, settled.answer);
    }
  }
  for (const Remark& remark : remarks) {
    const ScopedGrounds line(self_.heart, grounds_in(*remark.heard));
    if (remark.to == nullptr) {
      const std::size_t mark = self_.mark();
      respond_to(remark);
      self_.explain(mark, {.text = "it answers what was said"});
    } else {
      overhear(remark);
    }
  }
  for (Acquaintance* other : self_.people.in_mind()) {
    if (self_.now() >= other->goodbye_at) say_goodbye(*other);
  }
}

void Conversation::respond_to(const Remark& remark) {
  Acquaintance& other = *remark.from;
  other.unanswered_lines = 0;
  other.unanswered_since = std::min(other.unanswered_since, self_.now());
  other.gives_up_at = self_.after(self_.manners.patience) + self_.time_to_type(other);
  if (remark.action != nullptr && remark.action->farewell) {
    if (other.in_company) {
      company_.left_by(other, kBeat, other.name + " left");
    } else {
      other.apart_until = self_.after(self_.manners.apart);
    }
    return;
  }
  company_.admit(other, false);
  other.has_spoken = true;
  if (remark.weariness >= 1) {
    show_weariness(other, remark.weariness);
  } else if (remark.typed) {
    respond_to_words(remark);
  } else if (remark.heard->chat.kind == ChatKind::kProposal) {
    answer(remark.heard->chat.subject, other, false);
  } else if (remark.action != nullptr && remark.action->mutual && other.asked != nullptr &&
             other.asked->action == remark.action) {
    settle(other, Answer::kAccepted);  // The answer was lost, but the deed speaks for it.
  }
}

void Conversation::respond_to_words(const Remark& remark) {
  Acquaintance& other = *remark.from;
  if (company_.silent()) {
    // Or a person would take the silence for a fault.
    const std::vector<std::string>& hush = self_.character.phrases.hush;
    if (other.in_company && !hush.empty() &&
        std::exchange(other.replied_at, self_.now()) != self_.now()) {
      self_.turn().say_to(other.name, self_.turn().random().pick(hush));
    }
    return;
  }
  const Meaning* meaning = remark.meaning;
  const bool takes_it_up = remark.proposal != nullptr && remark.proposal == other.asked;
  if (other.asked != nullptr && (remark.answer != nullptr || takes_it_up)) {
    const bool agrees = remark.answer == nullptr || remark.answer->agrees == true;
    settle(other, agrees ? Answer::kAccepted : Answer::kRejected);
    if (remark.proposal == nullptr || takes_it_up) return;
  }
  if (remark.proposal != nullptr) return answer(remark.proposal->name, other, true);
  if (meaning == nullptr) meaning = remark.answer;
  if (meaning == nullptr) {
    reply(other, self_.character.phrases.puzzled);
  } else if (remark.about != nullptr) {
    reply(other, meaning->replies_about_others);
  } else {
    const bool cold = other.feeling < 0 && !meaning->cold_replies.empty();
    reply(other, cold ? meaning->cold_replies : meaning->replies);
  }
}

void Conversation::reply(Acquaintance& other, const std::vector<std::string>& lines) {
  if (lines.empty() || !other.in_company || company_.silent() || other.replied_at == self_.now()) {
    return;
  }
  other.replied_at = self_.now();
  const auto clear = [](const std::vector<std::string>** replies) { *replies = nullptr; };
  const std::unique_ptr<const std::vector<std::string>*, decltype(clear)> at_exit(&replies_, clear);
  replies_ = &lines;
  say_something(other);
}

void Conversation::show_weariness(Acquaintance& other, double weariness) {
  reply(other, self_.character.phrases.weary);
  if (weariness >= 2) company_.plan_goodbye(other, kBeat, {"had enough of " + other.name});
}

/// Whoever has words with our companion interrupts us too, and whom our companion sends away, we
/// let go too: a meeting of three that ended pair by pair would start again (Bída, 2009, 7.4.1).
void Conversation::overhear(const Remark& remark) {
  if (remark.action != nullptr && remark.action->farewell) {
    if (remark.from != company_.companion()) return;
    company_.plan_goodbye(
        *remark.to, 2 * kBeat,
        {.cause = remark.from->name + " has parted from " + remark.to->name, .is_routine = true});
    return;
  }
  if (remark.from == company_.companion() && remark.to->rival && self_.shuns(*remark.to) &&
      (remark.heard->chat.kind == ChatKind::kProposal || remark.proposal != nullptr)) {
    company_.left_by(*remark.from, 0, remark.from->name + " chose " + remark.to->name);
  }
  if (remark.to == company_.companion()) company_.admit(*remark.from, false);
  if (remark.from == company_.companion()) company_.admit(*remark.to, false);
}

const Place* Conversation::destination_of(const ProposalRule& proposal, const Acquaintance& other,
                                          bool proposing) const {
  if (proposal.go_to.home) return self_.home_of(proposing ? other.name : self_.character.name);
  return proposal.go_to.empty() ? nullptr : proposal.go_to.named.data();
}

bool Conversation::possible(const ProposalRule& proposal, const Acquaintance& other,
                            bool proposing) const {
  if (&other != company_.companion() || !company_.suits(other)) return false;
  // The glow in which we asked fades while a person types, and we stand by the question.
  const bool has_asked = proposing && other.asked == &proposal && other.may_be_human();
  if (!has_asked && other.feeling <= (proposing ? proposal.above : proposal.accept_above))
    return false;
  if (proposing && !self_.meets(proposal.terms, other)) return false;
  if (!proposal.at.empty() && !self_.together_at(proposal.at, other)) return false;
  if (!proposal.go_to.empty() && destination_of(proposal, other, proposing) == nullptr)
    return false;
  const ActionRule* action = proposal.action;
  if (action == nullptr) return true;
  return proposing || action->mutual ? self_.can(*action, other) : self_.fits(*action, other);
}

void Conversation::answer(const std::string& subject, Acquaintance& other, bool in_words) {
  // An answer repeats the subject, so one that is no name might not fit in a message.
  if (self_.shuns(other) || company_.silent() || check_name(subject)) return;
  const ProposalRule* proposal = find_named(self_.rules.proposals, subject);
  // A leader who asks again has not heard our answer, and we stand by it.
  const bool agreed = company_.outing() && company_.outing()->proposal == proposal;
  const double weariness = self_.weariness(other, kRefusals);
  const bool is_possible = proposal != nullptr && possible(*proposal, other, false) &&
                           (agreed || (weariness < 1 && !self_.spent.contains(&proposal->terms)));
  if (is_possible && !agreed && decider_.ponders(other.name, proposal->name)) {
    pondered_ = {other.name, subject, in_words, self_.heart.grounds};
    return;
  }
  const bool accepted = is_possible && (agreed || decider_.accepts(other.name, proposal->name));
  self_.turn().say_to(other.name,
                      chat_body(accepted ? ChatKind::kAccepted : ChatKind::kRejected, subject));
  self_.explain(self_.mark() - 1, agreed && accepted
                                      ? Reason{.text = "it was agreed already"}
                                      : answer_reason(proposal, other, is_possible, accepted));
  if (accepted) {
    if (in_words) reply(other, self_.character.phrases.agree);
    carry_out(*proposal, other, false);
    // The deed is the proposer's to do, but one who asks in words knows nothing of that.
    const ActionRule* deed = proposal->action;
    if (in_words && deed != nullptr && !deed->mutual && self_.can(*deed, other))
      self_.perform_by_rule(*deed, other, "it was asked for");
  } else if (self_.grow_weary(other, kRefusals) >= 1) {
    self_.feel({event::kPestered, &other});
    show_weariness(other, weariness);
  } else if (in_words) {
    reply(other, self_.character.phrases.refuse);
  }
}

Reason Conversation::answer_reason(const ProposalRule* proposal, const Acquaintance& other,
                                   bool is_possible, bool accepted) const {
  if (proposal == nullptr) return {.text = "there is no rule for that proposal"};
  if (accepted || other.feeling <= proposal->accept_above) {
    return rule_reason(self_.rules, *proposal, other, false);
  }
  if (is_possible) return {.text = "the rule allows it, but the choice went against it"};
  if (&other != company_.companion()) return {.text = "the two are not keeping company"};
  if (self_.sulks_at(other)) {
    return {.text = "there has just been a quarrel with " + other.name,
            .grounds = grounds_in(other, true)};
  }
  return {.text = "the feeling is enough, but another term of the rule is not met"};
}

void Conversation::settle(Acquaintance& other, Answer outcome) {
  const ProposalRule* proposal = other.asked;
  if (proposal == nullptr) return;
  other.proposal_due[proposal->index] = self_.now() + proposal->retry;
  proposal_due_ = self_.after(self_.manners.propose_every);
  // Much can happen between question and answer, but a walk is off only if the two have parted.
  const bool stands = proposal->action == nullptr
                          ? &other == company_.companion() && company_.suits(other)
                          : possible(*proposal, other, true);
  other.asked = nullptr;
  if (outcome == Answer::kIgnored) {
    self_.feel_answer(other, outcome);
    // They may have agreed, and be waiting for us to lead the way.
    if (!proposal->go_to.empty() && other.times_asked < kMostTimesAsked && stands) {
      const std::size_t mark = self_.mark();
      ask(*proposal, other);
      self_.explain(mark, {.text = "the last proposal got no answer"});
    }
    return;
  }
  if (outcome == Answer::kAccepted && stands) carry_out(*proposal, other, true);
  self_.feel_answer(other, outcome);
}

void Conversation::carry_out(const ProposalRule& proposal, Acquaintance& other, bool proposed) {
  other.proposal_due[proposal.index] = self_.now() + proposal.again;
  take_a_breath();
  const std::size_t mark = self_.mark();
  if (proposal.action != nullptr && (proposed || proposal.action->mutual)) {
    self_.perform(*proposal.action, other);
  }
  self_.fulfil(proposal.terms, other, proposed);
  const std::string agreement = "the two agreed on " + proposal.name;
  self_.explain(mark, {.text = agreement});
  if (const Place* place = destination_of(proposal, other, proposed)) {
    company_.set_out(proposal, *place, proposed);
  }
  if (proposal.dismisses_others)
    company_.dismiss_all_but(&other, proposal.name + " with " + other.name + " leaves others out");
  if (proposal.ends_visit) {
    if (proposed) {
      company_.plan_goodbye(other, proposal_due_ - self_.now(),
                            {.cause = agreement + ", which ends a visit", .is_routine = true});
    }
    proposal_due_ = self_.after(self_.manners.patience);
  }
}

void Conversation::say_goodbye(Acquaintance& other) {
  // One has more to say to a lover.
  while (other.parting_shots++ < (other.attractive ? 3 : 1)) {
    if (!act_on_impulse(other, true)) continue;
    other.goodbye_at = self_.now() + kBeat;
    return;
  }
  auto [why, is_routine, grounds] = std::move(other.goodbye);
  const ScopedGrounds parting(self_.heart, std::move(grounds));
  bool stormed_off = false;
  for (const ActionRule* action : self_.character.actions) {
    if (!action->farewell || !self_.can(*action, other)) continue;
    self_.perform_by_rule(*action, other, why);
    stormed_off = action->tone == Tone::kHostile;
    break;
  }
  if (is_routine) why = (stormed_off ? "walked out on " : "parted from ") + other.name;
  company_.drop(other, std::move(why));
  if (!other.animal) reply_due_ = self_.now() + 4 * kBeat;
}

void Conversation::take_a_breath() {
  action_due_ = self_.after(self_.manners.act_every);
  proposal_due_ = self_.after(self_.manners.propose_every);
}

const std::vector<std::string>& Conversation::phrases_for(const Acquaintance& other) const {
  const Phrases& phrases = self_.character.phrases;
  if (replies_ != nullptr) return *replies_;
  if (other.feeling < 0) return phrases.cold;
  if (other.animal) return phrases.to_animal;
  if (!other.greeted) return phrases.greeting;
  return other.feeling > kFriendship ? phrases.warm : phrases.plain;
}

const std::string& Conversation::usual_words(const Acquaintance& other) {
  const std::vector<std::string>& phrases = phrases_for(other);
  std::size_t choice = self_.turn().random().below(phrases.size());
  for (std::size_t tried = 0;
       tried < phrases.size() && std::ranges::count(recent_phrases_, &phrases[choice]) > 0;
       ++tried) {
    choice = (choice + 1) % phrases.size();
  }
  std::shift_right(recent_phrases_.begin(), recent_phrases_.end(), 1);
  recent_phrases_[0] = &phrases[choice];
  return phrases[choice];
}

void Conversation::talk(Acquaintance& other) {
  if (!other.in_sight || (other.greeted && self_.now() < talk_due_)) return;
  if (other.asked != nullptr && other.may_be_human()) return;  // They may be typing the answer.
  say_something(other);
}

void Conversation::say_something(Acquaintance& other) {
  if (other.unanswered_lines++ == kLinesBeforeFeelingIgnored) {
    const ScopedGrounds silence(self_.heart, {{ground::kUnanswered, other.name}});
    self_.feel({event::kConversationIgnoreBy, &other});
  }
  const std::string words = decider_.choose_words(other.name);
  const std::size_t mark = self_.mark();
  if (!words.empty()) decider_.say_to(other.name, words);
  if (replies_ == nullptr) {
    self_.explain(mark, {.text = "it is small talk, whose tone follows the feeling",
                         .grounds = grounds_in(other)});
  }
  other.greeted = true;
  other.unanswered_since = kNever;
  // The aroused talk faster, and those who get no reply leave longer gaps.
  const double pace = 1 - self_.manners.moodiness * self_.heart.mood().arousal / 2;
  const auto gap = static_cast<double>(self_.manners.talk_every.draw(self_.turn().random()));
  talk_due_ = self_.now() + static_cast<Tick>(gap * pace) +
              (other.unanswered_lines - 1) * kBeat / 2 + self_.time_to_type(other) / 2;
  action_due_ = std::max(action_due_, std::min(self_.now() + kBeat, action_due_ + kBeat));
}

bool Conversation::act_on_impulse(Acquaintance& other, bool hostile_only) {
  const std::vector<std::string> options = self_.impulses(other, hostile_only);
  if (options.empty()) return false;
  const ActionRule* action = chosen_row(
      "choose_action", decider_.choose_action(other.name, options), options, self_.rules.actions);
  if (action != nullptr)
    self_.perform_by_rule(*action, other, hostile_only ? "it is a parting shot" : "");
  return action != nullptr;
}

bool Conversation::give_gift(const Acquaintance& other) {
  if (&other != company_.companion() || !company_.suits(other) || !self_.in_reach(other) ||
      other.feeling <= self_.manners.gift_above) {
    return false;
  }
  for (const Item& item : self_.turn().carried()) {
    if (std::ranges::count(self_.character.collects, item.kind) == 0 ||
        self_.keepsakes.contains(item.id) || needs(item)) {
      continue;
    }
    self_.turn().give(item.id, other.name);
    self_.explain(self_.mark() - 1,
                  threshold_reason("a gift", self_.manners.gift_above, kAnyFeeling, other));
    return true;
  }
  return false;
}

bool Conversation::needs(const Item& item) const {
  const auto needs_it = [&](const auto* row) {
    return equals_any_case(row->terms.has, item.kind) ||
           equals_any_case(row->terms.gives, item.kind);
  };
  return std::ranges::any_of(self_.character.actions, needs_it) ||
         std::ranges::any_of(self_.character.proposals, needs_it);
}

bool Conversation::tell_a_fact(Acquaintance& other) {
  if (other.animal || !self_.in_earshot(other) || self_.sulks_at(other)) return false;
  for (const std::size_t index : self_.known) {
    const PlotFact& fact = self_.rules.facts[index];
    const std::vector<std::string>& words = fact.words_of(self_.character.name);
    if (words.empty() || other.knows.contains(index) || other.name == fact.about ||
        other.feeling <= fact.above) {
      continue;
    }
    const Acquaintance* subject = self_.people.find(fact.about);
    const double loyalty = subject != nullptr ? subject->feeling : 0;
    const bool is_ours = fact.about == self_.character.name;
    if ((!is_ours && loyalty >= fact.about_below) || !self_.chance(fact.chance)) continue;
    self_.turn().say_to(other.name, self_.turn().random().pick(words));
    Reason reason = threshold_reason("telling " + fact.name, fact.above, kAnyFeeling, other);
    reason.grounds.push_back({ground::kAppraisal, self_.rules.events[fact.learnt].name});
    self_.explain(self_.mark() - 1, std::move(reason));
    other.knows.insert(index);
    return true;
  }
  return false;
}

void Conversation::act(Acquaintance& other) {
  if (self_.now() < action_due_ || other.asked != nullptr || other.goodbye_at != kNever) return;
  action_due_ = self_.after(self_.manners.act_every);
  if (!give_gift(other) && !tell_a_fact(other)) act_on_impulse(other, false);
}

void Conversation::propose(Acquaintance& other) {
  if (self_.now() < proposal_due_ || other.asked != nullptr || !self_.in_earshot(other)) return;
  proposal_due_ = self_.after(self_.manners.propose_every);
  const bool interrupted = !company_.interrupters().empty();
  std::vector<std::string> options;
  for (const ProposalRule* proposal : self_.character.proposals) {
    if (proposal->dismisses_others != interrupted ||
        self_.now() < other.proposal_due[proposal->index] || !possible(*proposal, other, true) ||
        self_.together_at(proposal->not_at, other) || self_.together_at(proposal->go_to, other)) {
      continue;
    }
    options.push_back(proposal->name);
  }
  if (options.empty()) return;
  const ProposalRule* proposal =
      chosen_row("choose_proposal", decider_.choose_proposal(other.name, options), options,
                 self_.rules.proposals);
  if (proposal == nullptr) return;
  other.times_asked = 0;
  const std::size_t mark = self_.mark();
  self_.announce(proposal->terms, other);
  ask(*proposal, other);
  self_.explain(mark, rule_reason(self_.rules, *proposal, other, true));
}

void Conversation::ask(const ProposalRule& proposal, Acquaintance& other) {
  const Tick patience =
      self_.manners.answer_within.draw(self_.turn().random()) + self_.time_to_type(other);
  if (self_.turn().propose(other.name, proposal.name, patience)) other.asked = &proposal;
  ++other.times_asked;
}

}  // namespace hamlet::cast
