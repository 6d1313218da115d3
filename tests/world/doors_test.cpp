// Doors: how they are read, and what they do.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "hamlet/proto/input_error.h"
#include "tests/world/playground.h"
#include "tests/worlds/tiled_text.h"

namespace hamlet::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr const char* kVaultMap = "....#...\n....#...\n....#...";

std::string vault_with(const std::string& door) {
  return "places.vault.at = [7, 1]\nitems = [{kind = 'key', at = [0, 0]}]\n[doors.gate]\n" + door;
}

bool gate_is_open(const Playground& play) { return play.world->map().is_open({4, 1}); }

/// The faults, or else the doubts.
std::string complaints_of(const std::string& settings, const std::string& map = kVaultMap) {
  try {
    WorldSource source("test", "w.toml", {{"w.toml", "map = 'm'\n" + settings}, {"m", map}});
    const Setting root = load_settings(source);
    SettingsReader reader(root);
    read_world_spec(reader.root(), source);
    reader.refuse_unknown_keys();
    reader.throw_faults();
    return reader.doubts().empty() ? "" : reader.doubts().front();
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Door, OpensForItsKeyAndShutsBehind) {
  Playground play(kVaultMap, vault_with("at = [4, 1]\nkey = 'KEY'"));
  const AgentId ada = play.join("Ada", {0, 1});
  EXPECT_EQ(play.world->state().display.marks.begin()->second,
            (Mark{"door.4.1.0", "door", centre_of({4, 1}), "gate"}));
  EXPECT_EQ(play.batch(ada).percepts, (Attributes{{"door.gate.state", std::string("shut")},
                                                  {"door.gate.from", Field{4, 1, 0}},
                                                  {"door.gate.to", Field{4, 1, 0}},
                                                  {"door.gate.key", std::string("KEY")}}));
  EXPECT_THAT(told(play.obey(ada, GoTo{"vault"})), ElementsAre(HasSubstr("no path leads there")));
  EXPECT_THAT(told(play.finish(ada, Move{centre_of({7, 1})})), ElementsAre("bump"));
  play.finish(ada, GoTo{centre_of({0, 0})});
  play.obey(ada, PickUp{1});
  std::vector<std::string> events;
  for (play.obey(ada, GoTo{"vault"}); play.batch(ada).moving; play.step()) {
    ASSERT_NE(play.actor(ada).body.velocity, Vec3{});
    for (const std::string& event : told(play.batch(ada))) events.push_back(event);
    EXPECT_EQ(play.world->state().display.marks.begin()->second.kind,
              gate_is_open(play) ? "open_door" : "door");
  }
  EXPECT_THAT(events, ElementsAre("door_opened: gate", "cell: .", "cell: #"));
  EXPECT_EQ(play.batch(ada).place, "vault");
}

TEST(Door, IsHeldByAnyoneNextToItAndByAnItemInIt) {
  Playground play(kVaultMap, vault_with("at = [4, 1]\nkey = 'key'"));
  const AgentId ada = play.join("Ada", {0, 0});
  const AgentId bo = play.join("Bo", {3, 2});
  EXPECT_FALSE(gate_is_open(play));
  play.obey(ada, PickUp{1});
  play.finish(ada, GoTo{"vault"});
  EXPECT_TRUE(gate_is_open(play));
  EXPECT_EQ(play.finish(bo, GoTo{"vault"}).place, "vault");
  EXPECT_FALSE(gate_is_open(play));
  play.finish(ada, GoTo{centre_of({4, 1})});
  play.obey(ada, Drop{1});
  play.finish(ada, GoTo{"vault"});
  EXPECT_TRUE(gate_is_open(play));
}

TEST(Door, ThatUsesItsKeyStaysOpen) {
  Playground play(kVaultMap,
                  vault_with("from = [4, 2]\nto = [4, 1]\nkey = 'key'\nuses_key = true"));
  const AgentId ada = play.join("Ada", {0, 0});
  play.obey(ada, PickUp{1});
  EXPECT_EQ(play.finish(ada, GoTo{"vault"}).place, "vault");
  EXPECT_THAT(play.actor(ada).carried, IsEmpty());
  EXPECT_EQ(play.world->map().cells, "....#" + std::string(19, kFloor));
}

TEST(Door, OfATeamOpensForNobodyElse) {
  Playground play(kVaultMap, vault_with("at = [4, 1]\nteam = 'RED'\n[teams.red]\nstart = [0, 1]\n"
                                        "[cast.Ada]\nmind = 'x'\nteam = 'red'"));
  const AgentId ada = play.join("Ada");
  const AgentId bo = play.join("Bo", {0, 1});
  EXPECT_NE(play.finish(bo, GoTo{"vault"}).place, "vault");
  EXPECT_EQ(play.finish(ada, GoTo{"vault"}).place, "vault");
}

TEST(Door, OutOfSightTellsNothing) {
  Playground play("..#....\n..#....\n.......", "doors.gate = {at = [4, 0], stays_open = true}");
  const AgentId ada = play.join("Ada", {0, 0});
  const Batch before = play.batch(ada);
  play.join("Bo", {5, 0});
  ASSERT_TRUE(play.world->map().is_open({4, 0}));
  EXPECT_THAT(before.percepts, IsEmpty());
  EXPECT_THAT(play.batch(ada).events, IsEmpty());
}

// Movement waits at a door that it expects to open, so the two must agree on who is next to it.
TEST(Door, AnywhereLetsThroughWhomAnOpenCellWould) {
  int trips = 0;
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    Random random(seed);
    Grid map = random_map(random, {6, 5, seed % 4 == 0 ? 1 : 3}, 0.1);
    const Travel travel = seed % 3 == 0 ? Travel::kFlying : Travel::kWalking;
    const Cell start = random_cell(random, map);
    if (kind_at(map, start) != kFloor) continue;
    std::string settings =
        fmt::format("speed = {}\nsenses.sight = {}\n", seed % 2 == 0 ? 440 : 8800, seed % 5);
    for_each_in_box({}, map.size + Cell{-1, -1, -1}, [&](Cell cell) {
      if (kind_at(map, cell) != kFloor || cell == start || !random.chance(0.3)) return;
      settings += fmt::format("doors.d{}.at = {}\n", map.index_of(cell), to_string(cell));
    });
    Playground play(to_text_map(map), settings);
    const AgentId ada = play.join("Ada", start, travel);
    for (int trip = 0; trip < 8; ++trip) {
      const Cell goal = random_cell(random, map);
      if (kind_at(map, goal) != kFloor || !Regions(map, travel).connected(start, goal)) continue;
      ASSERT_THAT(told(play.finish(ada, GoTo{centre_of(goal)})), Contains("arrived")) << seed;
      ++trips;
    }
  }
  EXPECT_GT(trips, 100);
}

