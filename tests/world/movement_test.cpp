// Bodies and senses, on maps small enough to check by eye.

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "engine/world/angles.h"
#include "engine/world/strides.h"
#include "tests/world/playground.h"

namespace hamlet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kTwoRooms = R"(
....#....
....#....
....#....
.........)";

/// Stairs in the first row and a ladder in the last, with a hole in the upper floor between them.
constexpr const char* kHouse = R"(
..>#.
.....
H....
layer 1
.....
.~...
.....)";

TEST(Move, RunsAtTheWorldsSpeedAndFacesItsWay) {
  Playground play(kTwoRooms);
  const AgentId ada = play.join("Ada", {0, 0});
  const Batch batch = play.obey(ada, Move{{100, 700, 100}});
  EXPECT_EQ(batch.self.location, (Vec3{100, 210, 100}));
  EXPECT_EQ(batch.self.velocity, (Vec3{0, 440, 0}));
  EXPECT_EQ(batch.self.yaw, kFullTurn / 4);
  EXPECT_TRUE(batch.moving);
  EXPECT_EQ(play.obey(ada, Stop{}).self.velocity, Vec3{});
  EXPECT_THAT(told(play.finish(ada, Move{{100, 700, 5000}})), ElementsAre("arrived"));
  EXPECT_EQ(play.at(ada), (Vec3{100, 700, 100}));
}

TEST(Move, SlidesAlongAWallAndRoundItsEnd) {
  Playground play(kTwoRooms);
  const AgentId ada = play.join("Ada", {3, 0});
  EXPECT_THAT(told(play.finish(ada, Move{centre_of({6, 0})})), ElementsAre("bump"));
  EXPECT_EQ(play.at(ada), (Vec3{799, 100, 100}));
  EXPECT_THAT(told(play.finish(ada, Move{centre_of({5, 3})})), ElementsAre("arrived"));
  EXPECT_THAT(told(play.finish(ada, Move{{100'000'000, 700, 100}})), ElementsAre("bump"));
  EXPECT_EQ(play.at(ada), (Vec3{1799, 700, 100}));
}

TEST(Move, NeverJumpsAWallOrSlipsBetweenCorners) {
  EXPECT_EQ(slide(parse_text_map(".#......", ""), {100, 100, 100}, {1000, 0, 0}, Travel::kWalking),
            (Vec3{199, 100, 100}));
  EXPECT_EQ(slide(parse_text_map(".#\n#.", ""), {150, 150, 100}, {100, 100, 0}, Travel::kWalking),
            (Vec3{199, 199, 100}));
}

TEST(Move, TakesStairsUpAndDownButNotFromBehind) {
  Playground play(kHouse);
  const AgentId ada = play.join("Ada", {0, 0});
  play.finish(ada, Move{centre_of({4, 0})});
  EXPECT_EQ(play.at(ada), centre_of({4, 0, 1}));
  play.finish(ada, Move{centre_of({0, 0})});
  EXPECT_EQ(play.at(ada), centre_of({0, 0, 0}));

  Playground open(".>.\nlayer\n...");
  EXPECT_THAT(told(open.finish(open.join("Bo", {2, 0}), Move{centre_of({0, 0})})),
              ElementsAre("bump"));
}

TEST(Move, ClimbsALadderTowardsTheGoalsLayer) {
  Playground play(kHouse);
  const AgentId ada = play.join("Ada", {2, 2});
  EXPECT_THAT(told(play.finish(ada, Move{centre_of({0, 2, 1})})), ElementsAre("arrived"));
  EXPECT_EQ(play.at(ada), centre_of({0, 2, 1}));
  play.finish(ada, Move{centre_of({3, 2, 0})});
  EXPECT_EQ(play.at(ada), centre_of({3, 2, 0}));
}

