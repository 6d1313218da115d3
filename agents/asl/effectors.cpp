#include "agents/asl/effectors.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "agents/asl/senses.h"
#include "hamlet/proto/terrain.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::asl {
namespace {

using bdi::Call;
using bdi::Failure;
using bdi::Term;

constexpr std::size_t kMostUnsent = 1024;
constexpr double kMostCells = 100'000;

bool steers(const Command& command) {
  return std::holds_alternative<Move>(command) || std::holds_alternative<GoTo>(command) ||
         std::holds_alternative<Follow>(command) || std::holds_alternative<Stop>(command);
}

std::int32_t units_at(const Call& call, std::size_t index, double offset = 0) {
  const double cells = call.number(index);
  if (!(std::abs(cells) <= kMostCells)) call.expected(index, "a smaller number of cells");
  return static_cast<std::int32_t>(std::lround((cells + offset) * kCellSize));
}

/// The centre of the cell X,Y or X,Y,Z.
Vec3 location_at(const Call& call, const Body& self) {
  return {units_at(call, 0, 0.5), units_at(call, 1, 0.5),
          call.size() > 2 ? units_at(call, 2, 0.5) : self.location.z};
}

Value value_of(const Term& term) {
  if (!term.is_number()) return term.is_atom() ? std::string(term.text()) : to_text(term);
  const double number = term.value();
  const bool whole = std::abs(number) < 0x1p53 && number == std::floor(number);
  return whole ? Value(static_cast<std::int64_t>(number)) : Value(number);
}

/// From a list such as `[colour(red), item(3)]`.
Attributes attributes_at(const Call& call, std::size_t index) {
  Attributes attributes;
  for (const Term& pair : call.list(index)) {
    if (!pair.is_literal() || pair.arity() != 1) call.expected(index, "a list of name(Value)");
    set_attribute(attributes, pair.text(), value_of(pair[0]));
  }
  return attributes;
}

std::string joined(const Call& call, std::size_t from) {
  std::string text;
  for (std::size_t i = from; i < call.size(); ++i) text += to_text(call[i]);
  return text;
}

void require_valid(const Command& command) {
  if (const auto error = check(command)) throw Failure(error->text);
}

}  // namespace

Effectors::Effectors(bdi::Agent& agent) : agent_(agent) {
  define_movement();
  define_handling();
  define_speech();
}

std::string Effectors::spelled(const std::string& name) const {
  if (const auto error = check_name(name)) throw Failure(error->text);
  const Sighting* known = sighting_of(*turn_, name);
  return known != nullptr ? known->body.name : name;
}

std::string Effectors::name_at(const Call& call, std::size_t index) const {
  return spelled(call.text(index));
}

std::optional<Vec3> Effectors::location_of(const Term& target) const {
  if (turn_ == nullptr) return std::nullopt;
  if (target.is_number()) {
    for (const Item& item : turn_->items()) {
      if (item.id == target.value()) return item.location;
    }
    return std::nullopt;
  }
  if (const Sighting* known = sighting_of(*turn_, target.text())) return known->body.location;
  for (const Place& place : turn_->world().places) {
    if (equals_any_case(place.name, target.text())) return centre_of(place.spot);
  }
  return std::nullopt;
}

void Effectors::define_movement() {
  agent_.define("go_to", {1, 3}, [this](Call& call) {
    if (call.size() > 1) return travel(GoTo{location_at(call, turn_->self())});
    return travel(GoTo{call.text(0)});
  });
  agent_.define("move", {2, 3},
                [this](Call& call) { return travel(Move{location_at(call, turn_->self())}); });
  agent_.define("approach", {1, 2}, [this](Call& call) { return approach(call); });
  agent_.define("follow", {1, 2}, [this](Call& call) {
    return command(Follow{name_at(call, 0), call.size() > 1 ? units_at(call, 1) : kCellSize});
  });
  agent_.define("stop", 0, [this](Call&) { return command(Stop{}); });
  agent_.define("turn_to", {1, 3}, [this](Call& call) {
    if (call.size() > 1) return command(TurnTo{location_at(call, turn_->self())});
    return command(TurnTo{name_at(call, 0)});
  });
  agent_.define(".cell", {3, 4}, [this](Call& call) {
    if (turn_ == nullptr || !turn_->world().map) return false;
    const Cell cell{call.integer(0), call.integer(1),
                    call.size() > 3 ? call.integer(2) : cell_of(turn_->self().location).z};
    return call.unify(call.size() - 1, cell_kind_term(kind_at(*turn_->world().map, cell)));
  });
  agent_.define_function(".distance", {1, 2}, [this](Call& call) {
    const std::optional<Vec3> to = location_of(call[0]);
    if (!to) return HUGE_VAL;
    const std::optional<Vec3> from =
        call.size() > 1 ? location_of(call[1]) : turn_->self().location;
    return from ? static_cast<double>(distance(*from, *to)) / kCellSize : HUGE_VAL;
  });
}

