// Pacman layouts, grids of 0 and 1, and the formats that are only named.

#include <gmock/gmock.h>

#include "engine/loader/world_spec.h"
#include "hamlet/proto/input_error.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace hamlet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::StartsWith;

WorldSpec bare_map(const std::string& text, const std::string& file = "m") {
  WorldSource source("w", file, {{file, text}});
  return load_world_spec(source);
}

std::string fault_of(const std::string& text, const std::string& file = "m") {
  try {
    bare_map(text, file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no fault";
}

TEST(Pacman, ALayoutHasWallsFoodCapsulesAStartAndGhostsPlaces) {
  const WorldSpec spec = bare_map("%%%%%%\r\n%P. G%\r\n%o% 2% \r\n%%%%%%\r\n\r\n");
  EXPECT_EQ(*spec.map, (Grid{{6, 4, 1}, "#######....##.#..#######"}));
  EXPECT_THAT(spec.items, ElementsAre(Item{1, "food", centre_of({2, 1})},
                                      Item{2, "capsule", centre_of({1, 2})}));
  EXPECT_THAT(spec.guests.starts, ElementsAre(Field(&Place::spot, Cell{1, 1})));
  EXPECT_THAT(spec.place_names(), ElementsAre("ghost", "ghost_2"));
}

TEST(Pacman, TheNumbersOfALayoutForTeamsAreStarts) {
  EXPECT_THAT(bare_map("%%%%\n%12%\n%%%%").guests.starts,
              ElementsAre(Field(&Place::name, "agent1"), Field(&Place::name, "agent2")));
}

TEST(Pacman, NamesABadRowAndTheLimit) {
  EXPECT_EQ(fault_of("%%%%\n%P%\n%%%%"), "w/m:2: this row has 3 cells, but the map is 4 wide");
  const std::string row = '%' + std::string(3000, '.') + '\n';
  EXPECT_THAT(fault_of(row + row), StartsWith("w/m:2:1098: the limit is 4096"));
}

TEST(Pacman, ARowThatIsTooLongIsCutAsInTheGame) {
  WorldSource source("w", "m", {{"m", "%%%\n%P%.\n%%%"}});
  const WorldSpec spec = load_world_spec(source);
  EXPECT_EQ(*spec.map, (Grid{{3, 3, 1}, "####.####"}));
  EXPECT_TRUE(spec.items.empty());
  EXPECT_THAT(source.warnings(), ElementsAre(StartsWith("w/m:2: this row has 4 cells")));
}

TEST(Pacman, CheckAndRunWarnOfATitleAndOfAStrangeCell) {
  const TempDir folder;
  const std::string map = folder.write("m.lay", "My maze\n%%%%\n%Px%\n%%%%");
  const std::string world = folder.write("w.toml", "map = 'm.lay'\nticks = 1");
  for (const Finished& done :
       {run_hamlet({"check", map}), run_hamlet({"check", world}),
        run_hamlet({"run", world, "--no-record"}),
        run_hamlet({"batch", world, "--runs=1", "--out", folder.path("batch")})}) {
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(done.err, HasSubstr("m.lay:1: 'My maze' is taken for a title"));
    EXPECT_THAT(done.err, HasSubstr("m.lay:3:3: 'x' is not one of"));
  }
}

TEST(BitGrid, ReadsAsPeopleAndProgramsWriteIt) {
  const Grid expected{{3, 2, 1}, "#...##"};
  for (const char* text :
       {"100\n011", "1 0 0\r\n\r\n0 1 1\r\n", "1,0,0,\n0,1,1,\n,,,", "1;0;0\n0;1;1",
        "1\t0\t0\n0\t1\t1", "\"1\",\"0\",\"0\"\n\"0\",\"1\",\"1\"", "[[1,0,0],[0,1,1]]",
        "maze = [\n  [1, 0, 0],\n  [0, 1, 1],\n]", "grid = np.array([[1, 0, 0],\n[0, 1, 1]])",
        "1.0e+00 0.0e+00 0.0e+00\n0.0e+00 1.0e+00 1.0e+00", "2 3\n100\n011", "3 2\n1 0 0\n0 1 1",
        "Maze 1\n1 0 0\n0 1 1", "a,b,c\n1,0,0\n0,1,1"}) {
    EXPECT_EQ(*bare_map(text).map, expected) << text;
  }
  EXPECT_EQ(*bare_map("[[1,0,0],\n[0,1,1]]", "m.json").map, expected);
  EXPECT_EQ(*bare_map("2\n1 0\n0 1").map, (Grid{{2, 2, 1}, "#..#"}));
}

TEST(BitGrid, NamesEachBadCellAndRow) {
  EXPECT_EQ(fault_of("0 0 0\n0 2 0\n0 0 S"),
            "w/m:2: cell 2 of this row is '2', but a cell is 0 (open) or 1 (wall)\n"
            "w/m:3: cell 3 of this row is 'S', but a cell is 0 (open) or 1 (wall)");
  EXPECT_EQ(fault_of("0,0,0\n0,0\n0,0,0"), "w/m:2: this row has 2 cells, but the map is 3 wide");
  EXPECT_THAT(fault_of("0,,1\n1,,0"), StartsWith("w/m:1: cell 2 of this row is empty"));
  EXPECT_THAT(fault_of("000\n020\n000"), StartsWith("w/m:2: cell 2 of this row is '2'"));
}

TEST(BitGrid, ABadFirstRowIsNoTitle) {
  EXPECT_THAT(fault_of("n/a,1,1\n1,0,1\n1,1,1"), StartsWith("w/m:1: cell 1 of this row is 'n/a'"));
  EXPECT_THAT(fault_of("S001E\n10001\n11111"), StartsWith("w/m:1: cell 1 of this row is 'S'"));
}

TEST(SpreadsheetMap, OfWallsAndFloorsReadsAsATextMap) {
  for (const char* text : {"#,.,#\r\n.,.,#\r\n,,\r\n", "#;.;#\n.;.;#", "#\t.\t#\n.\t.\t#\n"}) {
    EXPECT_EQ(bare_map(text, "m.csv").map->cells, "#.#..#") << text;
  }
  EXPECT_THAT(fault_of("#,,#\n#,,#\n"), StartsWith("w/m: this is not a map"));
}

TEST(ForeignMap, IsNamedInOneLine) {
  EXPECT_EQ(fault_of(R"({"__header__":{"fileType":"LDtk Project JSON"}})", "m.json"),
            "w/m.json: this is an LDtk file, which Hamlet does not read; have LDtk save Tiled "
            "files too, in the project's settings, and name one of those");
  EXPECT_THAT(fault_of("[gd_scene format=3]\n[node]", "m.tscn"),
              StartsWith("w/m.tscn: this is a Godot scene"));
  EXPECT_THAT(fault_of("\x89PNG\r\n.\n\x1A", "M.PNG"), StartsWith("w/M.PNG: this is an image"));
  EXPECT_THAT(fault_of("Dear reader,\nthis is no map."),
              StartsWith("w/m: this is not a map that Hamlet reads"));
  EXPECT_EQ(fault_of(R"({"name":"x"})"),
            "w/m: this is not a Tiled map, since it has no orientation");
  EXPECT_EQ(bare_map(".#", "m.png").map->cells, ".#");
}

}  // namespace
}  // namespace hamlet::testing
