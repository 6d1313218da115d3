#include <cstdlib>
#include <new>

#include <benchmark/benchmark.h>

#include "hamlet/agents/affect/alma.h"
#include "hamlet/agents/affect/feelings.h"

namespace {
std::size_t allocations = 0;
}

// Out of line, or the compiler takes the inlined malloc and free for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace hamlet::affect {
namespace {

constexpr Personality kPersonality{0.2, 0.3, 0.3, 0.1, 0.1};

/// Eight different emotions, so long as no two share an elicitor.
constexpr std::array<Eec, 8> kInputs{{{.desirability = 0.9},
                                      {.desirability = -0.9},
                                      {.praiseworthiness = 0.9},
                                      {.praiseworthiness = -0.9, .agency = Agency::kOther},
                                      {.appealingness = 0.9},
                                      {.appealingness = -0.9},
                                      {.desirability = 0.9, .likelihood = 0.5},
                                      {.desirability = -0.9, .likelihood = 0.5}}};
constexpr std::array<std::string_view, 8> kNames{"Anne", "Bruno", "Clementine", "Dora",
                                                 "Emil", "Flora", "Gus",        "Hana"};

int active_emotions(const AffectModel& model) {
  int count = 0;
  for (const std::string_view name : kNames) {
    for (const double intensity : model.intensities_towards(name).values) count += intensity > 0;
  }
  return count;
}

/// The model is put back before any emotion ends, and the time for that is counted too.
void step_with_eight_emotions(benchmark::State& state, DecayFunction function) {
  constexpr int kStepsInARound = 20;
  Alma start({.personality = kPersonality, .decay_function = function});
  for (std::size_t i = 0; i < kInputs.size(); ++i) start.appraise(kInputs[i], kNames[i]);
  Alma model = start;
  std::size_t allocations_in_steps = 0;
  while (state.KeepRunningBatch(kStepsInARound)) {
    model = start;
    const std::size_t before = allocations;
    for (int i = 0; i < kStepsInARound; ++i) model.step();
    allocations_in_steps += allocations - before;
    benchmark::DoNotOptimize(model.mood());
  }
  if (active_emotions(model) != 8) state.SkipWithError("eight emotions did not stay active");
  if (allocations_in_steps != 0) state.SkipWithError("a step allocated");
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK_CAPTURE(step_with_eight_emotions, linear, DecayFunction::kLinear);
BENCHMARK_CAPTURE(step_with_eight_emotions, exponential, DecayFunction::kExponential);
BENCHMARK_CAPTURE(step_with_eight_emotions, hyperbolic, DecayFunction::kHyperbolic);

void idle_step(benchmark::State& state) {
  Alma model({.personality = kPersonality});
  while (state.KeepRunning()) model.step();
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(idle_step);

/// The argument is the number of appraisals remembered.
void appraisal(benchmark::State& state) {
  Alma model({.personality = kPersonality, .history_limit = static_cast<int>(state.range(0))});
  for (std::size_t i = 0; state.KeepRunning(); i = (i + 1) % kInputs.size()) {
    benchmark::DoNotOptimize(model.appraise(kInputs[i], kNames[i]));
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(appraisal)->Arg(8)->Arg(100)->Arg(1024);

/// Ten minutes of one mind: an event every two seconds, and three feelings read at every tick.
void live_ten_minutes() {
  Alma model({.personality = kPersonality});
  Feelings feelings;
  for (std::size_t tick = 0; tick < 2400; ++tick) {
    if (const std::size_t event = tick / 8; tick % 8 == 0) {
      const std::string_view other = kNames[event % 3];
      feelings.remember(other, model.appraise(kInputs[event % kInputs.size()], other));
    }
    if (tick % 2 == 0) model.step();
    for (std::size_t i = 0; i < 3; ++i)
      benchmark::DoNotOptimize(feelings.towards(kNames[i], model));
  }
}

void three_minds_for_ten_minutes(benchmark::State& state) {
  while (state.KeepRunning()) {
    for (int mind = 0; mind < 3; ++mind) live_ten_minutes();
  }
}
BENCHMARK(three_minds_for_ten_minutes)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace hamlet::affect
