#include "engine/record/recording.h"

#include <cmath>
#include <fstream>
#include <limits>
#include <thread>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include "hamlet/proto/input_error.h"
#include "proto/limits.h"
#include "tests/record/random_frames.h"
#include "tests/support/files.h"

namespace hamlet::testing {
namespace {

using record::BlockKind;
using record::BlockReader;
using record::Head;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const Ending kEnding{true, "time is up", {{"kisses", std::int64_t{3}}}};

std::vector<Frame> read_all(Recording& recording) {
  std::vector<Frame> frames;
  for (Frame frame; recording.next(frame);) frames.push_back(frame);
  return frames;
}

std::vector<Head> heads_of(const std::string& path) {
  BlockReader reader(path);
  std::vector<Head> heads;
  for (auto head = reader.head_at(BlockReader::kFirstOffset); head;
       head = reader.head_at(head->end())) {
    heads.push_back(*head);
  }
  return heads;
}

class Recorded : public ::testing::Test {
 protected:
  void record(Tick ticks) {
    Recorder recorder(path_, Recorder::IfPresent::kRefuse, random_frames_.header());
    while (std::ssize(frames_) < ticks) recorder.take(frames_.emplace_back(random_frames_.next()));
    recorder.finish(kEnding);
  }

  /// A small file with every kind of block.
  std::string pack_by_hand() {
    RecordingHeader header{.world = "small", .map = {{1, 1, 1}, "."}};
    header.items = random_frames_.header().items;
    record::BlockPacker packer;
    record::FrameEncoder encoder;
    Scene scene(header);
    std::string bytes = packer.pack(record::encode(header));
    for (Tick tick = 1; tick <= 9; ++tick) {
      encoder.add(frames_.emplace_back(random_frames_.next()));
      scene.take(frames_.back());
      if (tick % 3 != 0) continue;
      bytes += packer.pack(encoder.seal());
      if (tick < 9) bytes += packer.pack(record::encode(scene.state()));
    }
    bytes += packer.pack(record::encode(kEnding, 9));
    folder_.write("run.hamlet", bytes);
    return bytes;
  }

  SceneState scene_at(Tick tick) const {
    Scene scene(random_frames_.header());
    for (Tick at = 0; at < tick; ++at) scene.take(frames_[static_cast<std::size_t>(at)]);
    return scene.state();
  }

