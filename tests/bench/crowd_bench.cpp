// The server's cost for a crowd, beside that of a bare server that sends as many bytes.
// docs/performance.md gives the method.

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numbers>

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include "hamlet/proto/random.h"
#include "hamlet/tests/bench/crowd.h"
#include "hamlet/tests/support/served.h"

namespace hamlet::bench {

Reply Load::reply(int agent, Tick tick) const {
  Reply answer{.done = tick};
  Random random(mix(static_cast<std::uint64_t>(agent), static_cast<std::uint64_t>(tick)));
  if ((tick + agent) % (2 * kTicksPerSecond) == 0) {
    // Far off the map, so that the crowd does not gather in its middle.
    const int side = cells * kCellSize;
    answer.commands.emplace_back(
        Move{{random.between(-9 * side, 10 * side), random.between(-9 * side, 10 * side), 0}});
  }
  if ((tick + agent) % (5 * kTicksPerSecond) == 0)
    answer.commands.emplace_back(Say{"Fine weather today. :-)"});
  return answer;
}

namespace {

using Time = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

struct Setup {
  bool grpc = false;
  int agents = 0;
  Tick ticks = 0;
  bool real_time = false;
};

struct Measured {
  Traffic traffic;
  double microseconds = 0;  ///< Of the server's CPU, for an agent and a tick.
  double megabytes = 0;
  double percentile_99 = 0;  ///< Of how many milliseconds after its due time a batch came in.
  double late_ticks = 0;     ///< Those whose last batch came in after the next was due.
};

double cpu_seconds(int pid) {
  clockid_t clock = 0;
  timespec time{};
  clock_getcpuclockid(pid, &clock);
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double peak_megabytes(int pid) {
  const std::string status = testing::contents_of(fmt::format("/proc/{}/status", pid));
  return std::stod(status.substr(status.find("VmHWM:") + 6)) / 1024;
}

int side_for(int agents) {
  constexpr double kSight = 8;
  constexpr double kInView = 8;
  return static_cast<int>(kSight * std::sqrt(std::numbers::pi * agents / kInView));
}

void judge_timing(std::vector<std::pair<Tick, double>> arrivals, Measured& result) {
  // The schedule is taken to start so that the earliest batch of all was exactly on time.
  const double start = std::ranges::min(arrivals, {}, &std::pair<Tick, double>::second).second;
  Tick last_late = 0;
  for (const auto& [tick, time] : arrivals) {
    if (time - start > kTickMilliseconds && tick > last_late) {
      last_late = tick;
      ++result.late_ticks;
    }
  }
  std::ranges::sort(arrivals, {}, &std::pair<Tick, double>::second);
  result.percentile_99 = arrivals[arrivals.size() * 99 / 100].second - start;
}

Measured measure(const Setup& setup, int pid, int port) {
  const Tick warm = setup.ticks / 10 + 1;
  Measured result;
  Tick newest = 0;
  double cpu_when_warm = 0;
  std::vector<std::pair<Tick, double>> arrivals;
  const auto on_batch = [&](Tick tick) {
    if (setup.real_time && tick >= warm) {
      const double now = Milliseconds(Time::now().time_since_epoch()).count();
      arrivals.emplace_back(tick, now - static_cast<double>(tick * kTickMilliseconds));
    }
    if (tick <= newest) return;
    newest = tick;
    if (tick == warm) cpu_when_warm = cpu_seconds(pid);
    if (tick != setup.ticks - 1) return;
    const auto agent_ticks = static_cast<double>((tick - warm) * setup.agents);
    result.microseconds = (cpu_seconds(pid) - cpu_when_warm) * 1e6 / agent_ticks;
    result.megabytes = peak_megabytes(pid);
  };
  const Load load{setup.agents, side_for(setup.agents), on_batch};
  result.traffic = setup.grpc ? play_by_grpc(port, load) : play_by_text(port, load);
  if (!arrivals.empty()) judge_timing(std::move(arrivals), result);
  return result;
}

void crowd(benchmark::State& state, Setup setup) {
  const std::string agents = std::to_string(setup.agents);
  const std::string ticks = std::to_string(setup.ticks);
  while (state.KeepRunning()) {
    testing::Served server({"crowd", fmt::format("--set=size={}", side_for(setup.agents)),
                            "--wait-for", agents, "--ticks", ticks, "--record=crowd.hamlet",
                            "--log-level=error", setup.real_time ? "--speed=1" : "--speed=max",
                            setup.real_time ? "--deadline=250" : "--deadline=none"});
    const Measured ours = measure(setup, server.pid(), server.port(setup.grpc ? "grpc" : "bot"));
    if (server.finish().status != 0 || ours.traffic.batches != setup.ticks * setup.agents) {
      state.SkipWithError("the server did not send every batch");
      return;
    }
    const std::int64_t bytes = ours.traffic.bytes / ours.traffic.batches;
    testing::Process bare({testing::program_path("crowd_bench"), "floor",
                           setup.grpc ? "grpc" : "text", agents, ticks, std::to_string(bytes),
                           std::to_string(setup.real_time ? kTickMilliseconds : 0)});
    const Measured floor = measure(setup, bare.pid(), std::stoi(bare.read_line()));
    state.counters = {{"batch_bytes", static_cast<double>(bytes)},
                      {"us", ours.microseconds},
                      {"floor_us", floor.microseconds},
                      {"ratio", ours.microseconds / floor.microseconds},
                      {"MB", ours.megabytes}};
    if (!setup.real_time) continue;
    state.counters.insert({{"p99_ms", ours.percentile_99},
                           {"floor_p99_ms", floor.percentile_99},
                           {"late", ours.late_ticks},
                           {"floor_late", floor.late_ticks}});
  }
}

void add(const Setup& setup) {
  const std::string name = fmt::format("crowd/{}/{}",
                                       setup.real_time ? "real_time"
                                       : setup.grpc    ? "grpc"
                                                       : "text",
                                       setup.agents);
  benchmark::RegisterBenchmark(name.c_str(), crowd, setup)->Iterations(1)->Unit(benchmark::kSecond);
}

}  // namespace
}  // namespace hamlet::bench

int main(int argc, char** argv) try {
  using namespace hamlet::bench;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  const std::vector<std::string> words(argv, argv + argc);
  if (words.size() == 7 && words[1] == "floor") {
    const Floor floor{std::stoi(words[3]), std::stoll(words[4]), std::stoul(words[5]),
                      std::chrono::milliseconds(std::stoi(words[6]))};
    words[2] == "grpc" ? serve_grpc_floor(floor) : serve_text_floor(floor);
    return 0;
  }
  for (const int agents : {22, 100, 1000, 10'000})
    add({false, agents, std::max(200'000 / agents, 40)});
  for (const int agents : {100, 1000}) add({true, agents, 100'000 / agents});
  add({false, 100, 80, true});
  add({false, 10'000, std::getenv("HAMLET_FULL_TESTS") != nullptr ? 1200 : 40, true});
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
