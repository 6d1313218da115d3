#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "agents/cast/town/conversation.h"
#include "agents/cast/town/diary.h"
#include "agents/cast/town/legs.h"
#include "agents/cast/town/part.h"
#include "agents/cast/town/reasons.h"
#include "agents/cast/town/reports.h"
#include "proto/limits.h"

namespace hamlet::cast {
namespace {

enum class State { kAlone, kApproach, kWait, kWith, kLead, kFollow, kInterrupted };
constexpr std::array<std::string_view, 7> kStateNames{
    "agent_alone",          "approach_boys",     "wait",       "with_somebody",
    "going_somewhere_with", "follow_agent_with", "interrupted"};

std::string_view state_name(State state) { return kStateNames[static_cast<std::size_t>(state)]; }

constexpr Tick kShortestFocus = 3 * kTicksPerSecond;
/// A leader does not turn round for someone who is only just round a corner.
constexpr Tick kCornerTime = 2 * kTicksPerSecond;
/// A meeting with someone who types is longer by the time for so many lines.
constexpr Tick kLinesToType = 2;

}  // namespace

/// What a Townsperson does unless it is overridden.
/// Each state's tick changes the facts: the company, the outing, the diary. The facts then name
/// the next state, so that an interruption resumes whatever is still true after it.
class Person {
 public:
  explicit Person(Townsperson& owner) : owner_(owner) {
    using T = Townsperson;
    add(State::kAlone, &T::agent_alone, &Person::be_alone, &Person::start_afresh);
    add(State::kApproach, &T::approach_boys, &Person::look_for_company, &Person::start_afresh);
    add(State::kWait, &T::wait, &Person::wait, &Person::start_afresh);
    add(State::kWith, &T::with_somebody, &Person::be_together, &Person::settle_in);
    add(State::kLead, &T::going_somewhere_with, &Person::lead, &Person::set_off);
    add(State::kFollow, &T::follow_agent_with, &Person::follow, &Person::set_off);
    add(State::kInterrupted, &T::interrupted, &Person::handle_interruption, &Person::break_off);
  }

  void take_in(Turn& turn) {
    if (!std::exchange(acted_as_usual_, false)) legs_are_lent_ = true;
    for (const Appointment& date : self_.take_cues()) diary_.add(date, turn.tick(), turn.random());
    if (muse_due_ == kLongAgo) muse_due_ = self_.after(self_.manners.muse_every);
    conversation_.respond(perception_.take_in(company_.companion()));
    company_.review();
    mind_appointments();
  }

  void finish_turn(Turn& turn) {
    legs_.stop_at_doors();
    muse();
    report(turn);
  }

  void act_as_usual(State state) {
    const Step step = ticking_ == state ? std::exchange(usual_step_, nullptr) : nullptr;
    if (step == nullptr) {
      throw std::logic_error(std::string(state_name(state)) +
                             "() may be called only from its own override, and once a tick");
    }
    acted_as_usual_ = true;
    if (std::exchange(legs_are_lent_, false)) legs_.take_over();
    (this->*step)();
  }

  const Company& company() const { return company_; }
  Conversation& conversation() { return conversation_; }

 private:
  using Step = void (Person::*)();

  void add(State state, void (Townsperson::*tick)(Turn&), Step usual, Step enter) {
    owner_.add_state(std::string(state_name(state)), [=, this](Turn& turn) {
      if (leave_unless_fitting(state)) return;
      if (owner_.entering()) (this->*enter)();
      ticking_ = state;
      usual_step_ = usual;
      const auto expire = [](Step* step) { *step = nullptr; };
      const std::unique_ptr<Step, decltype(expire)> at_exit(&usual_step_, expire);
      (owner_.*tick)(turn);
      if (!owner_.leaving()) leave_unless_fitting(state);
    });
  }

  bool in(State state) const { return owner_.state() == state_name(state); }

  State fitting_state() {
    if (!company_.interrupters().empty()) return State::kInterrupted;
    if (const auto& outing = company_.outing())
      return outing->leading ? State::kLead : State::kFollow;
    if (company_.companion() != nullptr) return State::kWith;
    if (const Diary::Entry* date = diary_.due(self_.now())) {
      return date->waiting() ? State::kWait : State::kAlone;
    }
    return searches_until_ != kLongAgo ? State::kApproach : State::kAlone;
  }

