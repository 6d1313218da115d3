// The public engine, as a program that embeds it sees it.

#include "hamlet/engine/engine.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "hamlet/lab/built_in_cast.h"
#include "tests/support/process.h"

namespace hamlet::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

/// All that it remembers is in its Turn, and what it hears decides where it goes.
class Chatterer : public Bot {
  void think(Turn& turn) override {
    Random& random = turn.random();
    const auto reach = static_cast<int>(600 + 100 * turn.memory().everyone().size());
    if (!turn.moving() || !turn.heard().empty()) {
      turn.go_to(turn.self().location +
                 Vec3{random.between(-reach, reach), random.between(-reach, reach), 0});
    }
    if (random.chance(0.3)) turn.say("hello");
    if (!turn.items().empty()) turn.pick_up(random.pick(turn.items()).id);
  }
};

Engine chattering(const WorldDefinition& world) {
  Engine engine(world, {.seed = 5, .ticks = 120, .loss = parse_loss("0.2")});
  for (const char* name : {"Ada", "Bo"}) engine.seat(name, std::make_shared<Chatterer>());
  return engine;
}

auto refused(const std::string& text) { return ThrowsMessage<InputError>(HasSubstr(text)); }
auto mistimed(const std::string& text) { return ThrowsMessage<std::logic_error>(HasSubstr(text)); }

TEST(Engine, TheBuiltInCastTellsTheStoryThatItTellsOverSockets) {
  const BuiltInCast town("town");
  const auto hash_of = [&](std::uint64_t seed) {
    Engine engine(town.world(), {.seed = seed, .ticks = 600, .loss = parse_loss("0.1")});
    town.seat_all(engine, {"clementine"});
    engine.run();
    return fmt::format("{:016x}", engine.hash());
  };
  const std::string hash = hash_of(3);
  EXPECT_NE(hash_of(4), hash);
  EXPECT_EQ(hash_of(3), hash);
  EXPECT_THAT(run_hamlet({"run", "town", "--seed=3", "--ticks=600", "--loss=0.1", "--json",
                          "--without=Clementine", "--transport=text"})
                  .out,
              HasSubstr(hash));
}

TEST(Engine, AMindOutlivesItsCast) {
  Engine engine(WorldDefinition("town"), {.ticks = 200});
  for (const char* name : {"Bruno", "Anne"}) engine.seat(name, BuiltInCast("town").make_bot(name));
  std::size_t lines = 0;
  while (engine.step()) lines += engine.speech().size();
  EXPECT_GT(lines, 0U);
  EXPECT_TRUE(engine.timed_out());
}

TEST(Engine, ASteeredAgentActsPerceivesAndScores) {
  Engine engine(
      WorldDefinition("sandbox", {"scores.cook={reach='kitchen',points=3}", "ending.score=3"}));
  const AgentId ada = engine.join("Ada", {{"hat", std::string("red")}});
  EXPECT_EQ(engine.score(ada), 0);
  engine.send(ada, GoTo{"kitchen"});
  engine.send(ada, Say{"off I go"});
  ASSERT_TRUE(engine.step());
  EXPECT_THAT(engine.speech(), ElementsAre(Field(&Speech::text, "off I go")));
  EXPECT_THAT(engine.events(), Contains(Field(&Event::kind, "join")));
  EXPECT_EQ(text_attribute(engine.bodies().at(0).shown, "hat"), "red");
  EXPECT_TRUE(engine.batch(ada).moving);
  engine.run();
  EXPECT_EQ(engine.batch(ada).place, "kitchen");
  EXPECT_TRUE(engine.batch(ada).last);
  EXPECT_EQ(engine.score(ada), 3);
  EXPECT_THAT(engine.outcome(), Contains(Attribute{"score.Ada", std::int64_t{3}}));
  EXPECT_THAT(engine.ending(), HasSubstr("Ada"));
  EXPECT_FALSE(engine.timed_out());
}

void expect_long_steps_to_join_short_ones(const WorldDefinition& world) {
  Engine by_one = chattering(world);
  Engine by_seven = chattering(world);
  const AgentId cy = by_one.join("Cy");
  by_seven.join("Cy");
  std::size_t heard = 0;
  for (Random random(1); !by_one.is_over();) {
    const GoTo go{random.pick(by_one.welcome(cy).places).name};
    by_one.send(cy, go);
    by_seven.send(cy, go);
    Batch joined;
    for (int tick = 0; tick < 7 && !by_one.is_over(); ++tick) {
      by_one.step();
      Batch next = by_one.batch(cy);
      next.speech.insert(next.speech.begin(), joined.speech.begin(), joined.speech.end());
      next.events.insert(next.events.begin(), joined.events.begin(), joined.events.end());
      joined = next;
    }
    ASSERT_EQ(by_seven.step(7), !by_one.is_over());
    ASSERT_TRUE(by_seven.batch(cy) == joined) << "at tick " << joined.tick;
    heard += joined.speech.size();
  }
  EXPECT_GT(heard, 0U);
  EXPECT_EQ(by_seven.hash(), by_one.hash());
}

