// What every built-in world must pass. A new world's folder is enough to enrol it.

#include <list>

#include <gmock/gmock.h>

#include "engine/embed/bot_seat.h"
#include "engine/world/sight.h"
#include "lab/run/run.h"
#include "tests/support/process.h"

namespace hamlet::testing {
namespace {

constexpr Tick kTicks = 160;

/// Does whatever comes into its head, so that worlds with no cast have something to check.
class Wanderer : public Bot {
  void think(Turn& turn) override {
    Random& random = turn.random();
    const Vec3 step{random.between(-900, 900), random.between(-900, 900), 0};
    if (!turn.moving()) turn.go_to(turn.self().location + step);
    if (random.chance(0.1)) turn.move(turn.self().location - step);
    if (random.chance(0.1)) turn.say("hello :-)");
    if (!turn.items().empty()) turn.pick_up(random.pick(turn.items()).id);
    if (!turn.carried().empty() && random.chance(0.2)) turn.drop(turn.carried()[0].id);
    if (!turn.agents().empty() && random.chance(0.05)) turn.follow(random.pick(turn.agents()).name);
  }
};

struct Frames : FrameSink {
  void take(const Frame& frame) override { all.push_back(frame); }
  std::vector<Frame> all;
};

class Conformance : public ::testing::TestWithParam<std::string> {
 protected:
  /// The cast, and two guests if there is room.
  std::vector<Frame> play(std::uint64_t seed) const {
    Session session(spec(), {.seed = seed, .ticks = kTicks, .loss = parse_loss("0.1")});
    Frames frames;
    session.watch(frames);
    std::list<BotSeat> agents;
    for (const std::string& name : spec().cast_names()) {
      agents.emplace_back(session, name, loaded_.cast.make_bot(name));
    }
    for (const char* name : {"Wanda", "Walt"}) {
      if (std::ssize(agents) < spec().seats)
        agents.emplace_back(session, name, std::make_unique<Wanderer>());
    }
    while (!session.at_last_tick()) session.advance();
    session.finish("over");
    return frames.all;
  }

  const WorldSpec& spec() const { return loaded_.spec; }

  lab::LoadedWorld loaded_ = lab::load_world(WorldSource::open(GetParam()));
};

TEST_P(Conformance, OneSeedGivesOneHistoryAndAnotherGivesAnother) {
  const std::vector<Frame> first = play(1);
  EXPECT_TRUE(play(1) == first);
  EXPECT_NE(play(2).back().results.hash, first.back().results.hash);
}

TEST_P(Conformance, ASavedStateContinuesAsTheOriginalDoes) {
  auto world = std::make_unique<World>(spec(), 1);
  for (const Frame& frame : play(1)) {
    if (frame.tick % 16 == 0) world = std::make_unique<World>(spec(), world->state());
    ASSERT_TRUE(world->step(frame.inputs) == frame.results) << "at tick " << frame.tick;
  }
}

TEST_P(Conformance, NobodyLearnsWhatItCannotPerceive) {
  World world(spec(), 1);
  const ChangedMap map(*spec().map);
  const Sight sight(spec().senses, map);
  int sightings = 0;
  for (const Frame& frame : play(1)) {
    world.step(frame.inputs);
    for (const Actor& actor : world.state().actors) {
      if (!actor.present()) continue;
      Batch batch;
      world.perceive(actor.body.id, batch);
      const auto sees = [&](Vec3 spot) {
        return within(spot, actor.body.location, spec().senses.sight) &&
               sight.sees(actor.body, spot);
      };
      for (const Body& other : batch.agents) ASSERT_TRUE(sees(other.location));
      for (const Item& item : batch.items) ASSERT_TRUE(sees(item.location));
      for (const Speech& speech : batch.speech) {
        const Vec3 mouth = world.state().find(speech.from)->body.location;
        const Senses& senses = spec().senses;
        ASSERT_TRUE(senses.hearing != Hearing::kSight || sees(mouth));
        ASSERT_TRUE(senses.hearing != Hearing::kRange ||
                    within(mouth, actor.body.location, senses.hearing_range));
      }
      for (const Event& event : batch.events) {
        if (event.actor.empty() || event.actor == actor.body.name) continue;
        ASSERT_NE(event.kind, event_kind::kFailed);
        ASSERT_NE(event.kind, event_kind::kCue);
        ASSERT_TRUE(event.target == actor.body.name ||
                    sees(world.state().find(event.actor)->body.location))
            << event.kind;
      }
      ++sightings;
    }
  }
  EXPECT_GT(sightings, 0);
}

TEST_P(Conformance, ItsRecordingVerifiesAndGivesTheSameSummary) {
  Process run(
      hamlet_command({"run", GetParam(), "--transport=inproc", "--ticks", std::to_string(kTicks),
                      "--loss=0.1", "--record=it.hamlet", "--json"}));
  const Finished played = run.finish();
  ASSERT_EQ(played.status, 0) << played.err;
  const Finished replayed =
      run_hamlet({"replay", run.folder().path("it.hamlet"), "--verify", "--json"});
  ASSERT_EQ(replayed.status, 0) << replayed.err;
  EXPECT_THAT(replayed.out,
              ::testing::StartsWith(played.out.substr(0, played.out.find(",\"recording\""))));
}

INSTANTIATE_TEST_SUITE_P(Worlds, Conformance, ::testing::ValuesIn(built_in_worlds()),
                         [](const auto& world) { return world.param; });

}  // namespace
}  // namespace hamlet::testing