  bool leave_unless_fitting(State state) {
    const State fitting = fitting_state();
    if (fitting == state) return false;
    owner_.go(state_name(fitting), company_.reason);
    if (fitting == State::kLead || fitting == State::kFollow) {
      const Outing& outing = *company_.outing();
      self_.turn().report().reason({std::string(Reason::kState), std::string(state_name(fitting)),
                                    "the two agreed on " + outing.proposal->name, outing.grounds});
    }
    return true;
  }

  // On one's own.

  void start_afresh() {
    haunt_ = nullptr;
    moves_on_at_ = kNever;
    chase_ends_at_ = kNever;
    legs_.halt();
  }

  void be_alone() {
    if (conversation_.awaits_reply()) return;
    Diary::Entry* date = diary_.due(self_.now());
    if (approach_someone(date == nullptr && !self_.character.goes_home) || fetch_item()) return;
    if (date != nullptr) {
      restless_at_ = kNever;
      if (!legs_.go_to(*date->appointment.place)) return;
      date->gives_up = self_.after(date->appointment.waits);
      company_.reason =
          date->appointment.with.empty() ? "as agreed" : "expecting " + date->appointment.with;
    } else if (!self_.character.goes_home) {
      explore();
    } else if (legs_.go_to(*self_.character.home)) {
      // A caller at the door does not put off the time to go out.
      if (restless_at_ == kNever) restless_at_ = self_.after(self_.manners.at_home);
      if (self_.now() < restless_at_ || diary_.due(self_.now() + self_.manners.search.least))
        return;
      restless_at_ = kNever;
      searches_until_ = self_.after(self_.manners.search);
      company_.reason = "tired of sitting at home";
    }
  }

  void look_for_company() {
    if (approach_someone(true) || fetch_item()) return;
    if (self_.now() < searches_until_) {
      explore();
    } else {
      searches_until_ = kLongAgo;
      company_.reason = "found nobody";
    }
  }

  void wait() {
    if (approach_someone(false)) return;
    const Diary::Entry& date = *diary_.due(self_.now());
    if (self_.now() >= date.gives_up && date.appointment.with.empty()) {
      company_.reason = "has stayed long enough";
      diary_.strike_out(date);
    } else if (self_.now() >= date.gives_up) {
      const ScopedGrounds absence(self_.heart, {{ground::kAbsent, date.appointment.with}});
      self_.feel({event::kWaitAgentNotReturned, self_.people.meet(date.appointment.with)});
      company_.reason = date.appointment.with + " did not come";
      diary_.strike_out(date);
    } else if (date.appointment.place->contains(self_.location())) {
      legs_.look_round();
    } else {
      legs_.go_to(*date.appointment.place);
    }
  }

  /// The first call starts the clock.
  bool time_is_up(Span span, Tick extra = 0) {
    if (moves_on_at_ == kNever) moves_on_at_ = self_.after(span);
    return self_.now() >= moves_on_at_ + extra;
  }

  void explore() {
    const std::vector<Place>& haunts = self_.character.haunts;
    if (haunt_ == nullptr && !haunts.empty()) {
      const Place& choice = self_.turn().random().pick(haunts);
      if (!choice.contains(self_.location()) && self_.may_enter(centre_of(choice.spot))) {
        haunt_ = &choice;
      }
      moves_on_at_ = kNever;
    }
    if (haunt_ == nullptr || (moves_on_at_ == kNever && !legs_.go_to(*haunt_))) return;
    legs_.look_round();
    if (time_is_up(self_.manners.linger)) haunt_ = nullptr;
  }

  /// Someone who has just provoked us, whom we expect, or whom we like: anywhere in sight if we are
  /// `sociable`, and otherwise only close by.
  Acquaintance* quarry(bool sociable) {
    const Diary::Entry* date = diary_.due(self_.now());
    Acquaintance* best = nullptr;
    for (Acquaintance* other : self_.people.in_mind()) {
      if (!other->in_sight || self_.shuns(*other)) continue;
      const bool provoked = self_.now() - other->provoked_at < self_.manners.sulk.least;
      if (!provoked && !self_.in_earshot(*other) && !self_.may_enter(other->location)) continue;
      const bool wanted = ((sociable || self_.in_earshot(*other)) && company_.suits(*other)) ||
                          (sociable && company_.is_foe(*other)) ||
                          (date != nullptr && date->appointment.with == other->name) || provoked;
      if (wanted && (best == nullptr || other->feeling > best->feeling)) best = other;
    }
    return best;
  }