TEST(Falling, AWalkerFallsALayerATickAndAFlyerHovers) {
  Playground play("..\nlayer\n~~\nlayer\n.~");
  const AgentId bird = play.join("Bird", {1, 0, 2}, Travel::kFlying);
  const AgentId ada = play.join("Ada", {0, 0, 2});
  EXPECT_EQ(play.obey(ada, Move{{300, 100, 500}}).self.location, (Vec3{210, 100, 500}));
  EXPECT_EQ(play.obey(ada, Stop{}).self.location, (Vec3{210, 100, 300}));
  play.step();
  EXPECT_EQ(play.at(ada), (Vec3{210, 100, 100}));
  EXPECT_THAT(told(play.batch(ada)), ElementsAre("landed"));
  EXPECT_EQ(play.at(bird), centre_of({1, 0, 2}));
  EXPECT_THAT(told(play.obey(ada, GoTo{centre_of({0, 0, 2})})),
              ElementsAre("failed: go_to: no path leads there"));
}

TEST(Flying, PassesThroughAHoleButNotThroughAFloor) {
  Playground play(kHouse, "[[items]]\nkind = 'nut'\nat = [1, 1]");
  const AgentId bird = play.join("Bird", {3, 1}, Travel::kFlying);
  EXPECT_THAT(told(play.finish(bird, Move{centre_of({3, 1, 1})})), ElementsAre("bump"));
  EXPECT_EQ(play.at(bird).z, 199);
  play.finish(bird, GoTo{centre_of({1, 1})});
  play.obey(bird, PickUp{1});
  EXPECT_THAT(told(play.finish(bird, Move{centre_of({1, 1, 1})})), ElementsAre("arrived"));
  play.obey(bird, Drop{1});
  EXPECT_EQ(play.world->state().item(1).item.location, centre_of({1, 1, 0}));
}

TEST(GoTo, ReachesAPlaceInAnyLetterCaseAndSaysWhyItCannot) {
  Playground play("...#.#.\n...#.#.\n.....#.",
                  "places.Nook = {from = [4, 0], to = [4, 1]}\nplaces.cell = {at = [6, 0]}");
  const AgentId ada = play.join("Ada", {0, 0});
  const Batch batch = play.finish(ada, GoTo{"nook"});
  EXPECT_THAT(told(batch), ElementsAre("arrived: Nook"));
  EXPECT_EQ(batch.place, "Nook");
  EXPECT_THAT(told(play.obey(ada, GoTo{"nok"})),
              ElementsAre("failed: go_to: there is no place 'nok'; did you mean 'Nook'?"));
  for (const GoTo& nowhere : {GoTo{"cell"}, GoTo{centre_of({3, 0})}, GoTo{Vec3{-5, 0, 0}}}) {
    EXPECT_THAT(told(play.obey(ada, nowhere)), ElementsAre("failed: go_to: no path leads there"));
  }
}

TEST(Follow, KeepsItsDistanceUpTheStairsAndEndsWhenTheLeaderLeaves) {
  Playground play(kHouse);
  const AgentId ada = play.join("Ada", {0, 0});
  const AgentId bo = play.join("Bo", {0, 1});
  play.order(bo, Follow{"ada", 150});
  play.finish(ada, GoTo{centre_of({4, 2, 1})});
  for (int i = 0; i < 20; ++i) play.step();
  EXPECT_NEAR(distance(play.at(ada), play.at(bo)), 150, 2);
  EXPECT_EQ(cell_of(play.at(bo)).z, 1);
  play.inputs.departures = {ada};
  play.step();
  EXPECT_THAT(told(play.batch(bo)), ElementsAre("failed: follow: Ada is gone", "leave"));
  EXPECT_FALSE(play.batch(bo).moving);
}

TEST(Follow, GivesUpOnALeaderWhoJumpsWhereNoPathLeads) {
  Playground play("#...\nlayer\n.~~~");
  const AgentId ada = play.join("Ada", {0, 0, 1});
  const AgentId bo = play.join("Bo", {0, 0, 1});
  play.order(ada, Move{centre_of({3, 0})});
  EXPECT_THAT(told(play.finish(bo, Follow{"Ada"})),
              ::testing::Contains("failed: follow: no path leads there"));
}