TEST(DoorSettings, MayNameAPlaceInAWallOrOnFloor) {
  const WorldSpec spec = spec_of(
      kVaultMap,
      "places = {arch = {at = [4, 0]}, mat = {at = [1, 1]}}\ndoors = {a.at = 'arch', mat = {}}");
  EXPECT_THAT(spec.doors.at(0).cells, ElementsAre(Cell{4, 0}));
  EXPECT_FALSE(spec.map->is_open({1, 1}));
}

TEST(DoorSettings, HaveTheirFaultsNamed) {
  const std::string start = "guests.start = [0, 1]\n";
  EXPECT_EQ(complaints_of(start + vault_with("at = [4, 1]\nkey = 'key'")), "");
  for (const auto& [settings, words] : std::vector<std::pair<std::string, std::string>>{
           {vault_with("at = [4, 1]\nkey = 'kye'"), "w.toml:6: the door 'gate' cannot open"},
           {vault_with("at = [4, 1]\nkey = 'kye'"), "did you mean 'key'"},
           {start + vault_with("at = [1, 1]"), "'vault' is unreachable"},
           {vault_with(""), "say where it is"},
           {vault_with("at = 'valt'"), "did you mean 'vault'"},
           {vault_with("at = [9, 9]"), "outside the map"},
           {vault_with("at = [4, 1]\nstay_open = true"), "did you mean 'stays_open'"},
           {vault_with("at = [4, 1]\nuses_key = true"), "but no key"},
           {vault_with("at = [4, 1]\nteam = 'red'"), "no [teams]"},
           {vault_with("at = [4, 1]\nteam = 'rde'\n[teams.red]"), "did you mean 'red'"},
           {vault_with("at = [0, 0]"), "w.toml:3: the item is in the door 'gate'"},
           {start + vault_with("at = [0, 1]"), "w.toml:2: the start is in the door 'gate'"},
           {"guests.start = 'vault'\n" + vault_with("at = 'vault'"), "the start is in the door"},
           {vault_with("at = [4, 1]\n[doors.b]\nfrom = [4, 0]\nto = [4, 2]"),
            "[4, 1] is part of the door 'gate' already"}}) {
    EXPECT_THAT(complaints_of(settings), HasSubstr(words)) << settings;
  }
  EXPECT_THAT(complaints_of("doors.a.at = [0, 0]", "~.."), HasSubstr("stands on floor"));
  EXPECT_THAT(complaints_of("doors.a = {from = [0, 0], to = [32, 32]}",
                            to_text_map(uniform_grid(40, 40, 1, kFloor, ""))),
              HasSubstr("the limit is 1024 cells"));
}

