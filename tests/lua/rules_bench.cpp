// What a whole match costs in the worlds whose rules are in Lua, minds included.

#include <benchmark/benchmark.h>

#include "hamlet/engine/engine.h"
#include "hamlet/lab/built_in_cast.h"

namespace {

void match(benchmark::State& state, const char* name) {
  const hamlet::BuiltInCast cast(name);
  std::uint64_t seed = 0;
  while (state.KeepRunning()) {
    hamlet::Engine engine(cast.world(), {.seed = ++seed});
    cast.seat_all(engine);
    engine.run();
  }
}

BENCHMARK_CAPTURE(match, gather, "gather")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(match, mines, "mines")->Unit(benchmark::kMillisecond);

}  // namespace