  bool approach_someone(bool sociable) {
    Acquaintance* other = quarry(sociable);
    if (other == nullptr) {
      if (legs_.on_a_detour()) return true;
      chase_ends_at_ = kNever;
      return false;
    }
    if (chase_ends_at_ == kNever) chase_ends_at_ = self_.after(self_.manners.longest_chase);
    if (self_.in_earshot(*other)) {
      company_.admit(*other, true);
    } else if (self_.now() < chase_ends_at_) {
      legs_.go_to(other->location);
    } else {
      other->apart_until = self_.after(self_.manners.apart);
      start_afresh();
    }
    return true;
  }

  bool fetch_item() {
    if (!self_.turn().carried().empty()) return false;
    for (const Item& item : self_.turn().items()) {
      if (std::ranges::count(self_.character.collects, item.kind) == 0 ||
          item.id == beyond_reach_ ||
          !within(item.location, self_.location(), 2 * self_.manners.earshot) ||
          !self_.may_enter(item.location)) {
        continue;
      }
      if (!legs_.go_to(item.location)) return true;
      self_.turn().pick_up(item.id);
      beyond_reach_ = item.id;  // If it is still there afterwards.
      return true;
    }
    return false;
  }

  void mind_appointments() {
    const Diary::Entry* date = diary_.due(self_.now());
    if (date == nullptr) return;
    const std::string& name = date->appointment.with;
    if (in(State::kApproach)) company_.reason = date->appointment.purpose();
    if (Acquaintance* other = self_.people.find(name); other != nullptr && other->in_company) {
      company_.reason = "met " + name;
      const ScopedGrounds sight(self_.heart, {{ground::kSeen, name}});
      if (date->waiting()) self_.feel({event::kWaitAgentReturned, other});
      diary_.strike_out(*date);
    } else if (self_.now() >= date->breaks_off && in(State::kWith)) {
      Acquaintance* companion = company_.companion();
      if (companion != nullptr && companion->goodbye_at == kNever && companion->asked == nullptr &&
          !company_.silent()) {
        company_.plan_goodbye(*companion, 1, {date->appointment.purpose()});
      }
    }
  }

  // With a companion.

  void settle_in() {
    restless_at_ = kNever;
    searches_until_ = kLongAgo;
    moves_on_at_ = kNever;
    conversation_.take_a_breath();
  }

  void be_together() {
    Acquaintance& companion = *company_.companion();
    legs_.attend(companion);
    if (company_.silent()) return;
    if (const ProposalRule* pastime = std::exchange(pastime_, nullptr)) {
      self_.feel({pastime->outing_over, &companion});
      conversation_.take_a_breath();
    }
    if (time_is_up(self_.manners.longest_stay, kLinesToType * self_.time_to_type(companion)) &&
        companion.asked == nullptr) {
      company_.plan_goodbye(companion, 1,
                            {.cause = "the meeting has lasted long enough", .is_routine = true});
    }
    conversation_.talk(companion);
    conversation_.act(companion);
    conversation_.propose(companion);
  }

  void set_off() {
    moves_on_at_ = kNever;
    legs_.halt();
  }

  void arrive() {
    const Outing outing = *company_.outing();
    pastime_ = outing.proposal;
    company_.keep_silent(outing.proposal->stay);
    company_.end_outing("reached " + describe(*outing.place, self_.rules));
  }

  void lead() {
    if (conversation_.awaits_reply()) return;
    Acquaintance& companion = *company_.companion();
    const Place& place = *company_.outing()->place;
    conversation_.talk(companion);
    const bool left_behind = companion.in_sight ? !self_.in_earshot(companion)
                                                : self_.now() - companion.seen_at > kCornerTime;
    if (left_behind) {
      legs_.attend(companion);
      if (time_is_up(self_.manners.patience))
        company_.end_outing(companion.name + " is not coming");
    } else if (!legs_.go_to(place)) {
      conversation_.act(companion);
    } else if (place.contains(self_.location())) {
      arrive();
    } else {
      company_.end_outing("no way to " + describe(place, self_.rules));
    }
  }

  void follow() {
    Acquaintance& companion = *company_.companion();
    const Place& place = *company_.outing()->place;
    const bool there = place.contains(companion.location);
    if (companion.walking) moves_on_at_ = kNever;
    const bool under_way = owner_.seconds_in_state() > seconds_of(kBeat);
    if (there && under_way && !companion.walking && self_.in_reach(companion)) {
      arrive();
    } else if (!there && !self_.may_enter(companion.location)) {
      company_.end_outing("not invited in there");
    } else if (time_is_up(self_.manners.patience, self_.time_to_type(companion))) {
      company_.end_outing(companion.name + " has not set off");
    } else {
      legs_.follow(companion);
      conversation_.talk(companion);
      if (companion.walking) conversation_.act(companion);
    }
  }