void Effectors::define_handling() {
  agent_.define("pick_up", 1, [this](Call& call) { return command(PickUp{call.integer(0)}); });
  agent_.define("drop", 1, [this](Call& call) { return command(Drop{call.integer(0)}); });
  agent_.define("give", 2,
                [this](Call& call) { return command(Give{call.integer(0), name_at(call, 1)}); });
  agent_.define("show", {1, 2}, [this](Call& call) {
    if (call.size() == 1) return command(Show{attributes_at(call, 0)});
    return command(Show{{{call.text(0), value_of(call[1])}}});
  });
  agent_.define("act", {1, 3}, [this](Call& call) {
    const bool aimed = call.size() > 1 && !call[1].is("nobody", 0);
    return command(Act{upper(call.text(0)), aimed ? name_at(call, 1) : "",
                       call.size() > 2 ? attributes_at(call, 2) : Attributes()});
  });
}

void Effectors::define_speech() {
  agent_.define("say", {1, bdi::Arity::kAny},
                [this](Call& call) { return command(Say{joined(call, 0)}); });
  agent_.define("say_to", {2, bdi::Arity::kAny}, [this](Call& call) {
    return command(Say{addressed({name_at(call, 0)}, joined(call, 1))});
  });
  constexpr std::array<std::pair<std::string_view, ChatKind>, 3> kPhrases{
      {{"perform", ChatKind::kAction},
       {"accept", ChatKind::kAccepted},
       {"reject", ChatKind::kRejected}}};
  for (const auto& phrase : kPhrases) {
    agent_.define(phrase.first, 2, [this, kind = phrase.second](Call& call) {
      const std::string subject = kind == ChatKind::kAction ? upper(call.text(1)) : call.text(1);
      const std::string name = name_at(call, 0);
      command(Say{addressed({name}, chat_body(kind, subject))});
      if (kind == ChatKind::kAction && on_perform) on_perform(name, subject);
      return true;
    });
  }
  agent_.define("propose", 3, [this](Call& call) { return propose(call); });
  agent_.hooks().send = [this](bdi::Message message) {
    if (!message.to.empty()) message.to = spelled(message.to);
    Command line = Say{chat_line(message)};
    require_valid(line);
    if (unsent_.size() >= kMostUnsent) {
      throw Failure(fmt::format("{} messages are waiting to be said", kMostUnsent));
    }
    unsent_.push_back({0, std::move(line), running_reason()});
  };
}

bool Effectors::command(Command command) {
  require_valid(command);
  const bdi::Ticket ticket = agent_.await();
  if (steers(command)) give_up_journey();
  unsent_.push_back({ticket, std::move(command), running_reason()});
  return true;
}

bool Effectors::travel(Command command) {
  set_out(std::move(command), {});
  return true;
}

void Effectors::set_out(Command command, Journey journey) {
  require_valid(command);
  journey.ticket = agent_.await(bdi::Agent::IfInterrupted::kRepeat);
  give_up_journey();
  journey_ = std::move(journey);
  journey_command_ = std::move(command);
  journey_reason_ = running_reason();
}

Reason Effectors::running_reason() const {
  const bdi::StepView step = agent_.running_step();
  if (step.goals.empty()) return {};
  return {.text = describe_step(step), .grounds = grounds_of ? grounds_of(step) : Attributes()};
}

void Effectors::report_reason(const Reason& reason) {
  if (reason.text.empty() || ++reasons_given_ > kMostReasons) return;
  turn_->explain(turn_->commands().size() - 1, reason.text, reason.grounds);
}

void Effectors::give_up_journey() {
  if (journey_) superseded_.push_back(journey_->ticket);
  journey_.reset();
}

