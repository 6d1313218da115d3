#include <deque>

#include <benchmark/benchmark.h>

#include "hamlet/client/driver.h"
#include "hamlet/lab/run/production.h"
#include "hamlet/server/world/world.h"

namespace hamlet {
namespace {

/// One agent's batches, for as long as it was in the room.
struct Part {
  Welcome welcome;
  std::vector<Batch> batches;
};

void add_parts(const lab::Production& fire, std::uint64_t seed, std::deque<Part>& parts) {
  const std::size_t first = parts.size();
  Inputs inputs;
  std::vector<std::unique_ptr<Bot>> bots;
  std::deque<BotDriver> drivers;
  for (const CastMember& member : fire.spec.cast) {
    const auto id = static_cast<AgentId>(bots.size() + 1);
    parts.push_back({{.id = id, .name = member.name, .map = fire.spec.map}});
    bots.push_back(fire.cast.make_bot(member.name));
    drivers.emplace_back(*bots.back(), parts.back().welcome);
    inputs.arrivals.push_back({id, member.name});
  }
  World world(fire.spec, seed);
  while (world.state().display.ending.empty() && world.state().tick < fire.spec.ticks) {
    world.step(inputs);
    inputs = {};
    for (std::size_t seat = 0; seat < drivers.size(); ++seat) {
      Part& part = parts[first + seat];
      Batch batch;
      world.perceive(part.welcome.id, batch);
      if (!text_attribute(batch.self.shown, kConditionAttribute).empty()) continue;
      part.batches.push_back(batch);
      for (const Command& command : drivers[seat].answer(batch).commands) {
        inputs.orders.push_back({part.welcome.id, command});
      }
    }
  }
}

/// All that the minds do in ten runs: percepts, filter, scoring, emotions, plans and reports.
void fire_minds(benchmark::State& state) {
  const lab::Production fire = lab::load_production(WorldSource::open(
      "fire", {state.range(0) != 0 ? "focus.enabled=true" : "focus.enabled=false"}));
  std::deque<Part> parts;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) add_parts(fire, seed, parts);
  std::int64_t ticks = 0;
  while (state.KeepRunning()) {
    for (Part& part : parts) {
      state.PauseTiming();
      const auto bot = fire.cast.make_bot(part.welcome.name);
      BotDriver driver(*bot, part.welcome);
      state.ResumeTiming();
      for (Batch& batch : part.batches) benchmark::DoNotOptimize(driver.answer(batch).done);
      ticks += std::ssize(part.batches);
    }
  }
  state.counters["per_tick"] = {static_cast<double>(ticks),
                                benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}
BENCHMARK(fire_minds)->ArgName("focus")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace hamlet