  // With interrupters.

  void break_off() {
    pastime_ = nullptr;
    moves_on_at_ = kNever;
    focus_due_ = kLongAgo;
    conversation_.take_a_breath();
  }

  /// Those whom we like come first, but whoever has waited long enough for an answer gets a turn.
  Acquaintance& choose_focus() {
    Acquaintance* best = company_.companion();
    const auto claim = [&](const Acquaintance& other) {
      const Tick waited = std::max<Tick>(self_.now() - other.unanswered_since, 0);
      return other.feeling + self_.manners.attention * seconds_of(waited);
    };
    for (Acquaintance* other : company_.interrupters()) {
      if (best == nullptr || claim(*other) > claim(*best)) best = other;
    }
    return *best;
  }

  void handle_interruption() {
    Acquaintance* focus = self_.people.find(focus_);
    if (focus == nullptr || !focus->in_company || self_.now() >= focus_due_) {
      focus = &choose_focus();
      focus_ = focus->name;
      focus_due_ = self_.now() + kShortestFocus;
    }
    const auto& home = self_.character.home;
    if (!focus->animal && !(home && home->contains(self_.location()))) searches_until_ = kLongAgo;
    legs_.attend(*focus);
    conversation_.talk(*focus);
    conversation_.act(*focus);
    const bool torn = std::ranges::any_of(
        company_.interrupters(), [&](const auto* other) { return company_.suits(*other); });
    if (focus == company_.companion() && !torn) conversation_.propose(*focus);
    Tick typing = 0;
    for (const Acquaintance* other : company_.interrupters()) {
      typing = std::max(typing, kLinesToType * self_.time_to_type(*other));
    }
    if (time_is_up(self_.manners.longest_interruption, typing)) {
      moves_on_at_ = kNever;
      end_interruption();
    }
  }

  void end_interruption() {
    const std::string cause = "the interruption has lasted long enough";
    const Acquaintance* kept = favourite();
    if (kept == nullptr) return company_.dismiss_all_but(kept, cause);
    const ScopedGrounds choice(self_.heart, grounds_in(*kept, false));
    company_.dismiss_all_but(kept, cause + ", and the choice is " + kept->name);
  }

  /// Whom to stay with when an interruption has gone on long enough. The glow of the moment always
  /// favours the companion, so only what lasts is weighed.
  const Acquaintance* favourite() {
    const Acquaintance* best = company_.companion();
    for (const Acquaintance* other : company_.interrupters()) {
      if (best == nullptr || !company_.suits(*other)) continue;
      const double lead = (other->bond - other->grudge) - (best->bond - best->grudge);
      if (self_.chance(self_.manners.fickleness * (1 + lead))) best = other;
    }
    return best;
  }

  // In any state.

  void muse() {
    if (self_.now() < muse_due_) return;
    muse_due_ = self_.after(self_.manners.muse_every);
    if (const Appointment* date = awaited(); date != nullptr && !date->with.empty()) {
      const ScopedGrounds absence(self_.heart, {{ground::kAbsent, date->with}});
      self_.feel({event::kWaitInProgress, self_.people.meet(date->with)});
    } else if (company_.companion() != nullptr) {
      const ScopedGrounds sight(self_.heart, {{ground::kSeen, company_.companion()->name}});
      self_.feel({event::kPlayerTogether, company_.companion()});
    } else if (company_.interrupters().empty()) {
      self_.feel({event::kAlone});
    }
  }

  const Appointment* awaited() {
    return in(State::kWait) ? &diary_.due(self_.now())->appointment : nullptr;
  }

  void report(Turn& turn) {
    const bool interrupted = in(State::kInterrupted);
    const Appointment* date = awaited();
    const auto& outing = company_.outing();
    companion_note_.set(turn, company_.companion());
    focus_note_.set(turn, interrupted ? self_.people.find(focus_) : company_.companion());
    std::string interrupters;
    for (const Acquaintance* other : company_.interrupters()) {
      interrupters += (interrupters.empty() ? "" : " and ") + other->name;
    }
    interrupters_note_.set(turn, interrupters);
    destination_note_.set(turn, outing ? outing->place->name : legs_.destination());
    waiting_note_.set(turn, date != nullptr ? date->with : std::string_view());
    report_knowledge(turn);
  }