TEST(Engine, AStepOfSeveralTicksGivesTheLastBatchWithAllSpeechAndEvents) {
  expect_long_steps_to_join_short_ones(WorldDefinition("sandbox", {"doors.gate.at=[12,4]"}));
  expect_long_steps_to_join_short_ones(WorldDefinition("sandbox", {"network.delay=1"}));
  Engine engine(WorldDefinition("sandbox"));
  EXPECT_THAT([&] { engine.step(0); }, refused("1 or more"));
}

TEST(Engine, WithoutAHashItPlaysAlikeAndRefusesToRecord) {
  Engine engine(WorldDefinition("sandbox"), {.keeps_hash = false});
  EXPECT_THAT([&] { engine.record("unused.hamlet"); }, mistimed("keeps_hash"));
  EXPECT_THAT([&] { return Engine(engine.save()).hash(); }, mistimed("keeps_hash"));
  Engine usual(WorldDefinition("sandbox"));
  for (Engine* each : {&engine, &usual}) {
    each->send(each->join("Ada"), GoTo{"vault"});
    each->step(20);
  }
  EXPECT_TRUE(engine.bodies() == usual.bodies());
}

class Restoring : public ::testing::TestWithParam<std::vector<std::string>> {};

TEST_P(Restoring, EveryMomentLeadsToTheSameEnd) {
  const std::vector<std::string>& words = GetParam();
  Engine engine = chattering(WorldDefinition(words[0], {words.begin() + 1, words.end()}));
  std::vector<Engine::Snapshot> moments{engine.save()};
  while (engine.step()) {
    if (engine.tick() % 17 == 1) moments.push_back(engine.save());
  }
  moments.push_back(engine.save());
  const std::uint64_t hash = engine.hash();
  const Attributes outcome = engine.outcome();
  for (const Engine::Snapshot& moment : moments) {
    engine.restore(moment);
    engine.run();
    EXPECT_EQ(engine.hash(), hash);
    EXPECT_EQ(engine.outcome(), outcome);
  }
}

INSTANTIATE_TEST_SUITE_P(Engine, Restoring,
                         ::testing::ValuesIn(std::vector<std::vector<std::string>>{
                             {"gather"},
                             {"fire"},
                             {"sandbox", "network={delay=1,jitter=1,duplicate=0.2}"},
                             {"sandbox",
                              "director.nag={when={time=2},every=3,do={announce='hurry'}}"}}));

TEST(Engine, BranchesGoTheirOwnWaysWithTheSeatsAndCommandsOfTheirMoment) {
  std::optional<Engine> trunk(std::in_place, WorldDefinition("sandbox"));
  const AgentId ada = trunk->join("Ada");
  const AgentId bo = trunk->join("Bo");
  trunk->step();
  trunk->send(ada, Say{"waiting"});
  trunk->leave(bo);
  const Engine::Snapshot moment = trunk->save();
  trunk.reset();

  Engine left(moment);
  Engine right(moment);
  EXPECT_EQ(right.batch(ada).tick, 1);
  left.send(ada, GoTo{"vault"});
  left.join("Cy");
  left.step();
  right.step();
  EXPECT_TRUE(left.batch(ada).moving);
  EXPECT_FALSE(right.batch(ada).moving);
  EXPECT_THAT(right.speech(), ElementsAre(Field(&Speech::text, "waiting")));
  EXPECT_THAT(right.bodies(), ElementsAre(Field(&Body::name, "Ada")));
  EXPECT_THAT(left.bodies(), ElementsAre(Field(&Body::name, "Ada"), Field(&Body::name, "Cy")));
}

TEST(Engine, RefusesToSaveTheBuiltInMinds) {
  const BuiltInCast town("town");
  Engine engine(town.world());
  const AgentId anne = engine.seat("Anne", town.make_bot("Anne"));
  EXPECT_THAT([&] { engine.save(); },
              ::testing::ThrowsMessage<std::logic_error>(::testing::HasSubstr("Anne's mind")));
  engine.leave(anne);
  EXPECT_NO_THROW(engine.save());
}

