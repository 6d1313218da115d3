#include "agents/asl/bot.h"

#include <algorithm>

#include <fmt/core.h>

#include "agents/asl/senses.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::asl {
namespace {

bdi::Term literal_from(const std::string& text) {
  bdi::Term term = bdi::parse_term(text);
  if (!term.is_literal()) throw InputError("expected a literal, not " + quote(text));
  return term;
}

}  // namespace

AslBot::AslBot(std::FILE* out) {
  effectors_.grounds_of = [this](const bdi::StepView& step) { return grounds_of(step); };
  agent_.hooks().print = [this, out](std::string_view line) { print(line, out); };
  agent_.hooks().warn = [this](std::string_view text) { print(text, stderr); };
  agent_.hooks().stop = [this](bdi::Milliseconds when) {
    if (when > agent_.time() && when < last_thought_) {
      agent_.notice(
          bdi::Term::make("jag_shutting_down", {bdi::Term::number(when - agent_.time())}));
    }
    last_thought_ = std::min(last_thought_, when);
  };
  // Anyone in a world can speak, so code is taken only from those whom the agent itself names.
  agent_.hooks().accept = [this](const bdi::Message& message) {
    using bdi::Term;
    if (!message.concerns_code() || message.from == agent_.name()) return true;
    const Term by_itself = Term::make("source", {Term::atom("self")});
    return message.from != "self" &&
           agent_.believes(
               Term::make("shares_plans_with", {Term::atom(message.from)}).annotated(by_itself));
  };
}

void AslBot::load(const Script& script) {
  agent_.load(script.program);
  for (const std::string& belief : script.beliefs) agent_.believe(literal_from(belief));
  for (const std::string& goal : script.goals) agent_.achieve(literal_from(goal));
}

void AslBot::print(std::string_view text, std::FILE* out) const {
  std::fputs(fmt::format("[{}] {}\n", printable(name_), printable(text)).c_str(), out);
  std::fflush(out);
}

void AslBot::sense(std::vector<bdi::Term>& percepts) { add_percepts(*turn_, percepts); }

void AslBot::reason() {
  constexpr std::int64_t kSuspiciousSeconds = 10;
  busy_ticks_ = agent_.run(kCyclesPerTick) == kCyclesPerTick ? busy_ticks_ + 1 : 0;
  if (busy_ticks_ != kSuspiciousSeconds * kTicksPerSecond) return;
  print(fmt::format("has reasoned for {} s without a rest; look for an endless loop, and put an "
                    "action or a .wait in it",
                    kSuspiciousSeconds),
        stderr);
}

void AslBot::report() {
  if (turn_->report().levels_due()) mirror_.reflect(agent_, turn_->report());
}

void AslBot::think(Turn& turn) {
  turn_ = &turn;
  // A fork may bring another seed.
  if (name_.empty() || seed_ != turn.world().seed) {
    name_ = turn.self().name;
    seed_ = turn.world().seed;
    agent_.identify(lower(name_), turn.random().next());
  }
  agent_.set_time(turn.tick() * kTickMilliseconds);
  effectors_.settle(turn);
  if (agent_.time() <= last_thought_) {
    std::vector<bdi::Term> percepts;
    sense(percepts);
    agent_.perceive(std::move(percepts));
    pass_on_news(turn, agent_);
    reason();
  }
  effectors_.flush();
  report();
}

}  // namespace hamlet::asl