std::string drawn_door(const std::string& attributes, const std::string& properties) {
  return tmx(layer("walls", "0,1,0,0,1,0") +
             fmt::format("<objectgroup><object {} x='10' y='0' width='10' height='20'>"
                         "<properties>{}</properties></object></objectgroup>",
                         attributes, properties));
}

TEST(DrawnDoor, TakesItsPropertiesAndATableOfItsName) {
  const std::string map = drawn_door("name='iron gate' class='Door'",
                                     "<property name='key' value='brass key'/>"
                                     "<property name='stays_open' type='bool' value='true'/>");
  const WorldSpec spec = spec_of(map);
  const Door& door = spec.doors.at(0);
  EXPECT_EQ(std::tie(door.name, door.key, door.stays_open),
            std::tuple("iron_gate", "brass_key", true));
  EXPECT_THAT(door.cells, ElementsAre(Cell{1, 0}, Cell{1, 1}));
  EXPECT_THAT(spec.place_names(), ElementsAre("iron_gate"));
  EXPECT_EQ(spec_of(map, "doors.iron_gate.key = 'pin'").doors.at(0).key, "pin");
  EXPECT_THAT(complaints_of("", drawn_door("type='door'", "<property name='uses_key' value='y'/>")),
              HasSubstr("uses_key is true or false"));
}

TEST(DrawnDoor, IsNoneWithoutClassAndPropertyOrInARecordingThatHadNone) {
  const std::string key = "<property name='key' value='key'/>";
  EXPECT_THAT(spec_of(drawn_door("name='door'", key)).doors, IsEmpty());
  WorldSource plain("w", "m", {{"m", drawn_door("type='door'", "")}});
  EXPECT_THAT(load_world_spec(plain).doors, IsEmpty());
  EXPECT_THAT(plain.warnings(), ElementsAre(HasSubstr("is a door only with")));
  WorldSource source("w", "m", {{"m", drawn_door("type='door'", key)}});
  EXPECT_THAT(load_world_spec(source).doors, Not(IsEmpty()));
  source.keep_layout({{{3, 2, 1}, ".#..#."}});
  EXPECT_THAT(load_world_spec(source).doors, IsEmpty());
}

}  // namespace
}  // namespace hamlet::testing
