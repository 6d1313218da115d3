#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>

#include <benchmark/benchmark.h>
#include <malloc.h>

#include "engine/record/recording.h"
#include "lab/run/run.h"
#include "tests/record/random_frames.h"
#include "tests/support/files.h"

namespace hamlet::testing {
namespace {

constexpr Tick kTicksInAnHour = 3600 * kTicksPerSecond;

const TempDir& folder() {
  static const TempDir folder;
  return folder;
}

double kilobytes_in(const std::string& path) {
  return static_cast<double>(std::ifstream(path, std::ios::ate).tellg()) / 1000;
}

/// Blocks of two ticks, as the recorder's timer makes them at real time. Keyframes stay put.
void copy_in_small_blocks(const std::string& from, const std::string& to) {
  record::BlockReader reader(from);
  record::BlockPacker packer;
  record::FrameDecoder decoder;
  record::FrameEncoder encoder;
  std::ofstream out(to, std::ios::binary);
  for (auto head = reader.head_at(record::BlockReader::kFirstOffset); head;
       head = reader.head_at(head->end())) {
    if (!reader.read_body(*head)) break;
    const record::Block block = reader.unpack(*head);
    if (block.kind != record::BlockKind::kFrames) {
      out << packer.pack(block);
      continue;
    }
    decoder.start(block);
    for (Frame frame; decoder.next(frame);) {
      encoder.add(frame);
      if (encoder.ticks() == 2) out << packer.pack(encoder.seal());
    }
    if (encoder.ticks() != 0) out << packer.pack(encoder.seal());
  }
}

/// It has no end, as after a crash.
std::string long_recording(std::int64_t hours, bool real_time) {
  std::string path = folder().path(std::to_string(hours) + "h.hamlet");
  if (!std::ifstream(path)) {
    RandomFrames random_frames(1);
    Recorder recorder(path, Recorder::IfPresent::kRefuse, random_frames.header());
    for (Tick tick = 0; tick < hours * kTicksInAnHour; ++tick) recorder.take(random_frames.next());
  }
  if (!real_time) return path;
  std::string copy = path + ".real-time";
  if (!std::ifstream(copy)) copy_in_small_blocks(path, copy);
  return copy;
}

const std::string& town_recording() {
  static const std::string path = lab::play(lab::load_world(WorldSource::open("town")),
                                            {.transport = lab::Transport::kInproc,
                                             .server = lab::lockstep_server(),
                                             .record = folder().path("town.hamlet")})
                                      .recording;
  return path;
}

double heap_kilobytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1000;
}

void open_and_seek(benchmark::State& state) {
  const std::string path = long_recording(state.range(0), state.range(1) != 0);
  Random random(1);
  std::clock_t slowest = 0;
  double most_heap = 0;
  for ([[maybe_unused]] auto round : state) {
    const double heap_before = heap_kilobytes();
    const std::clock_t start = std::clock();
    Recording recording(path);
    const Tick tick = random.between(1, static_cast<std::int32_t>(recording.extent().last_tick));
    const Scene scene = recording.seek(tick);
    slowest = std::max(slowest, std::clock() - start);
    most_heap = std::max(most_heap, heap_kilobytes() - heap_before);
    if (scene.tick() != tick) state.SkipWithError("the seek fell short");
  }
  state.counters["slowest_ms"] = 1000.0 * static_cast<double>(slowest) / CLOCKS_PER_SEC;
  state.counters["heap_KB"] = most_heap;
  state.counters["file_KB"] = kilobytes_in(path);
}
BENCHMARK(open_and_seek)
    ->ArgsProduct({{1, 10}, {0, 1}})
    ->ArgNames({"hours", "real_time"})
    ->Iterations(200)
    ->Unit(benchmark::kMillisecond);

void read_town(benchmark::State& state) {
  const std::string& path = town_recording();
  for ([[maybe_unused]] auto round : state) {
    Recording recording(path);
    for (Frame frame; recording.next(frame);) benchmark::DoNotOptimize(frame);
  }
  state.counters["file_KB"] = kilobytes_in(path);
  copy_in_small_blocks(path, path + ".real-time");
  state.counters["real_time_KB"] = kilobytes_in(path + ".real-time");
}
BENCHMARK(read_town)->Unit(benchmark::kMillisecond);

void write_town(benchmark::State& state) {
  Recording recording(town_recording());
  std::vector<Frame> frames;
  for (Frame frame; recording.next(frame);) frames.push_back(frame);
  for ([[maybe_unused]] auto round : state) {
    Recorder recorder(folder().path("copy.hamlet"), Recorder::IfPresent::kOverwrite,
                      recording.header());
    for (const Frame& frame : frames) recorder.take(frame);
  }
}
BENCHMARK(write_town)->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace hamlet::testing