bool Effectors::approach(Call& call) {
  const Term target = call[0];
  const std::int32_t near = call.size() > 1 ? units_at(call, 1) : kCellSize;
  const std::optional<Vec3> location = location_of(target);
  if (!location) throw Failure(fmt::format("there is no telling where {} is", to_string(target)));
  const Body* body = target.is_number() ? nullptr : turn_->sees(target.text());
  const bool remembered = body == nullptr && sighting_of(*turn_, target.text()) != nullptr;
  if (remembered) throw Failure(fmt::format("{} is not in sight", to_string(target)));
  if (within(*location, turn_->self().location, near)) return true;
  if (body == nullptr) return travel(GoTo{*location});
  // A follower keeps its distance, so it is told to come closer than it must.
  set_out(Follow{body->name, near / 2}, {.quarry = body->name, .distance = near});
  return true;
}

bool Effectors::propose(Call& call) {
  Question question{0, name_at(call, 0), lower(call.text(1))};
  require_valid(Say{addressed({question.to}, chat_body(ChatKind::kProposal, question.subject))});
  if (questions_.size() >= kMostProposals) {
    throw Failure(fmt::format("{} proposals are open", kMostProposals));
  }
  question.ticket = agent_.await();
  if (turn_->propose(question.to, question.subject)) report_reason(running_reason());
  questions_.push_back(std::move(question));
  return true;
}

std::optional<std::string> Effectors::refusal_of(const Command& command) const {
  const std::string_view name = kCommandNames[command.index()];
  for (const Event& event : turn_->events()) {
    if (failed_command(event) == name) return event.detail;
  }
  return std::nullopt;
}

void Effectors::settle_journey() {
  const Journey journey = *journey_;
  const auto happened = [this](std::string_view kind) {
    return std::ranges::count(turn_->events(), kind, &Event::kind) > 0;
  };
  const Body* quarry = journey.quarry.empty() ? nullptr : turn_->sees(journey.quarry);
  if (const std::optional<std::string> refusal = refusal_of(journey_command_)) {
    agent_.fail(journey.ticket, *refusal);
  } else if (quarry != nullptr ? within(quarry->location, turn_->self().location, journey.distance)
                               : happened(event_kind::kArrived)) {
    agent_.finish(journey.ticket);
  } else if (!journey.quarry.empty() && quarry == nullptr) {
    agent_.fail(journey.ticket, journey.quarry + " is out of sight");
  } else if (!turn_->moving()) {
    agent_.fail(journey.ticket, happened(event_kind::kBump) ? "a wall is in the way" : "halted");
  }
}

void Effectors::settle(Turn& turn) {
  turn_ = &turn;
  reasons_given_ = 0;
  for (const Order& order : std::exchange(sent_, {})) {
    const std::optional<std::string> refusal = refusal_of(order.command);
    refusal ? agent_.fail(order.ticket, *refusal) : agent_.finish(order.ticket);
  }
  for (const bdi::Ticket ticket : std::exchange(superseded_, {})) {
    agent_.fail(ticket, "another movement took its place");
  }
  if (journey_) settle_journey();
  for (const SettledProposal& settled : turn.proposals().settled()) {
    constexpr std::array kAnswers{"accepted", "rejected", "ignored"};
    std::erase_if(questions_, [&](const Question& question) {
      if (!equals_any_case(question.to, settled.to) || question.subject != settled.subject) {
        return false;
      }
      agent_.finish(question.ticket,
                    Term::atom(kAnswers[static_cast<std::size_t>(settled.answer)]));
      return true;
    });
  }
}

void Effectors::flush() {
  if (journey_ && !agent_.awaits(journey_->ticket)) {
    if (turn_->moving()) turn_->stop();
    journey_.reset();
  }
  // A refusal names only the kind of command, so a tick sends one of each kind but speech.
  std::array<std::size_t, kCommandNames.size()> count{};
  for (Order& order : std::exchange(unsent_, {})) {
    const bool is_speech = std::holds_alternative<Say>(order.command);
    if (++count[order.command.index()] > (is_speech ? limits::kSpeeches - kMostProposals : 1)) {
      unsent_.push_back(std::move(order));
      continue;
    }
    turn_->send(order.command);
    report_reason(order.reason);
    if (order.ticket != 0) sent_.push_back(std::move(order));
  }
  if (journey_ && !std::exchange(journey_->begun, true)) {
    turn_->send(journey_command_);
    report_reason(journey_reason_);
  }
}

}  // namespace hamlet::asl