TEST(TurnTo, HoldsTheFacingUntilTheNextMovementCommand) {
  Playground play(kTwoRooms);
  const AgentId ada = play.join("Ada", {0, 3});
  const GoTo east{centre_of({8, 3})};
  play.order(ada, east);
  EXPECT_EQ(play.obey(ada, TurnTo{-kFullTurn / 4}).self.yaw, 3 * kFullTurn / 4);
  play.step();
  EXPECT_EQ(play.batch(ada).self.yaw, 3 * kFullTurn / 4);
  EXPECT_EQ(play.obey(ada, east).self.yaw, 0);
}

TEST(Angles, AreWithinTwoUnitsOfTheTruth) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const Vec3 way{random.between(-9000, 9000), random.between(-9000, 9000), 0};
    const auto truth = std::lround(std::atan2(way.y, way.x) / std::numbers::pi * kFullTurn / 2);
    ASSERT_LE(angle_between(yaw_of(way), static_cast<std::int32_t>(truth)), 2);
  }
}

TEST(Sight, HasARangeAConeAndAnAllRoundCore) {
  const WorldSpec spec =
      spec_of(kTwoRooms, "senses = {sight = 5, field_of_view = 90, all_round = 1}");
  const ChangedMap map(*spec.map);
  const Sight sight(spec.senses, map);
  const Body ada{.location = {500, 700, 100}};
  EXPECT_TRUE(sight.sees(ada, {1500, 700, 100}));
  EXPECT_FALSE(sight.sees(ada, {1501, 700, 100}));
  EXPECT_TRUE(sight.sees(ada, {790, 410, 100}));
  EXPECT_FALSE(sight.sees(ada, {790, 405, 100}));
  EXPECT_TRUE(sight.sees(ada, {300, 700, 100}));
  EXPECT_FALSE(sight.sees(ada, {299, 700, 100}));
  EXPECT_FALSE(sight.sees(ada, {1100, 300, 100}));
}

TEST(Sight, GrazesOneCornerButNotTwoAndNeedsAHoleInAFloor) {
  const auto clear = [](const char* map, Cell a, Cell b) {
    return has_line_of_sight(parse_text_map(map, ""), centre_of(a), centre_of(b));
  };
  EXPECT_TRUE(clear(".#\n..", {0, 0}, {1, 1}));
  EXPECT_FALSE(clear(".#\n#.", {0, 0}, {1, 1}));
  EXPECT_FALSE(clear(kHouse, {3, 1, 0}, {3, 1, 1}));
  EXPECT_TRUE(clear(kHouse, {0, 1, 0}, {2, 1, 1}));
  EXPECT_TRUE(clear(kHouse, {0, 2, 0}, {0, 2, 1}));
  Playground play("..\nlayer\n..");
  const AgentId ada = play.join("Ada", {0, 0, 0});
  play.join("Bo", {0, 0, 1});
  EXPECT_THAT(play.batch(ada).agents, IsEmpty());
}

/// Who hears Ada: Bo is near but behind a wall, Cy is far but in sight, and Di is upstairs.
std::vector<AgentId> hearers(const std::string& senses) {
  Playground play(".#.......\n.........\nlayer\n.........\n.........", "[senses]\n" + senses);
  const AgentId ada = play.join("Ada", {2, 0});
  play.join("Bo", {0, 0});
  play.join("Cy", {8, 0});
  play.join("Di", {2, 0, 1});
  EXPECT_THAT(play.obey(ada, Say{"To:Cy, hello"}).speech, IsEmpty());
  const std::vector<AgentId>& heard_by = play.results.speech.at(0).heard_by;
  for (AgentId agent = 2; agent <= 4; ++agent) {
    EXPECT_EQ(std::ssize(play.batch(agent).speech), std::ranges::count(heard_by, agent));
  }
  return heard_by;
}

