#include "hamlet/agents/cast/character.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "agents/cast/plans.h"
#include "agents/cast/town/part.h"
#include "agents/cast/town/perception.h"
#include "agents/cast/town/reading.h"
#include "hamlet/agents/fsm/machine.h"
#include "hamlet/proto/input_error.h"
#include "proto/limits.h"

namespace hamlet {

struct Character::Parts {
  explicit Parts(const cast::Part& part)
      : rules(part.rules), self(*rules, *part.role, part.affect), feels(part.feels) {}

  std::shared_ptr<const cast::Rules> rules;
  cast::Self self;
  cast::Perception perception{self};
  std::unique_ptr<cast::Plans> plans;
  std::vector<std::string> states;
  fsm::Machine<std::size_t> machine{0};
  fsm::Next<std::size_t> next;
  bool feels;
  bool started = false;
  bool thinking = false;
  bool entering = false;
};

Character::Character(const CharacterOptions& options) : Character(cast::read_part(options)) {}

Character::Character(const cast::Part& part) : parts_(std::make_unique<Parts>(part)) {
  parts_->machine.observe([this](const fsm::Transition& move) {
    parts_->entering = true;
    turn().report().transition(std::string(move.from), std::string(move.to),
                               std::string(move.reason));
  });
}

Character::~Character() = default;

cast::Self& Character::self() const { return parts_->self; }

void Character::require_turn() const {
  if (!parts_->thinking) throw std::logic_error("a character can do this only during its turn");
}

Turn& Character::turn() const {
  require_turn();
  return self().turn();
}

void Character::think(Turn& turn) {
  Parts& parts = *parts_;
  if (parts.thinking) throw std::logic_error("think() was called from within think()");
  parts.started = parts.thinking = true;
  const auto end_turn = [](Parts* ended) { ended->thinking = false; };
  const std::unique_ptr<Parts, decltype(end_turn)> at_exit(&parts, end_turn);

  parts.self.begin(turn);
  take_in();
  react(turn);
  if (parts.plans) parts.plans->think(turn);
  if (!parts.states.empty()) {
    if (auto move = std::exchange(parts.next, fsm::kStay)) {
      parts.machine.interrupt(move->to, std::move(move->reason));
    }
    parts.machine.tick(turn.tick() * kTickMilliseconds);
  }
  finish_turn();
  if (parts.feels) parts.self.heart.report(turn);
}

void Character::take_in() {
  if (parts_->feels) self().take_cues();  // It keeps no appointments.
  parts_->perception.take_in(nullptr);
  for (const SettledProposal& settled : turn().proposals().settled()) {
    if (cast::Acquaintance* other = self().people.find(settled.to)) {
      const cast::ScopedGrounds answer(self().heart, cast::grounds_in(settled, turn()));
      self().feel_answer(*other, settled.answer);
    }
  }
}

void Character::add_state(const std::string& name, std::function<void(Turn&)> tick) {
  std::vector<std::string>& states = parts_->states;
  if (const auto error = check_name(name)) throw InputError(error->text);
  if (parts_->started)
    throw std::logic_error("add the state " + quote(name) + " before the first turn");
  if (is_listed(states, name)) throw InputError("there is a state " + quote(name) + " already");
  parts_->machine.add(states.size(), {.name = name, .tick = [this, body = std::move(tick)] {
                                        body(turn());
                                        parts_->entering = false;
                                        return std::exchange(parts_->next, fsm::kStay);
                                      }});
  states.push_back(name);
}

void Character::go(std::string_view state, std::string reason) {
  const std::vector<std::string>& states = parts_->states;
  const auto found = std::ranges::find_if(
      states, [&](const std::string& name) { return equals_any_case(name, state); });
  if (found == states.end()) {
    throw InputError("there is no state " + quote(state) + did_you_mean(state, states));
  }
  parts_->next = fsm::go(static_cast<std::size_t>(found - states.begin()), std::move(reason));
}

std::string_view Character::state() const {
  return parts_->states.empty() ? std::string_view() : parts_->states[parts_->machine.state()];
}

bool Character::entering() const { return parts_->entering; }

bool Character::leaving() const { return parts_->next.has_value(); }

double Character::seconds_in_state() const {
  return seconds_of(parts_->machine.time_in_state_ms() / kTickMilliseconds);
}

bdi::Agent& Character::plans() {
  if (!parts_->plans) parts_->plans = std::make_unique<cast::Plans>(*this, self());
  return parts_->plans->agent();
}

affect::AffectModel& Character::affect() { return self().heart.model(); }

double Character::feeling(std::string_view other) const {
  const cast::Acquaintance* known = self().people.find(other);
  return known != nullptr ? known->feeling : 0;
}

void Character::feel(std::string_view event, std::string_view cause, std::string_view target) {
  const std::vector<cast::EventRule>& events = self().rules.events;
  const cast::EventRule* rule = find_named(events, event);
  if (rule == nullptr) {
    throw InputError("the appraisal table has no event " + quote(event) +
                     did_you_mean(event, cast::names_of(events)));
  }
  self().heart.feel(turn(), {static_cast<cast::EventId>(rule - events.data()),
                             self().people.find(cause), self().people.find(target)});
}

void Character::appraise(const std::string& event, const std::string& cause,
                         const affect::Eec& meaning) {
  if (const auto error = check_name(event)) throw InputError(error->text);
  self().heart.appraise(turn(), event, cause, meaning);
  parts_->feels = true;
}

std::vector<std::string> Character::actions_for(std::string_view other) const {
  require_turn();
  const cast::Acquaintance* known = self().people.find(other);
  return known != nullptr ? self().impulses(*known, false) : std::vector<std::string>();
}

void Character::perform(const std::string& other, std::string_view action) {
  require_turn();
  const cast::ActionRule* rule = find_named(self().rules.actions, action);
  cast::Acquaintance* known = self().people.find(other);
  if (rule != nullptr && known != nullptr) return self().perform(*rule, *known);
  turn().perform(other, action);
}

void Character::say_to(const std::string& other, const std::string& words) {
  const cast::Acquaintance* known = self().people.find(other);
  turn().say_to(other,
                known != nullptr ? words + smilies_text(self().heart.smilies_for(*known)) : words);
}

}  // namespace hamlet
