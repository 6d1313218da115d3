#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "engine/loader/map_file.h"
#include "engine/world/strides.h"
#include "engine/world/world.h"
#include "hamlet/proto/random.h"
#include "server/classic/nav_graph.h"
#include "server/classic/pilot.h"
#include "server/classic/probes.h"
#include "tests/support/files.h"

namespace hamlet::classic {
namespace {

/// A house of three storeys, with stairs to the second and a ladder to the third.
constexpr std::string_view kHouse =
    "#########\n#.......#\n#.###...#\n#..>#...#\n#.###...#\n#.......#\n#########\nlayer 1\n"
    "#########\n#......H#\n#.###...#\n###~....#\n#.###...#\n#.......#\n#########\nlayer 2\n"
    "#########\n#......H#\n#.......#\n#...#...#\n#.......#\n#.......#\n#########\n";

std::string cluttered(int side, int percent) {
  Random random(static_cast<std::uint64_t>(side));
  std::string map;
  for (int i = 1; i <= side * side; ++i) {
    map += random.between(0, 99) < percent ? '#' : '.';
    if (i % side == 0) map += '\n';
  }
  return map;
}

WorldSpec load(const std::string& name) {
  const testing::TempDir folder;
  std::string world = name;
  if (name == "house") world = folder.write("house.txt", kHouse);
  if (name == "thicket") world = folder.write("thicket.txt", cluttered(20, 30));
  if (name == "forest") world = folder.write("forest.txt", cluttered(150, 20));
  WorldSource source = WorldSource::open(world);
  WorldSpec spec = load_world_spec(source);
  // Only the map is tested, so nothing may burn the walker or end the world.
  spec.rules = {};
  spec.scores = {};
  spec.ending = {};
  return spec;
}

/// One guest in the world's real rules.
class Walker {
 public:
  Walker(const WorldSpec& spec, Vec3 location) : spec_(spec) {
    World first(spec, 1);
    first.step({.arrivals = {{1, "Walker", {}}}});
    WorldState state = first.state();
    state.actor(1).body.location = location;
    world_.emplace(spec, state);
  }

  const Body& body() const { return world_->state().actor(1).body; }

  void put_at(Vec3 location) {
    world_->step({.interventions = {Respawn{"Walker", location}}});
    ASSERT_EQ(cell_of(body().location), cell_of(location));
  }

  void tick(std::vector<Command> commands) {
    Inputs inputs;
    for (Command& command : commands) inputs.orders.push_back({1, std::move(command)});
    world_->step(inputs);
  }

  /// Whether one move gets there, in no more ticks than the way should take.
  bool runs_to(Vec3 goal) {
    const int ticks = distance(body().location, goal) * kTicksPerSecond / spec_.guests.speed + 2;
    for (int i = 0; i < ticks; ++i) tick({Move{goal}});
    return body().location == goal;
  }