  void report_knowledge(Turn& turn) {
    if (std::exchange(facts_reported_, self_.known.size()) == self_.known.size()) return;
    std::string names;
    for (const std::size_t fact : self_.known) {
      const std::string& name = self_.rules.facts[fact].name;
      if (names.size() + name.size() + 2 > limits::kTextBytes) break;
      names += (names.empty() ? "" : ", ") + name;
    }
    turn.report().note("knows", names);
  }

  Townsperson& owner_;
  Self& self_ = owner_.self();
  Perception perception_{self_};
  Company company_{self_};
  Conversation conversation_{self_, company_, owner_};
  Legs legs_{self_};
  Diary diary_;

  State ticking_ = State::kAlone;
  Step usual_step_ = nullptr;  ///< Of the state that is ticking, until it has been taken.
  bool acted_as_usual_ = true;
  bool legs_are_lent_ = false;  ///< An override has had a turn to itself, and may have walked.

  Tick moves_on_at_ = kNever;  ///< The present state's own timer.
  Tick restless_at_ = kNever;
  Tick searches_until_ = kLongAgo;
  Tick chase_ends_at_ = kNever;
  Tick muse_due_ = kLongAgo;
  Tick focus_due_ = kLongAgo;
  std::string focus_;
  const Place* haunt_ = nullptr;
  const ProposalRule* pastime_ = nullptr;  ///< The outing whose stay is under way.
  ItemId beyond_reach_ = 0;
  std::size_t facts_reported_ = 0;

  Note companion_note_{"companion"};
  Note focus_note_{"focus"};
  Note interrupters_note_{"interrupters"};
  Note destination_note_{"destination"};
  Note waiting_note_{"waiting_for"};
};

}  // namespace hamlet::cast

namespace hamlet {

Townsperson::Townsperson(const CharacterOptions& options) : Townsperson(cast::read_part(options)) {}

Townsperson::Townsperson(const cast::Part& part)
    : Character(part), person_(std::make_unique<cast::Person>(*this)) {}

Townsperson::~Townsperson() = default;

void Townsperson::take_in() { person_->take_in(turn()); }
void Townsperson::finish_turn() { person_->finish_turn(turn()); }

void Townsperson::agent_alone(Turn& /*turn*/) { person_->act_as_usual(cast::State::kAlone); }
void Townsperson::approach_boys(Turn& /*turn*/) { person_->act_as_usual(cast::State::kApproach); }
void Townsperson::wait(Turn& /*turn*/) { person_->act_as_usual(cast::State::kWait); }
void Townsperson::with_somebody(Turn& /*turn*/) { person_->act_as_usual(cast::State::kWith); }
void Townsperson::going_somewhere_with(Turn& /*turn*/) {
  person_->act_as_usual(cast::State::kLead);
}
void Townsperson::follow_agent_with(Turn& /*turn*/) { person_->act_as_usual(cast::State::kFollow); }
void Townsperson::interrupted(Turn& /*turn*/) { person_->act_as_usual(cast::State::kInterrupted); }

bool Townsperson::accepts(const std::string& /*other*/, const std::string& /*proposal*/) {
  require_turn();
  return self().inclined(1 - self().manners.hesitation, cast::Tone::kKind);
}

std::string Townsperson::choose_proposal(const std::string& /*other*/,
                                         const std::vector<std::string>& options) {
  require_turn();
  for (const std::string& name : options) {
    const cast::ProposalRule* proposal = find_named(self().rules.proposals, name);
    if (proposal != nullptr && self().inclined(proposal->chance, cast::Tone::kKind)) return name;
  }
  return {};
}

std::string Townsperson::choose_action(const std::string& /*other*/,
                                       const std::vector<std::string>& options) {
  require_turn();
  const cast::ActionRule* action = self().draw_action(options);
  return action != nullptr ? action->name : "";
}

std::string Townsperson::choose_words(const std::string& other) {
  require_turn();
  const cast::Acquaintance* known = self().people.find(other);
  return known != nullptr ? person_->conversation().usual_words(*known) : "";
}

std::string Townsperson::companion() const {
  const cast::Acquaintance* other = person_->company().companion();
  return other != nullptr ? other->name : "";
}

std::vector<std::string> Townsperson::interrupters() const {
  std::vector<std::string> names;
  for (const auto* other : person_->company().interrupters()) names.push_back(other->name);
  return names;
}

}  // namespace hamlet
