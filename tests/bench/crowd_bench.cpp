// The server's cost for a crowd, beside that of a bare server that sends as many bytes.
// docs/studies/performance.md gives the method.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include "hamlet/proto/random.h"
#include "tests/bench/crowd.h"
#include "tests/bench/usage.h"
#include "tests/support/served.h"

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
  Transport transport = Transport::kText;
  int agents = 0;
  Tick ticks = 0;
  bool real_time = false;
  bool floor_only_if_late = false;
};

struct Timing {
  double percentile_99 = 0;  ///< Of how many milliseconds after its due time a batch came in.
  double late_ticks = 0;     ///< Those whose last batch came in after the next was due.
  double drift = 0;          ///< The least delay in the last tenth, less that in the first.
};

struct Measured {
  std::int64_t batches = 0;
  std::int64_t batch_bytes = 0;  ///< The mean.
  double microseconds = 0;       ///< Of the server's CPU, for an agent and a tick.
  double megabytes = 0;
  Timing timing;
};

struct Receipt {
  Tick tick = 0;
  double offset = 0;  ///< When it was read, less its world time, in milliseconds.
};

int side_for(int agents) {
  constexpr double kSight = 8;
  constexpr double kInView = 8;
  return static_cast<int>(kSight * std::sqrt(std::numbers::pi * agents / kInView));
}

Timing judge_timing(std::span<Receipt> receipts) {
  const auto earliest = [](std::span<const Receipt> some) {
    return std::ranges::min(some, {}, &Receipt::offset).offset;
  };
  // The schedule is taken to start so that the earliest batch of all was exactly on time.
  const double start = earliest(receipts);
  const std::size_t tenth = receipts.size() / 10;
  Timing timing{.drift = earliest(receipts.last(tenth)) - earliest(receipts.first(tenth))};
  Tick last_late = 0;
  for (const auto& [tick, offset] : receipts) {
    if (offset - start > kTickMilliseconds && tick > last_late) {
      last_late = tick;
      ++timing.late_ticks;
    }
  }
  const auto at_99 = receipts.begin() + std::ssize(receipts) * 99 / 100;
  std::ranges::nth_element(receipts, at_99, {}, &Receipt::offset);
  timing.percentile_99 = at_99->offset - start;
  return timing;
}

Measured measure(const Setup& setup, Usage server, int port) {
  const Tick warm = setup.real_time ? 2 : setup.ticks / 10 + 1;
  Measured result;
  Tick newest = 0;
  double cpu_when_warm = 0;
  std::int64_t bytes_when_warm = 0;
  std::vector<Receipt> receipts;
  if (setup.real_time) receipts.reserve(static_cast<std::size_t>(setup.ticks * setup.agents));
  const auto on_batch = [&](int /*agent*/, Tick tick, std::size_t bytes) {
    ++result.batches;
    if (tick < warm) return;
    bytes_when_warm += static_cast<std::int64_t>(bytes);
    if (setup.real_time) {
      const double now = Milliseconds(Time::now().time_since_epoch()).count();
      receipts.push_back({tick, now - static_cast<double>(tick * kTickMilliseconds)});
    }
    if (tick <= newest) return;
    newest = tick;
    if (tick == warm) cpu_when_warm = server.cpu_seconds();
    if (tick != setup.ticks - 1) return;
    const auto agent_ticks = static_cast<double>((tick - warm) * setup.agents);
    result.microseconds = (server.cpu_seconds() - cpu_when_warm) * 1e6 / agent_ticks;
    result.megabytes = server.peak_megabytes();
  };
  play_load(setup.transport, port, {setup.agents, side_for(setup.agents), on_batch});
  result.batch_bytes = bytes_when_warm / ((setup.ticks - warm + 1) * setup.agents);
  if (!receipts.empty()) result.timing = judge_timing(receipts);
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
    const Measured ours = measure(setup, {server.pid()}, server.port(port_of(setup.transport)));
    if (server.finish().status != 0 || ours.batches != setup.ticks * setup.agents) {
      state.SkipWithError("the server did not send every batch");
      return;
    }
    const auto count_timing = [&](const std::string& whose, const Timing& timing) {
      if (!setup.real_time) return;
      state.counters.insert({{whose + "p99_ms", timing.percentile_99},
                             {whose + "late", timing.late_ticks},
                             {whose + "drift_ms", timing.drift}});
    };
    state.counters = {{"batch_bytes", static_cast<double>(ours.batch_bytes)},
                      {"us", ours.microseconds},
                      {"MB", ours.megabytes}};
    count_timing("", ours.timing);
    if (setup.floor_only_if_late && ours.timing.late_ticks == 0) continue;
    // WebSocket is held against the floor of text.
    Setup plain = setup;
    if (plain.transport == Transport::kWebSocket) plain.transport = Transport::kText;
    testing::Process bare({testing::program_path("crowd_bench"), "floor", name_of(plain.transport),
                           agents, ticks, std::to_string(ours.batch_bytes),
                           std::to_string(setup.real_time ? kTickMilliseconds : 0)});
    const Measured floor = measure(plain, {bare.pid()}, std::stoi(bare.read_line()));
    state.counters["floor_us"] = floor.microseconds;
    state.counters["ratio"] = ours.microseconds / floor.microseconds;
    count_timing("floor_", floor.timing);
  }
}

void add(std::string_view group, const Setup& setup) {
  const auto name = fmt::format("{}/{}/{}", group, name_of(setup.transport), setup.agents);
  benchmark::RegisterBenchmark(name.c_str(), crowd, setup)->Iterations(1)->Unit(benchmark::kSecond);
}

void add_crowd_cases() {
  for (const int agents : {22, 100, 300, 1000, 3000, 10'000}) {
    add("cost", {Transport::kText, agents, std::max(60'000 / agents, 20)});
  }
  for (const int agents : {100, 1000})
    add("cost", {Transport::kWebSocket, agents, 60'000 / agents});
  for (const int agents : {100, 1000}) add("cost", {Transport::kGrpc, agents, 25'000 / agents});
  for (const auto transport : {Transport::kText, Transport::kGrpc})
    add("real_time", {transport, 100, 80, true});
  add("real_time", {Transport::kText, 10'000, 40, true});
  add("five_minutes", {Transport::kText, 10'000, 300 * kTicksPerSecond + 1, true, true});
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
  add_crowd_cases();
  add_endurance_cases();
  add_session_cases();
  benchmark::SetBenchmarkFilter("-five_minutes");  // Unless a flag says otherwise.
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
