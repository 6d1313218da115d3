// What a change of the map costs, by the map's size and by how much has changed before.

#include <benchmark/benchmark.h>

#include "tests/world/playground.h"

namespace hamlet::testing {
namespace {

constexpr std::int32_t kYard = 48;
constexpr AgentId kWalkers = 8;

/// In the first tick it changes so many cells, row by row from the top left, to a kind that bars
/// neither sight nor paths. In each later one it builds or takes down walls in the yard there.
class Builder : public RuleModule {
 public:
  Builder(std::int64_t earlier, std::int64_t each_tick)
      : earlier_(earlier), each_tick_(each_tick) {}

  void start(Referee& referee) const override {
    for (std::int64_t i = 0; i < earlier_; ++i) {
      referee.set_cell(referee.map().cell_at(static_cast<std::size_t>(i)), kAir);
    }
  }

  void step(Referee& referee) const override {
    Random random = referee.random("builder");
    for (std::int64_t i = 0; i < each_tick_; ++i) {
      const Cell cell{random.between(0, 11) * 4, random.between(0, 11) * 4};
      referee.set_cell(cell, referee.map().is_open(cell) ? kWall : kFloor);
    }
  }

 private:
  std::int64_t earlier_;
  std::int64_t each_tick_;
};

/// One tick, with eight agents who walk about the yard and perceive.
void tick_with_changes(benchmark::State& state) {
  const std::int64_t side = state.range(0);
  Playground play(to_text_map(uniform_grid(side, side, 1, kFloor, "")));
  RuleModules modules;
  modules.push_back(std::make_unique<Builder>(state.range(1), state.range(2)));
  play.world = std::make_unique<World>(play.spec, initial_state(play.spec, 1), std::move(modules));
  for (AgentId id = 1; id <= kWalkers; ++id) play.join("A" + std::to_string(id), {id * 4 + 1, 21});
  Random random(1);
  Batch batch;
  const auto tick = [&] {
    for (AgentId id = 1; id <= kWalkers; ++id) {
      play.world->perceive(id, batch);
      if (batch.moving) continue;
      play.order(id, GoTo{centre_of({random.between(0, kYard - 1), random.between(0, kYard - 1)})});
    }
    play.step();
  };
  for (int i = 0; i < 2000; ++i) tick();
  for ([[maybe_unused]] auto round : state) tick();
  state.counters["known_cells"] = static_cast<double>(play.actor(1).known_cells.size());
}

BENCHMARK(tick_with_changes)
    ->ArgNames({"side", "earlier", "changes"})
    ->Args({64, 0, 0})
    ->Args({512, 0, 0})
    ->Args({64, 0, 1})
    ->Args({512, 0, 1})
    ->Args({64, 0, 16})
    ->Args({512, 0, 16})
    ->Args({64, 64 * 64, 1})
    ->Args({512, 512 * 512, 1})
    ->Args({512, 512 * 512, 16})
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace hamlet::testing
