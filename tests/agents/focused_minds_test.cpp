// One focus before two kinds of mind. docs/studies/attention.md shows the heart of each.

#include <algorithm>

#include <gtest/gtest.h>

#include "hamlet/agents/attention/focus.h"
#include "hamlet/agents/bdi/agent.h"
#include "hamlet/agents/fsm/machine.h"

namespace hamlet::attention {
namespace {

constexpr std::uint32_t kFootstep = 0;

/// A guard who listens to three louder voices than the footstep, which is of no aspect.
std::vector<Element> sounds(float footstep) {
  return {{.id = kFootstep, .value = footstep, .watch = Watch::kRise},
          {.id = 1, .value = 0.7F, .aspects = 1},
          {.id = 2, .value = 0.9F, .aspects = 1},
          {.id = 3, .value = 0.8F, .aspects = 1}};
}

/// Each of these gives a guard the loudness of the footstep, tick by tick, and says whether it
/// ends up searching.
using Guard = bool (*)(const std::vector<float>& footsteps);

const FocusSettings kListening{.limit = 3, .share = 0.7, .interests = {1}};

bool fsm_guard(const std::vector<float>& footsteps) {
  enum class Duty : std::uint8_t { kChat, kSearch };
  using Heard = const std::span<const Element>;
  Focus focus(kListening);
  fsm::Machine<Duty, Heard> guard(Duty::kChat);
  const auto listen = [](Heard& heard) -> fsm::Next<Duty> {
    if (std::ranges::count(heard, kFootstep, &Element::id) == 0) return fsm::kStay;
    return fsm::go(Duty::kSearch, "heard a footstep");
  };
  guard.add(Duty::kChat, {.name = "chat", .tick = listen}).add(Duty::kSearch, {.name = "search"});
  std::int64_t now_ms = 0;
  for (const float footstep : footsteps) {
    guard.tick(now_ms += 250, focus.attend(sounds(footstep), {}));
  }
  return guard.state() == Duty::kSearch;
}

bool bdi_guard(const std::vector<float>& footsteps) {
  using bdi::Term;
  Focus focus(kListening);
  bdi::Agent guard("guard");
  guard.load(bdi::Program::from_text("+hears(0, Loudness) <- +searching."));
  for (const float footstep : footsteps) {
    std::vector<Term> percepts;
    for (const Element& heard : focus.attend(sounds(footstep), {})) {
      percepts.push_back(Term::make("hears", {Term::number(heard.id), Term::number(heard.value)}));
    }
    guard.perceive(std::move(percepts));
    guard.run(100);
  }
  return guard.believes(Term::atom("searching"));
}

void expect_to_hear_who_runs_and_not_who_creeps(Guard searches) {
  EXPECT_TRUE(searches({0, 0, 0.2F}));
  EXPECT_FALSE(searches({0, 0.05F, 0.1F, 0.15F, 0.2F}));
}

TEST(Focus, GoesBeforeAStateMachine) { expect_to_hear_who_runs_and_not_who_creeps(fsm_guard); }

TEST(Focus, GoesBeforeABdiAgent) { expect_to_hear_who_runs_and_not_who_creeps(bdi_guard); }

}  // namespace
}  // namespace hamlet::attention