TEST(Engine, ItsRecordingVerifiesAndForks) {
  const TempDir folder;
  const std::string path = folder.path("town.hamlet");
  const BuiltInCast town("town");
  Engine engine(town.world(), {.seed = 2, .ticks = 300});
  town.seat_all(engine);
  engine.record(path);
  engine.run();
  const std::string hash = fmt::format("{:016x}", engine.hash());
  for (const char* flag : {"--verify", "--fork=100"}) {
    const Finished replay = run_hamlet({"replay", path, flag, "--json"});
    EXPECT_EQ(replay.status, 0) << replay.err;
    EXPECT_THAT(replay.out, HasSubstr(hash));
  }
}

TEST(Engine, ARecordingThatIsAbandonedKeepsEveryTick) {
  const TempDir folder;
  const std::string path = folder.path("cut.hamlet");
  {
    Engine engine = chattering(WorldDefinition("sandbox"));
    engine.record(path);
    EXPECT_THAT([&] { engine.restore(engine.save()); }, mistimed("one history"));
    while (engine.tick() < 9) engine.step();
  }
  EXPECT_THAT(run_hamlet({"replay", path}).out,
              HasSubstr("cut short at 0:02 (9 ticks): the engine was destroyed"));
  EXPECT_THAT([&] { Engine(WorldDefinition("sandbox")).record(path); },
              refused("exists; choose another name, or call record() with overwrite = true"));
}

TEST(Engine, KeysThatAWorldsFilesHoldForMindsAreNoMistakes) {
  for (const char* name : {"town", "fire", "school", "quest"}) {
    EXPECT_TRUE(Engine(WorldDefinition(name, {"ticks=2"})).step()) << name;
  }
  EXPECT_NO_THROW(WorldDefinition("town", {"cast.Anne.attracted_to=female"}));
  EXPECT_NO_THROW(WorldDefinition("sandbox", {"rules.tag={}"}));
}

TEST(Engine, MistakesAreNamedAndChangeNothing) {
  EXPECT_THAT([] { WorldDefinition("twon"); }, refused("did you mean 'town'"));
  EXPECT_THAT([] { WorldDefinition("sandbox", {"rules.teg={}"}); }, refused("'tag'"));
  EXPECT_THAT([] { WorldDefinition("town", {"tciks=5"}); }, refused("did you mean 'ticks'"));
  EXPECT_THAT([] { WorldDefinition("town", {"senses.sihgt=5"}); }, refused("'sight'"));
  EXPECT_THAT([] { WorldDefinition("town", {"cast.Anne.feelins=1"}); }, refused("'feelings'"));
  EXPECT_THAT([] { BuiltInCast("town", {"tciks=5"}); }, refused("'ticks'"));
  const BuiltInCast sandbox("sandbox", {"seats=2"});
  EXPECT_THAT([&] { Engine(sandbox.world(), {.ticks = -1}); }, refused("ticks must be"));
  EXPECT_THAT([&] { Engine(sandbox.world(), {.loss = {{0, 2, 0}}}); }, refused("not 2"));

  Engine engine(sandbox.world());
  const AgentId ada = engine.join("Ada");
  EXPECT_THAT([&] { sandbox.seat_all(engine, {"Zed"}); }, refused("'Zed'"));
  EXPECT_THAT([&] { engine.join("ada"); }, refused("already here"));
  EXPECT_THAT([&] { engine.join("two words"); }, refused("a name"));
  EXPECT_THAT([&] { engine.seat("Bo", nullptr); }, refused("null"));
  const AgentId bo = engine.seat("Bo", std::make_shared<Chatterer>());
  EXPECT_THAT([&] { engine.join("Cy"); }, refused("all 2 seats"));
  EXPECT_THAT([&] { engine.send(bo, Stop{}); }, refused("use join()"));
  EXPECT_THAT([&] { engine.batch(9); }, refused("nobody has seat 9"));
  EXPECT_THAT([&] { engine.leave(0); }, refused("nobody has seat 0"));
  EXPECT_THAT([&] { engine.send(ada, Follow{"Bo", -1}); }, refused("the distance"));
  const auto flood = [&] {
    for (int i = 0; i < 1000; ++i) engine.send(ada, Stop{});
  };
  EXPECT_THAT(flood, refused("commands a tick"));
  EXPECT_THAT([&] { engine.send(ada, Follow{"Bo", -1}); }, refused("the distance"));
  EXPECT_THAT([&] { engine.send(ada, Stop{}); }, refused("commands a tick"));
  engine.step();
  EXPECT_EQ(engine.bodies().size(), 2U);
  EXPECT_THAT([&] { engine.record("late.hamlet"); }, mistimed("before the first step"));
  EXPECT_THAT(engine.ending(), IsEmpty());
  engine.end("enough");
  EXPECT_THAT([&] { engine.step(); }, mistimed("step(): the session is over: enough"));
}

}  // namespace
}  // namespace hamlet::testing
