#include "agents/cast/town/self.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "agents/cast/town/cues.h"
#include "hamlet/proto/input_error.h"
#include "proto/interventions.h"

namespace hamlet::cast {
namespace {

bool belongs_to(Recipient recipient, const Acquaintance& other) {
  switch (recipient) {
    case Recipient::kPerson:
      return !other.animal;
    case Recipient::kAttractive:
      return other.attractive;
    case Recipient::kAnimal:
      return other.animal;
    case Recipient::kKin:
      return other.kin;
    case Recipient::kAnyone:
      break;
  }
  return true;
}

}  // namespace

void Self::begin(Turn& turn) {
  turn_ = &turn;
  heart.advance(turn.tick());
}

std::vector<Appointment> Self::take_cues() {
  std::vector<Appointment> appointments;
  const auto someone = [&](const std::string& name) {
    return name.empty() || equals_any_case(name, character.name) ? nullptr : people.meet(name);
  };
  const Overloaded obey{
      [&](const Appointment& appointment) { appointments.push_back(appointment); },
      [&](const SetFeeling& change) {
        if (Acquaintance* other = someone(change.towards)) heart.set_feeling(*other, change.value);
      },
      [&](const SetAffect& change) {
        apply(change, heart.model());
        // Traits are reported as levels, but nothing else would show these.
        for (const auto& [key, value] : change.settings) {
          if (is_listed({"emotion_decay_ms", "decay_function"}, key)) {
            turn_->report().note("affect." + lower(key), value);
          }
        }
      },
      [&](const Appraise& event) {
        feel({event.event, someone(event.cause), someone(event.target)});
      },
      [&](const SayLine& line) {
        turn_->say(line.text);
        explain(mark() - 1, {.text = "a cue gave the words"});
      },
      [&](const JustDid& past) {
        Acquaintance* other = someone(past.with);
        if (other != nullptr)
          other->proposal_due[past.proposal->index] = now() - 1 + past.proposal->again;
      }};
  for (const Event& event : turn_->events()) {
    if (event.kind != event_kind::kCue) continue;
    const ScopedGrounds cue(heart, grounds_in(event));
    try {
      std::visit(obey, understand(event.detail, event.attributes, rules));
    } catch (const InputError& error) {
      turn_->report().note("cue_fault", std::string(split_lines(error.what()).front()));
    }
  }
  return appointments;
}

void Self::explain(std::size_t mark, Reason reason) const {
  if (mark == this->mark()) return;
  for (const auto& [name, value] : heart.grounds) set_attribute(reason.grounds, name, value);
  turn_->explain(mark, reason.text, reason.grounds);
}

bool Self::inclined(double probability, Tone tone) const {
  const double sway = tone == Tone::kNeutral ? 0 : manners.moodiness * heart.mood().pleasure;
  return chance(probability * (1 + (tone == Tone::kKind ? sway : -sway)));
}

bool Self::in_earshot(const Acquaintance& other) const {
  return other.in_sight && within(location(), other.location, manners.earshot);
}

bool Self::in_reach(const Acquaintance& other) const {
  return other.in_sight && within(location(), other.location, rules.reach);
}

double Self::weariness(const Acquaintance& other, const std::string& topic) const {
  const auto found = other.fresh_at.find(topic);
  if (found == other.fresh_at.end() || found->second <= now()) return 0;
  const double times = std::ceil(static_cast<double>(found->second - now()) /
                                 static_cast<double>(manners.wearies_for.least));
  return times / manners.wearies_after;
}

double Self::grow_weary(Acquaintance& other, const std::string& topic) const {
  if (!other.may_be_human()) return 0;
  const double before = weariness(other, topic);
  Tick& fresh_at = other.fresh_at[topic];
  if (before <= 2) fresh_at = std::max(fresh_at, now()) + manners.wearies_for.least;
  return before;
}

void Self::learn(std::size_t fact, Acquaintance* teller) {
  if (teller != nullptr) teller->knows.insert(fact);
  if (!known.insert(fact).second) return;
  const PlotFact& news = rules.facts[fact];
  const bool about_another = !news.about.empty() && news.about != character.name;
  heart.learn(*turn_, {news.learnt, teller, about_another ? people.hear_of(news.about) : nullptr});
}

const Item* Self::carried(std::string_view kind) const {
  for (const Item& item : turn_->carried()) {
    if (equals_any_case(item.kind, kind)) return &item;
  }
  return nullptr;
}

bool Self::meets(const Terms& terms, const Acquaintance& other) const {
  const auto is_known = [this](std::size_t fact) { return known.contains(fact); };
  return std::ranges::all_of(terms.knows, is_known) &&
         std::ranges::none_of(terms.unless_knows, is_known) && !spent.contains(&terms) &&
         (terms.whom.empty() || is_listed(terms.whom, other.name)) &&
         (terms.has.empty() || carried(terms.has) != nullptr) &&
         (terms.gives.empty() || (carried(terms.gives) != nullptr && in_reach(other)));
}

void Self::announce(const Terms& terms, const Acquaintance& other) const {
  if (!terms.says.empty()) turn_->say_to(other.name, turn_->random().pick(terms.says));
}

void Self::fulfil(const Terms& terms, Acquaintance& other, bool doer) {
  if (terms.once) spent.insert(&terms);
  for (const std::size_t fact : terms.reveals) {
    learn(fact, doer ? nullptr : &other);
    other.knows.insert(fact);
  }
  const Item* item = doer && !terms.gives.empty() ? carried(terms.gives) : nullptr;
  if (item != nullptr) turn_->give(item->id, other.name);
}

const Place* Self::home_of(std::string_view name) const {
  const Role* resident = rules.find_character(name);
  return resident != nullptr && resident->home ? &*resident->home : nullptr;
}

bool Self::together_at(const Places& places, const Acquaintance& other) const {
  const auto holds_both = [&](const Place& place) {
    return place.contains(location()) && place.contains(other.location);
  };
  if (std::ranges::any_of(places.named, holds_both)) return true;
  if (!places.home) return false;
  const Place* theirs = home_of(other.name);
  return (character.home && holds_both(*character.home)) ||
         (theirs != nullptr && holds_both(*theirs));
}

bool Self::may_enter(Vec3 spot) const {
  if (character.home && character.home->contains(spot)) return true;
  return std::ranges::none_of(rules.home_index.candidates(spot), [&](std::size_t home) {
    return rules.homes[home].contains(spot) && !rules.homes[home].contains(location());
  });
}

bool Self::on_doorstep_of(Vec3 spot) const {
  if (may_enter(spot)) return false;
  constexpr std::array<Vec3, 4> kSteps{
      {{kCellSize, 0}, {-kCellSize, 0}, {0, kCellSize}, {0, -kCellSize}}};
  return std::ranges::any_of(kSteps, [&](Vec3 step) { return !may_enter(location() + step); });
}

bool Self::fits(const ActionRule& action, const Acquaintance& other) const {
  return other.feeling > action.above && other.feeling < action.below &&
         belongs_to(action.to, other) && (action.tone != Tone::kKind || !sulks_at(other)) &&
         (action.at.empty() || together_at(action.at, other));
}

bool Self::can(const ActionRule& action, const Acquaintance& other) const {
  return (action.touch ? in_reach(other) : other.in_sight) && !shuns(other) &&
         fits(action, other) && std::ranges::count(character.actions, &action) > 0 &&
         meets(action.terms, other);
}

void Self::perform(const ActionRule& action, Acquaintance& other) {
  announce(action.terms, other);
  turn_->perform(other.name, action.name);
  note_performed(action, other);
}

void Self::perform_by_rule(const ActionRule& action, Acquaintance& other,
                           std::string_view occasion) {
  // Before the deed, which moves the feeling.
  Reason reason = rule_reason(rules, action, other);
  if (!occasion.empty()) reason.text.insert(0, std::string(occasion) + "; ");
  const std::size_t first = mark();
  perform(action, other);
  explain(first, std::move(reason));
}

void Self::note_performed(const ActionRule& action, Acquaintance& other) {
  const ScopedGrounds own_deed(heart, {{ground::kDid, action.name}});
  other.action_due[action.index] = now() + action.every;
  other.unanswered_since = kNever;
  if (action.tone == Tone::kHostile) other.sulks_until = after(manners.sulk);
  feel({action.done, &other});
  fulfil(action.terms, other, true);
}

std::vector<std::string> Self::impulses(const Acquaintance& other, bool hostile_only) const {
  std::vector<std::string> names;
  for (const ActionRule* action : character.actions) {
    if (action->needs_consent || action->farewell || now() < other.action_due[action->index] ||
        (hostile_only && action->tone != Tone::kHostile)) {
      continue;
    }
    if (can(*action, other)) names.push_back(action->name);
  }
  return names;
}

const ActionRule* Self::draw_action(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    const ActionRule* action = find_named(rules.actions, name);
    if (action != nullptr && inclined(action->chance, action->tone)) return action;
  }
  return nullptr;
}

void Self::feel_answer(Acquaintance& other, Answer answer) {
  if (answer == Answer::kIgnored) return feel({event::kProposalIgnore, &other});
  feel({event::kProposalResponse, &other, nullptr,
        answer == Answer::kAccepted ? fact::kAccepted : fact::kRejected});
}

}  // namespace hamlet::cast