TEST(Hearing, FollowsTheWorldsRule) {
  EXPECT_THAT(hearers("hearing = 'global'"), ElementsAre(2, 3, 4));
  EXPECT_THAT(hearers("hearing = 'sight'"), ElementsAre(3));
  EXPECT_THAT(hearers("hearing = 'range'\nhearing_range = 3"), ElementsAre(2, 4));
  EXPECT_THAT(hearers("hearing = 'range'\nhearing_range = 3\nmuffling = 2.5"), ElementsAre(2));
}

TEST(Items, ArePickedUpGivenAndDroppedInSightOfOthersOnly) {
  Playground play(kTwoRooms, "[[items]]\nkind = 'rose'\nat = [0, 0]");
  const AgentId ada = play.join("Ada", {1, 0});
  const AgentId bo = play.join("Bo", {2, 0});
  const AgentId cy = play.join("Cy", {0, 3});
  const AgentId hidden = play.join("Di", {5, 0});
  EXPECT_THAT(play.batch(hidden).items, IsEmpty());
  EXPECT_THAT(told(play.obey(bo, PickUp{1})),
              ElementsAre("failed: pick_up: no item 1 lies within reach"));
  EXPECT_THAT(play.batch(ada).events, IsEmpty());

  EXPECT_EQ(play.obey(ada, PickUp{1}).carried.at(0).kind, "rose");
  EXPECT_THAT(told(play.batch(cy)), ElementsAre("pick_up"));
  EXPECT_THAT(play.batch(cy).items, IsEmpty());
  EXPECT_THAT(play.batch(hidden).events, IsEmpty());
  EXPECT_THAT(told(play.obey(ada, Give{1, "Cy"})), ElementsAre("failed: give: Cy is out of reach"));
  EXPECT_THAT(told(play.obey(ada, Give{1, "Di"})),
              ElementsAre("failed: give: nobody called Di is in sight"));

  play.order(bo, Drop{1});
  EXPECT_THAT(play.obey(ada, Give{1, "bo"}).carried, IsEmpty());
  EXPECT_THAT(told(play.batch(bo)), ElementsAre("give", "failed: drop: you do not carry item 1"));
  play.inputs.departures = {bo};
  play.step();
  EXPECT_THAT(told(play.batch(ada)), ElementsAre("drop", "leave"));
  EXPECT_EQ(play.batch(ada).items.at(0).location, centre_of({2, 0}));
}

TEST(Lots, NotJoinOrderDecideAContestAndWhereOneStarts) {
  const WorldSpec spec = spec_of("..\n..", "[[items]]\nkind = 'rose'\nat = [0, 0]");
  const auto contest = [&](std::uint64_t seed, const char* first, const char* second) {
    World world(spec, seed);
    world.step({.arrivals = {{1, first}, {2, second}}, .orders = {{1, PickUp{1}}, {2, PickUp{1}}}});
    const Body& winner = world.state().actor(world.state().item(1).holder).body;
    return std::pair(winner.name, winner.location);
  };
  int ada_wins = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    ASSERT_EQ(contest(seed, "Ada", "Bo"), contest(seed, "Bo", "Ada"));
    ada_wins += contest(seed, "Ada", "Bo").first == "Ada" ? 1 : 0;
  }
  EXPECT_NEAR(ada_wins, 100, 25);
}

TEST(Arrivals, StayOutOfSealedPocketsAndNeedAFreeSeatAndName) {
  Playground play(".#...\n##...");
  for (int i = 0; i < 50; ++i) EXPECT_GE(cell_of(play.at(play.join(std::to_string(i)))).x, 2);
  EXPECT_THROW(play.world->step({.arrivals = {{1, "New"}}}), std::invalid_argument);
  EXPECT_THROW(play.world->step({.arrivals = {{60, "7"}}}), std::invalid_argument);
  EXPECT_THROW(play.world->step({.orders = {{70, Stop{}}}}), std::invalid_argument);
}

}  // namespace
}  // namespace hamlet::testing