  TempDir folder_;
  std::string path_ = folder_.path("run.hamlet");
  RandomFrames random_frames_{7};
  std::vector<Frame> frames_;
};

TEST(Scene, AgreesWithTheWorldAtEveryTick) {
  RandomFrames random_frames(3);
  Scene scene(random_frames.header());
  int gifts = 0;
  for (int tick = 0; tick < 3000; ++tick) {
    const Frame frame = random_frames.next();
    scene.take(frame);
    for (const Event& event : frame.results.events) gifts += event.kind == "give" ? 1 : 0;
    const WorldState& world = random_frames.state();
    for (const Figure& figure : scene.state().figures) {
      ASSERT_EQ(figure.present, world.is_present(figure.id));
      ASSERT_EQ(scene.find(figure.name), figure.present ? &figure : nullptr);
      if (!figure.present) continue;
      const Body& body = world.actor(figure.id).body;
      ASSERT_TRUE(std::tie(figure.name, figure.location, figure.yaw, figure.shown) ==
                  std::tie(body.name, body.location, body.yaw, body.shown))
          << "at tick " << frame.tick;
    }
    for (const auto& [item, holder] : scene.state().props) {
      ASSERT_EQ(holder, world.item(item.id).holder);
      ASSERT_TRUE(holder != 0 || item == world.item(item.id).item);
    }
  }
  EXPECT_GT(gifts, 0);
}

TEST(Scene, KeepsTheLatestOfAMindWithinALimit) {
  Scene scene(RecordingHeader{});
  scene.take({.tick = 1,
              .inputs = {.arrivals = {{1, "Ada"}}},
              .reports = {{1,
                           {.transitions = {{"", "wait", "start"}, {"wait", "walk", "bored"}},
                            .levels = {{"mood", "pleasure", 0.1}, {"emotion", "joy", 0.2}},
                            .notes = {{"goal", "park"}, {"companion", "Bo"}}}}}});
  scene.take({.tick = 2,
              .reports = {{1, {.levels = {{"emotion", "joy", 0.5}}, .notes = {{"goal", ""}}}}}});
  const MindState& mind = scene.find("Ada")->mind;
  EXPECT_EQ(mind, (MindState{{"wait", "walk", "bored"},
                             1,
                             {{"emotion", "joy", 0.5}, {"mood", "pleasure", 0.1}},
                             {{"companion", "Bo"}}}));
  Report flood;
  for (int i = 0; i < 2000; ++i) {
    flood.levels.push_back({"many", std::to_string(i), 1});
    flood.notes.push_back({std::to_string(i), true});
  }
  scene.take({.tick = 3, .reports = {{1, flood}}});
  EXPECT_EQ(mind.levels.size(), MindState::kMostEntries);
  EXPECT_EQ(mind.notes.size(), MindState::kMostEntries);
}

TEST(Scene, AKeyframeKeepsWhatRuleModulesShow) {
  const RecordingHeader header{.map = {{2, 2, 1}, "...."}, .items = {{1, "rose", {}}}};
  Scene scene(header);
  Frame frame{.tick = 1, .inputs = {.arrivals = {{1, "Ada"}, {2, "Bo"}}}};
  frame.results.events = {{.kind = "vanish", .item = Item{1, "rose", {}}},
                          {.kind = "appear", .item = Item{2, "bomb", {5, 6, 7}}}};
  frame.results.scores = {{1, 0}};
  frame.results.display = {.fields = {{"fire", {2}, {9}}},
                           .marks = {{"bell", "alarm", {1, 2, 3}, "Out!"}},
                           .figures = {{"alive", std::int64_t{2}}}};
  scene.take(frame);
  const SceneState& state = scene.state();
  EXPECT_EQ(state.props, (std::vector<Prop>{{{2, "bomb", {5, 6, 7}}, 0}}));
  EXPECT_EQ(state.figures[0].score, 0);
  EXPECT_EQ(state.figures[1].score, std::nullopt);
  EXPECT_EQ(state.display.fields.at("fire"), (Field{0, 0, 9, 0}));
  EXPECT_TRUE(record::decode_keyframe(record::encode(state), 4) == state);
}

TEST_F(Recorded, GivesBackAllThatWentIn) {
  record(1500);
  Recording recording(path_);
  EXPECT_TRUE(recording.header() == random_frames_.header());
  EXPECT_TRUE(read_all(recording) == frames_);
  EXPECT_EQ(recording.ending(), kEnding);
  EXPECT_EQ(recording.damage(), "");
}

TEST_F(Recorded, KeepsLevelsBitForBit) {
  const std::vector<double> values{0.001, -0.0, 1.0 / 3, 1e300, -999999999.999, 5e-324, 0.001};
  {
    Recorder recorder(path_, Recorder::IfPresent::kRefuse, random_frames_.header());
    Tick tick = 0;
    for (const double value : values) {
      recorder.take({++tick, {}, {}, {}, {{1, {.levels = {{"ab", "c", value}, {"a", "bc", 2}}}}}});
    }
  }
  Recording recording(path_);
  const std::vector<Frame> frames = read_all(recording);
  ASSERT_EQ(frames.size(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::vector<Level>& levels = frames[i].reports.at(0).report.levels;
    EXPECT_EQ(levels, (std::vector<Level>{{"ab", "c", values[i]}, {"a", "bc", 2}}));
    EXPECT_EQ(std::signbit(levels[0].value), std::signbit(values[i]));
  }
}

TEST_F(Recorded, KeepsNamesThatAreNotUtf8) {
  RecordingHeader header = random_frames_.header();
  header.world = header.main_file = "caf\xe9";
  header.files["caf\xe9"] = "\xff";
  header.overrides = {"name=caf\xe9"};
  header.past = {{40, 3, parse_loss("0.5"), header.overrides, {{{"Ada", "caf\xe9", 7}}}}};
  header.players.emplace();
  header.ticks = 99;
  Recorder(path_, Recorder::IfPresent::kRefuse, header).finish({false, "caf\xe9"});
  Recording recording(path_);
  EXPECT_TRUE(recording.header() == header);
  EXPECT_EQ(recording.extent().ending.value().reason, "caf\xe9");
}

TEST_F(Recorded, SeeksToTheSceneThatReadingFromTheStartGives) {
  record(4000);
  std::vector<Tick> ticks{4000, 0, 1, 3999, 777, 2};
  for (const Head& head : heads_of(path_)) {
    if (head.kind != BlockKind::kKeyframe) continue;
    ticks.insert(ticks.end(), {head.first_tick, head.first_tick - 1, head.first_tick - 2});
  }
  ASSERT_GE(ticks.size(), 15U);
  Recording recording(path_);
  for (const Tick tick : ticks) {
    EXPECT_TRUE(recording.seek(tick).state() == scene_at(tick)) << tick;
    EXPECT_EQ(recording.extent().last_tick, 4000);
    Frame frame;
    ASSERT_EQ(recording.next(frame), tick < 4000);
    EXPECT_TRUE(tick == 4000 || frame == frames_[static_cast<std::size_t>(tick)]) << tick;
  }
  EXPECT_EQ(recording.seek(std::numeric_limits<Tick>::max()).tick(), 4000);
  EXPECT_EQ(recording.seek(-5).tick(), 0);
  EXPECT_EQ(recording.extent().ending, kEnding);
}

TEST_F(Recorded, ASeekReadsNoFramesBeforeItsKeyframe) {
  record(1500);
  std::string bytes = contents_of(path_);
  bytes[static_cast<std::size_t>(heads_of(path_)[1].end() - 1)] ^= 1;
  Recording recording(folder_.write("damaged.hamlet", bytes));
  EXPECT_TRUE(recording.seek(1400).state() == scene_at(1400));
  EXPECT_EQ(recording.seek(100).tick(), 0);
  EXPECT_THAT(recording.damage(), HasSubstr("after tick 0"));
}

TEST_F(Recorded, CutAtAnyByteItOpensUpToItsLastWholeBlock) {
  const std::string bytes = pack_by_hand();
  const std::vector<Head> heads = heads_of(path_);
  for (std::int64_t size = std::ssize(bytes) - 1; size >= 0; --size) {
    ASSERT_EQ(::truncate(path_.c_str(), size), 0);
    if (size < heads[0].end()) {
      ASSERT_THAT([&] { Recording{path_}; }, ThrowsMessage<InputError>(HasSubstr("incomplete")));
      continue;
    }
    Tick whole = 0;
    for (const Head& head : heads) whole += head.end() <= size ? head.ticks : 0;
    Recording recording(path_);
    ASSERT_TRUE(read_all(recording) == std::vector(frames_.begin(), frames_.begin() + whole));
    ASSERT_FALSE(recording.ending() || recording.extent().ending) << size;
    ASSERT_EQ(recording.damage(), "") << size;
    ASSERT_EQ(recording.extent().last_tick, whole) << size;
    ASSERT_TRUE(recording.seek(9).state() == scene_at(whole)) << size;
  }
}

TEST_F(Recorded, DamageToAnyByteIsLocated) {
  const std::string bytes = pack_by_hand();
  for (const Head& head : heads_of(path_)) {
    const std::string place = "the block at byte " + std::to_string(head.offset) + ':';
    for (std::int64_t at = head.offset; at < head.end(); ++at) {
      std::string damaged = bytes;
      char& byte = damaged[static_cast<std::size_t>(at)];
      byte = static_cast<char>(byte ^ (1 << (at % 8)));
      std::fstream(path_, std::ios::in | std::ios::out | std::ios::binary) << damaged;
      if (head.kind == BlockKind::kHeader) {
        ASSERT_THAT([&] { Recording{path_}; }, ThrowsMessage<InputError>(HasSubstr(place)));
        continue;
      }
      Recording recording(path_);
      ASSERT_EQ(std::ssize(read_all(recording)), head.first_tick - 1);
      ASSERT_THAT(recording.damage(), HasSubstr(place));
      ASSERT_FALSE(recording.ending());
      const Scene scene = recording.seek(5);
      ASSERT_TRUE(scene.state() == scene_at(scene.tick()));
      ASSERT_TRUE(scene.tick() == 5 || !recording.damage().empty());
    }
  }
}

TEST_F(Recorded, NonsenseUnderAGoodChecksumIsDamageOrAFrame) {
  record::FrameEncoder encoder;
  for (int tick = 0; tick < 20; ++tick) encoder.add(random_frames_.next());
  const record::Block sound = encoder.seal();
  Random random(1);
  int refused = 0;
  // Protocol Buffers complain of each string that is not UTF-8.
  ::testing::internal::CaptureStderr();
  for (int trial = 0; trial < 500; ++trial) {
    record::Block block = sound;
    const int at = random.between(0, static_cast<int>(block.payload.size()) - 1);
    block.payload[static_cast<std::size_t>(at)] = static_cast<char>(random.between(0, 127));
    record::FrameDecoder decoder;
    decoder.start(block);
    Scene scene(RecordingHeader{});
    try {
      for (Frame frame; decoder.next(frame);) scene.take(frame);
      ASSERT_EQ(scene.tick(), 20);
    } catch (const record::Damage&) {
      ++refused;
    }
  }
  ::testing::internal::GetCapturedStderr();
  EXPECT_GT(refused, 0);
}

TEST_F(Recorded, ASeekPassesOverAKeyframeThatIsAheadOfTheBlocksThatNameIt) {
  record::BlockPacker packer;
  record::FrameEncoder encoder;
  std::string bytes = packer.pack(record::encode(random_frames_.header()));
  bytes += packer.pack(record::encode(SceneState{.tick = 50}));
  for (int tick = 0; tick < 9; ++tick) {
    encoder.add(random_frames_.next());
    bytes += packer.pack(encoder.seal());
  }
  Recording recording(folder_.write("run.hamlet", bytes));
  EXPECT_EQ(recording.seek(8).tick(), 0);
  EXPECT_THAT(recording.damage(), HasSubstr("ticks are missing"));
}

TEST_F(Recorded, AHeaderWhoseMapLacksCellsIsDamage) {
  const record::Block header = record::encode(RecordingHeader{.map = {{4096, 4096, 1}, "."}});
  EXPECT_THROW(record::decode_header(header), record::Damage);
}

TEST_F(Recorded, FollowsAFileThatGrows) {
  const std::string bytes = pack_by_hand();
  const auto half = static_cast<std::size_t>(heads_of(path_)[3].offset + 50);
  Recording recording(folder_.write("growing.hamlet", bytes.substr(0, half)));
  EXPECT_EQ(recording.extent().last_tick, 3);
  EXPECT_EQ(recording.seek(8).tick(), 3);
  std::ofstream(folder_.path("growing.hamlet"), std::ios::app) << bytes.substr(half);
  EXPECT_EQ(recording.extent().last_tick, 9);
  EXPECT_TRUE(recording.seek(8).state() == scene_at(8));
}

TEST_F(Recorded, RefusesANewerVersionAndOtherFilesByName) {
  std::string bytes = pack_by_hand();
  bytes[10] = 9;
  EXPECT_THAT(
      [&] { Recording{folder_.write("new.hamlet", bytes)}; },
      ThrowsMessage<InputError>(HasSubstr("new.hamlet: the recording has format version 9")));
  EXPECT_THAT([&] { Recording{folder_.write("notes.txt", "Dear diary")}; },
              ThrowsMessage<InputError>(HasSubstr("notes.txt: not a Hamlet recording")));
  EXPECT_THAT([&] { Recording{folder_.path()}; },
              ThrowsMessage<InputError>(HasSubstr("Is a directory")));
}

TEST_F(Recorded, ReplacesAFileOnlyWhenAsked) {
  folder_.write("run.hamlet", "precious");
  const RecordingHeader header = random_frames_.header();
  EXPECT_THAT([&] { Recorder(path_, Recorder::IfPresent::kRefuse, header); },
              ThrowsMessage<RecordingExists>(HasSubstr("exists")));
  EXPECT_EQ(Recorder(path_, Recorder::IfPresent::kNumber, header).path(),
            folder_.path("run-2.hamlet"));
  EXPECT_THAT([&] { Recorder(path_, Recorder::IfPresent::kOverwrite, header); },
              ThrowsMessage<InputError>(HasSubstr("it is not a recording")));
  EXPECT_EQ(contents_of(path_), "precious");
}

TEST_F(Recorded, RecordersThatRaceForANameEachGetTheirOwn) {
  constexpr std::size_t kRacers = 4;
  constexpr std::size_t kEach = 10;
  const RecordingHeader header{.map = {{1, 1, 1}, "."}};
  {
    std::vector<std::jthread> racers;
    racers.reserve(kRacers);
    for (std::size_t i = 0; i < kRacers; ++i) {
      racers.emplace_back([&] {
        for (std::size_t made = 0; made < kEach; ++made) {
          Recorder(path_, Recorder::IfPresent::kNumber, header).take({.tick = 1});
        }
      });
    }
  }
  for (std::size_t number = 2; number <= kRacers * kEach; ++number) {
    Recording recording(folder_.path("run-" + std::to_string(number) + ".hamlet"));
    EXPECT_EQ(recording.extent().last_tick, 1);
  }
}

TEST_F(Recorded, OpensHoweverWellItPacks) {
  Frame frame{.tick = 1};
  const Report flood{.appraisals = std::vector<Appraisal>(limits::kReportBytes / 8)};
  for (AgentId agent = 1; agent <= 40; ++agent) frame.reports.push_back({agent, flood});
  const RecordingHeader header{.map = {{1, 1, 1}, "."}};
  Recorder(path_, Recorder::IfPresent::kRefuse, header).take(frame);
  Recording recording(path_);
  EXPECT_EQ(read_all(recording).size(), 1U);

  // It is the recorder's padding that lets it open.
  BlockReader reader(path_);
  const record::Head head = heads_of(path_)[1];
  ASSERT_TRUE(reader.read_body(head));
  const record::Block block = reader.unpack(head);
  record::BlockPacker packer;
  std::string bytes = packer.pack(record::encode(header));
  Recording bare(folder_.write("bare.hamlet", bytes.append(packer.pack(block))));
  EXPECT_EQ(read_all(bare).size(), 0U);
  EXPECT_THAT(bare.damage(), HasSubstr("unpacks to far more"));
}

TEST_F(Recorded, ItsExtentPassesOverADamagedLastBlock) {
  std::string bytes = pack_by_hand();
  const Head last = heads_of(path_).back();
  bytes[static_cast<std::size_t>(last.end() - 1)] ^= 1;
  Recording recording(folder_.write("damaged.hamlet", bytes));
  EXPECT_EQ(recording.extent().last_tick, 9);
}

TEST_F(Recorded, WhenTheDiskFillsItSaysSoAndKeepsWhatFitted) {
  rlimit before{};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small{30'000, before.rlim_max};
  ASSERT_EQ(::setrlimit(RLIMIT_FSIZE, &small), 0);
  std::string failure;
  try {
    record(3000);
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  ASSERT_EQ(::setrlimit(RLIMIT_FSIZE, &before), 0);
  EXPECT_THAT(failure, HasSubstr("is not whole"));
  Recording recording(path_);
  const std::vector<Frame> kept = read_all(recording);
  ASSERT_FALSE(kept.empty());
  EXPECT_TRUE(std::equal(kept.begin(), kept.end(), frames_.begin()));
  EXPECT_FALSE(recording.ending());
  EXPECT_EQ(recording.damage(), "");
}

}  // namespace
}  // namespace hamlet::testing