 private:
  const WorldSpec& spec_;
  std::optional<World> world_;
};

class Navigation : public ::testing::TestWithParam<std::string> {
 protected:
  const WorldSpec spec = load(GetParam());
  const NavGraph graph{spec};
  const std::vector<NavPoint>& points = graph.points();
};

TEST_P(Navigation, EveryPointIsReachedOverLinksThatCanBeWalkedBothWays) {
  ASSERT_GT(points.size(), 5U);
  ASSERT_LE(points.size(), NavGraph::kMostPoints);
  Walker walker(spec, points[0].location);
  std::set<std::size_t> visited{0};
  const auto tour = [&](const auto& onward, std::size_t from) -> void {
    for (const std::size_t to : points[from].links) {
      ASSERT_THAT(points[to].links, ::testing::Contains(from));
      ASSERT_TRUE(walker.runs_to(points[to].location)) << from << " to " << to;
      if (visited.insert(to).second) onward(onward, to);
      ASSERT_TRUE(walker.runs_to(points[from].location)) << to << " to " << from;
    }
  };
  tour(tour, 0);
  EXPECT_EQ(visited.size(), points.size());
}

// It steers by Pogamut's rules: at each beat, turning for the next point 125 units early, with a
// second location 200 units past that point, and giving up below 200 units a second.
TEST_P(Navigation, APilotGetsRoundEveryCornerInTimeAndIsShownNoJump) {
  Random random(7);
  Walker walker(spec, points[0].location);
  const ChangedMap unchanged(*spec.map);
  Pilot pilot(unchanged);
  pilot.start_tick(walker.body(), spec.guests.speed);
  for (int trip = 0; trip < 25; ++trip) {
    std::vector<Vec3> way;
    std::int32_t length = 0;
    for (const std::size_t point :
         graph.path(walker.body().location, random.pick(points).location)) {
      length += distance(way.empty() ? walker.body().location : way.back(), points[point].location);
      way.push_back(points[point].location);
    }
    ASSERT_FALSE(way.empty());
    for (int ticks = 0; !way.empty(); ++ticks) {
      ASSERT_LT(ticks, 4 + length * kTicksPerSecond / 200)
          << "trip " << trip << " at " << walker.body().location.x << ','
          << walker.body().location.y << " for " << way[0].x << ',' << way[0].y;
      std::vector<Command> commands;
      Vec3 shown;
      for (int beat = 0; beat < kBeats; ++beat, pilot.next_beat()) {
        shown = pilot.body().location;
        if (!way.empty() && within(shown, way[0], way.size() == 1 ? 40 : 124))
          way.erase(way.begin());
        std::vector<Vec3> move(way.begin(), way.begin() + (way.empty() ? 0 : 1));
        if (way.size() > 1) {
          const std::int32_t link = distance(way[0], way[1]);
          move.push_back(between(way[0], way[1], link + 200, link));
        }
        pilot.run(move);
        for (Command& command : pilot.orders()) commands.push_back(std::move(command));
      }
      walker.tick(std::move(commands));
      pilot.start_tick(walker.body(), spec.guests.speed);
      if (spec.map->size.z == 1) {
        EXPECT_LE(distance(shown, walker.body().location), spec.guests.speed / kTicksPerSecond);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Maps, Navigation,
                         ::testing::Values("sandbox", "town", "crowd", "tower", "house", "thicket",
                                           "forest"),
                         [](const auto& map) { return map.param; });

class GettingOntoTheGraph : public Navigation {};

// Pogamut runs straight at the nearest point, and may take any that is as near.
TEST_P(GettingOntoTheGraph, WorksFromEveryFloorCell) {
  const Grid& map = *spec.map;
  std::set<std::size_t> used;
  Walker walker(spec, points[0].location);
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    const Cell cell = map.cell_at(i);
    const bool is_pocket = GetParam() == "thicket" && !spec.walking->on_mainland(cell);
    if (!can_stand(map, cell) || is_pocket) continue;
    const Vec3 here = on_foot(map, centre_of(cell));
    ASSERT_TRUE(graph.is_in_reach(here)) << to_string(cell);
    const std::int64_t least = distance_squared(here, points[graph.nearest(here)].location);
    for (std::size_t point = 0; point < points.size(); ++point) {
      if (distance_squared(here, points[point].location) != least) continue;
      walker.put_at(here);
      ASSERT_TRUE(walker.runs_to(points[point].location)) << to_string(cell) << " to " << point;
      used.insert(point);
    }
  }
  EXPECT_EQ(used.size(), points.size());
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, GettingOntoTheGraph, ::testing::ValuesIn(built_in_worlds()),
                         [](const auto& map) { return map.param; });
INSTANTIATE_TEST_SUITE_P(Maps, GettingOntoTheGraph, ::testing::Values("house", "thicket"),
                         [](const auto& map) { return map.param; });

TEST(Pilot, ArrivesWithABatchThatStillShowsMotion) {
  const WorldSpec spec = load("sandbox");
  Walker walker(spec, {500, 500, 100});
  const ChangedMap unchanged(*spec.map);
  Pilot pilot(unchanged);
  pilot.start_tick(walker.body(), spec.guests.speed);
  pilot.run({{550, 500, 100}});
  const std::vector<Command> orders = pilot.orders();
  for (int beat = 1; beat < kBeats; ++beat) {
    pilot.next_beat();
    EXPECT_EQ(pilot.body().location.x, 500 + 10 * beat);
  }
  walker.tick(orders);
  pilot.start_tick(walker.body(), spec.guests.speed);
  EXPECT_EQ(pilot.body_at_tick().location.x, 550);
  EXPECT_EQ(pilot.body_at_tick().velocity.x, 200);
  EXPECT_EQ(pilot.body().velocity.x, 0);
}

TEST(NavGraph, ReachesEveryStoreyPlaceAndItem) {
  const WorldSpec house = load("house");
  const NavGraph storeys(house);
  EXPECT_FALSE(storeys.path(centre_of({1, 5, 0}), centre_of({1, 5, 2})).empty());

  const WorldSpec town = load("town");
  const NavGraph graph(town);
  const auto has_point = [&](Vec3 at) { return graph.points()[graph.nearest(at)].location == at; };
  for (const Place& place : town.places) EXPECT_TRUE(has_point(centre_of(place.spot)));
  for (const Item& item : town.items) EXPECT_TRUE(has_point(item.location));
}

TEST(CutOffByHeight, IsWhatLiesOverADropOrOnAStoreyThatNoStraightRunReaches) {
  const WorldSpec tower = load("tower");
  const Grid& map = *tower.map;
  const auto is_cut_off = [&](Cell from, Cell to) {
    return is_cut_off_by_height(map, on_foot(map, centre_of(from)), on_foot(map, centre_of(to)));
  };
  EXPECT_TRUE(is_cut_off({11, 5, 0}, {13, 5, 1})) << "up the well";
  EXPECT_TRUE(is_cut_off({9, 5, 1}, {11, 5, 0})) << "down the well";
  EXPECT_TRUE(is_cut_off({9, 5, 1}, {13, 5, 1})) << "across the well";
  EXPECT_TRUE(is_cut_off({18, 6, 1}, {17, 4, 0})) << "round the turn of the stairs";
  EXPECT_FALSE(is_cut_off({14, 4, 0}, {18, 4, 1})) << "straight up the stairs";
  EXPECT_FALSE(is_cut_off({18, 4, 1}, {14, 4, 0})) << "straight down the stairs";
  EXPECT_FALSE(is_cut_off({2, 2, 3}, {1, 1, 4})) << "up the ladder";
  EXPECT_FALSE(is_cut_off({5, 1, 0}, {9, 1, 0})) << "behind a wall";
}

TEST(Trace, StopsAtFloorsAndPassesThroughShafts) {
  const WorldSpec house = load("house");
  const auto floor = trace(*house.map, centre_of({6, 3, 1}), centre_of({6, 3, 0}));
  EXPECT_EQ(floor.value_or(Hit{}).location.z, kCellSize);
  EXPECT_EQ(floor.value_or(Hit{}).normal, (Vec3{0, 0, 1}));
  EXPECT_FALSE(trace(*house.map, centre_of({7, 1, 1}), centre_of({7, 1, 2})));
}

}  // namespace
}  // namespace hamlet::classic
