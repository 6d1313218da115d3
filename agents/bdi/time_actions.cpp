#include <algorithm>
#include <chrono>

#include "agents/bdi/interpreter.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::bdi {
namespace {

constexpr Milliseconds kDayLength = 86'400'000;

/// Reads `now +3 s` and the like.
std::optional<Milliseconds> delay_in(std::string_view text) {
  struct Unit {
    std::string_view sign;
    std::string_view word;
    Milliseconds length;
  };
  constexpr std::array<Unit, 6> kUnits{{{"", "millisecond", 1},
                                        {"ms", "millisecond", 1},
                                        {"s", "second", 1000},
                                        {"m", "minute", 60'000},
                                        {"h", "hour", 3'600'000},
                                        {"d", "day", kDayLength}}};
  if (!text.starts_with("now")) return std::nullopt;
  text = trim(text.substr(3));
  if (!text.starts_with('+')) return std::nullopt;
  text = trim(text.substr(1));
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  const std::string_view name = trim(text.substr(digits.size()));
  const std::optional<std::int64_t> count = parse_integer(digits);
  for (const Unit& unit : kUnits) {
    if (!count || *count > INT32_MAX || (name != unit.sign && !name.starts_with(unit.word)))
      continue;
    return *count * unit.length;
  }
  return std::nullopt;
}

bool unify_numbers(Call& call, std::initializer_list<std::int64_t> values) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (!call.unify(i, Term::number(values.begin()[i]))) return false;
  }
  return true;
}

}  // namespace

Milliseconds Interpreter::duration_at(const Call& call, std::size_t index) {
  const double given = call.number(index);
  if (!(given < 1e15)) call.expected(index, "a shorter time");
  return static_cast<Milliseconds>(std::max(given, 0.0));
}

std::optional<TriggeringEvent> Interpreter::event_in(const Term& term) {
  std::optional<TriggeringEvent> event;
  try {
    event = as_triggering_event(term.is_string() ? parse_term('{' + std::string(term.text()) + '}')
                                                 : term);
  } catch (const InputError& error) {
    throw Failure(error.what());
  }
  if (event) event->literal = resolved(solver_.build(event->literal, nullptr));
  return event;
}

TriggeringEvent Interpreter::event_at(const Call& call, std::size_t index) {
  const std::optional<TriggeringEvent> event = event_in(call[index]);
  if (!event) call.expected(index, "an event such as {+!g}");
  return *event;
}

void Interpreter::define_time_actions() {
  Registry<Action>& actions = vocabulary_.actions;
  actions.define(".wait", {1, 3}, [this](Call& call) { return wait(call); });
  actions.define(".at", 2, [this](Call& call) {
    const std::optional<Milliseconds> delay = delay_in(call.text(0));
    if (!delay) call.expected(0, R"(a time such as "now +3 s")");
    const TriggeringEvent event = event_at(call, 1);
    if (!event.literal.is_literal()) call.expected(1, "an event with a literal");
    if (scheduled_.size() >= kMostPending) exceeded(kMostPending, "events set with .at");
    scheduled_.emplace(now_ + *delay, TriggeringEvent{event.trigger, Renamer()(event.literal)});
    quiet_until_ = std::min(quiet_until_, now_ + *delay);
    return true;
  });
  actions.define(".stopMAS", {0, 2}, [this](Call& call) {
    if (call.size() == 2 && call[1].is_number() && hooks_.exit_status)
      hooks_.exit_status(call.integer(1));
    if (hooks_.stop) hooks_.stop(now_ + (call.size() > 0 ? duration_at(call, 0) : 0));
    return true;
  });
  // The agent's clock starts at midnight on 1 January 1970, so that a run can be repeated.
  actions.define(".time", {3, 4}, [this](Call& call) {
    return unify_numbers(
        call, {now_ / 3'600'000 % 24, now_ / 60'000 % 60, now_ / 1000 % 60, now_ % 1000});
  });
  actions.define(".date", 3, [this](Call& call) {
    const std::chrono::year_month_day date{
        std::chrono::sys_days(std::chrono::days(now_ / kDayLength))};
    return unify_numbers(call, {static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                                static_cast<unsigned>(date.day())});
  });
  actions.define(".nano_time", 1, [this](Call& call) {
    return call.unify(0, Term::number(static_cast<double>(now_) * 1e6));
  });
  vocabulary_.functions.define("system.time", 0,
                               [this](Call&) { return static_cast<double>(now_); });
}

bool Interpreter::wait(Call& call) {
  const Term& written = call.pattern(0);
  const bool is_formula = written.is_literal() || written.is(Op::kInternal) ||
                          (written.op() >= Op::kAnd && !written.is_arithmetic());
  const Term subject = is_formula ? written : call[0];
  if (subject.is_number()) {
    const Milliseconds duration = duration_at(call, 0);
    if (duration > 0) begin_wait(Wait::For::kTime, duration);
    return true;
  }
  if (subject.is_variable() || subject.is_list()) {
    call.expected(0, "a time, a condition or an event such as {+b}");
  }
  const Milliseconds most = call.size() > 1 ? duration_at(call, 1) : kNever;
  if (const std::optional<TriggeringEvent> event = event_in(subject)) {
    begin_wait(Wait::For::kEvent, most).answers = {trigger_term(event->trigger, event->literal)};
    return true;
  }
  if (solver_.solve(written, call.slots()))
    return call.size() < 3 || call.unify(2, Term::number(0));
  begin_wait(Wait::For::kCondition, most);
  return true;
}

}  // namespace hamlet::bdi
