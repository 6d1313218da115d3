// Which cells the tiles and shapes of a Tiled map block, and what is said of those left out.

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "engine/loader/map_file.h"
#include "engine/loader/world_spec.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"
#include "hamlet/proto/text.h"
#include "tests/worlds/tiled_text.h"

namespace hamlet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr const char* kSixByFour = R"(width="6" height="4")";

struct Imported {
  explicit Imported(const std::string& map, std::vector<std::string> settings = {})
      : source("w", "m", {{"m", map}}, std::move(settings)), spec(load_world_spec(source)) {}

  /// With a blank between the rows.
  std::string rows() const {
    std::string text = to_text_map(*spec.map);
    std::ranges::replace(text, '\n', ' ');
    return std::string(trim(text));
  }

  WorldSource source;
  WorldSpec spec;
};

std::string on_walls(const std::string& objects, const std::string& size = kSixByFour) {
  return tmx("<objectgroup name='walls'>" + objects + "</objectgroup>", size);
}

std::string flag(const std::string& name, const std::string& value = "true") {
  return fmt::format("<properties><property name='{}' value='{}'/></properties>", name, value);
}

/// A layer of six by four cells with one tile.
std::string one_tile(const std::string& name, Cell cell, std::uint32_t number = 1) {
  std::vector<std::string> numbers(24, "0");
  numbers.at(static_cast<std::size_t>(cell.y * 6 + cell.x)) = std::to_string(number);
  return layer(name, join(numbers, ","));
}

TEST(TiledShapes, TakeTheCellsThatTheyCoverOrPassThrough) {
  for (const auto& [object, rows] : std::vector<std::pair<std::string, std::string>>{
           {"<object x='15' y='5'><polyline points='0,0 0,20 30,20 30,0'/></object>",
            ".#..#. .#..#. .####. ......"},
           // On a border, a line takes the cells after it; on the map's edge, none.
           {"<object><polyline points='0,40 0,0 60,0'/></object>"
            "<object x='10' y='20'><polyline points='0,0 20,0'/></object>",
            "...... ...... .##... ......"},
           {"<object x='13' y='2' width='45' height='1' rotation='40'/>",
            ".##... ..##.. ...##. ....#."},
           {"<object x='19' y='0' width='3' height='31'/>", "..#... ..#... ..#... ......"},
           {"<object x='9' y='9' width='22' height='22'/>", "...... .##... .##... ......"},
           {"<object x='30' y='0' width='20' height='10' rotation='90'/>",
            "..#... ..#... ...... ......"},
           {"<object x='21' y='21' width='2' height='2'/>", "...... ...... ..#... ......"},
           {"<object width='60' height='40'><ellipse/></object>", ".####. ###### ###### .####."},
           {"<object y='4' width='60' height='22'><capsule/></object>",
            ".####. ###### .####. ......"},
           {"<object x='5' y='5'><point/></object><object width='20' height='9'><text/></object>",
            "...... ...... ...... ......"}}) {
    EXPECT_EQ(Imported(on_walls(object)).rows(), rows) << object;
  }
}

TEST(TiledShapes, LeaveNoGapWhateverTheirAngleAndThickness) {
  Random random(5);
  for (int trial = 0; trial < 400; ++trial) {
    // It runs through the middle of the map, and past both edges.
    const int degrees = trial % 2 == 0 ? 45 * random.between(0, 7) : random.between(0, 359);
    const double along_x = std::cos(degrees * std::numbers::pi / 180);
    const double along_y = std::sin(degrees * std::numbers::pi / 180);
    const int thickness = random.between(-4, 16);
    const std::string object = fmt::format(
        "<object x='{}' y='{}' rotation='{}' width='300' height='{}'>{}</object>",
        random.between(55, 65) - 150 * along_x, random.between(55, 65) - 150 * along_y, degrees,
        std::max(thickness, 0), thickness < 0 ? "<polyline points='0,0 100,0 300,0'/>" : "");
    const WorldSpec spec = Imported(on_walls(object, "width='12' height='12'")).spec;
    const auto aside = [&](double cells) {
      return Cell{static_cast<std::int32_t>(6 - cells * along_y),
                  static_cast<std::int32_t>(6 + cells * along_x)};
    };
    ASSERT_TRUE(spec.map->is_open(aside(5)) && spec.map->is_open(aside(-5))) << object;
    ASSERT_FALSE(spec.walking->connected(aside(5), aside(-5))) << object;
  }
}

TEST(TiledShapes, CountTowardsTheLimitOfCells) {
  std::string points;
  for (int i = 0; i < 3000; ++i) points += fmt::format("{0},0 {0},40960 ", i);
  const std::string map =
      on_walls("<object><polygon points='" + points + "'/></object>", "width='1' height='4096'");
  EXPECT_THAT([&] { Imported{map}; }, ::testing::ThrowsMessage<InputError>(HasSubstr("the limit")));
}

TEST(TiledTiles, BlockWhatIsDrawnOfThem) {
  const auto rows = [](const std::string& attributes, const std::string& body,
                       std::uint32_t number = 1) {
    const std::string tileset = fmt::format("<tileset {}>{}</tileset>", attributes, body);
    return Imported(tmx(tileset + one_tile("walls", {1, 2}, number), kSixByFour)).rows();
  };
  const std::string large = "tilewidth='30' tileheight='20'";
  EXPECT_EQ(rows(large, ""), "...... .###.. .###.. ......");
  EXPECT_EQ(rows(large, "", 0x20000001), ".##... .##... .##... ......");
  EXPECT_EQ(rows(large, "<tileoffset x='-10' y='9'/>"), "...... ...... ###... ###...");
  EXPECT_EQ(rows(large + " tilerendersize='grid'", ""), "...... ...... .#.... ......");
  EXPECT_EQ(rows(large, "<tile id='0'><image width='10' height='30'/></tile>"),
            ".#.... .#.... .#.... ......");
  const std::string corner =
      "<tile id='0'><objectgroup><object width='10' height='10'/></objectgroup></tile>";
  EXPECT_EQ(rows(large, corner), "...... .#.... ...... ......");
  EXPECT_EQ(rows(large, corner, 0x80000001), "...... ...#.. ...... ......");
  EXPECT_EQ(rows(large, corner, 0x40000001), "...... ...... .#.... ......");
  EXPECT_EQ(rows(large, corner, 0xA0000001), "..#... ...... ...... ......");
}

TEST(TiledTiles, WithCollisionShapesAreWallsOnAnyLayerUnlessTheySayOtherwise) {
  const std::string box = "<objectgroup><object width='10' height='2'/></objectgroup>";
  const std::string tiles = fmt::format(
      "<tileset><tile id='0'>{0}</tile><tile id='1'>{1}{0}</tile><tile id='2' "
      "type='item'>{0}</tile>"
      "<tile id='3'><objectgroup><object type='sensor' width='9' height='9'/></objectgroup></tile>"
      "<tile id='4'><objectgroup><object x='10'><polyline points='0,0 0,10'/></object>"
      "</objectgroup></tile></tileset>",
      box, flag("collides", "false"));
  EXPECT_EQ(Imported(tmx(tiles + layer("ground", "1,2,3,4,5,6"))).rows(), "#.. .#.");
}

TEST(TiledTiles, MeanTheSameInJsonOfEveryAge) {
  EXPECT_EQ(Imported(tmj(R"({"type":"tilelayer","data":[1,2,3,0,0,0]},
                            {"type":"tilelayer","class":"Wall","data":[0,0,0,0,9,0]})",
                         R"("width":3,"height":2,"tilesets":[
    {"firstgid":1,"tileproperties":{"0":{"collides":true}},
     "tiles":{"0":{"probability":1},"1":{"objectgroup":{"objects":[{"point":true}]}},
              "2":{"objectgroup":{"objects":[{"width":4,"height":4}]}}}},
    {"firstgid":9,"tileoffset":{"x":-10,"y":0},
     "tiles":[{"id":0,"imagewidth":20,"imageheight":10}]}])"))
                .rows(),
            "#.# ##.");
}

TEST(TiledObjects, AreWallsOnAnyLayerIfTheyOrTheirTilesSaySo) {
  const std::string map = tmx(
      "<tileset objectalignment='topleft'><tile id='0'>" + flag("collides") +
          "</tile><tile id='1'><objectgroup><object y='5' width='10' height='5'/></objectgroup>"
          "</tile></tileset><objectgroup name='Things'>"
          "<object type='wall' name='shed' width='20' height='10'/>"
          "<object name='Wall' x='30' width='10' height='10'/>"
          "<object x='50' width='10' height='10'>" +
          flag("walkable", "false") +
          "</object><object gid='1' y='30'/><object gid='2' x='20' y='20' width='20' height='20'/>"
          "<object gid='1' x='50' y='30'>" +
          flag("collides", "false") + "</object></objectgroup>",
      kSixByFour);
  EXPECT_EQ(Imported(map).rows(), "##.#.# ...... ...... #.##..");
  EXPECT_THAT(Imported(map).spec.places, ElementsAre(Field(&Place::name, "shed")));
}

TEST(TiledObjects, OnALayerOfWallsStayStartsItemsAndPlaces) {
  const Imported map(on_walls(R"(<object name="spawn wall" width="10" height="40"/>
      <object name="player_start" x="30" y="10" width="10" height="10"/>
      <object name="apple" type="item" x="40" y="20" width="10" height="10"/>
      <object name="yard" type="place" x="50" width="10" height="10"/>)"));
  EXPECT_EQ(map.rows(), "#..... #..... #..... #.....");
  EXPECT_THAT(map.spec.guests.starts, ElementsAre(Field(&Place::spot, Cell{3, 1})));
  EXPECT_THAT(map.spec.items, ElementsAre(Item{1, "apple", centre_of({4, 2})}));
  EXPECT_THAT(map.spec.places, ElementsAre(Field(&Place::name, "yard")));
  EXPECT_THAT(map.source.warnings(), IsEmpty());
}

TEST(TiledObjects, WithNamesOfTheirOwnAreOpenOnlyAmongThoseCalledWall) {
  const std::string others = R"(<object name="player" x="20" width="10" height="10"/>
      <object name="fence" x="30" width="10" height="10"/>
      <object name="table" type="wall" x="40" width="10" height="10"/>
      <object x="50" width="10" height="10"/>)";
  const Imported mixed(on_walls("<object name='wall' width='10' height='10'/>" + others));
  EXPECT_THAT(mixed.rows(), StartsWith("#..### "));
  EXPECT_THAT(mixed.spec.place_names(), ElementsAre("player"));
  EXPECT_THAT(Imported(on_walls(others)).rows(), StartsWith("..#### "));
}

TEST(TiledWarnings, NameWhatLooksSolidAndIsLeftOut) {
  const std::string map = tmx("<tileset><tile id='1'>" + flag("isSolid") + "</tile></tileset>\n" +
                              layer("Walls 2", "1,1,0,0,0,0") + layer("Wallpaper", "1,0,0,0,0,0") +
                              '\n' + layer("Grass", "1,2,2,1,1,1") + R"(
      <imagelayer name="collision"/>
      <objectgroup name="Things"><object type="fence" width="5" height="5"/></objectgroup>
      <objectgroup name="walls"><object name="wall" x="90" width="5" height="5"/>
        <object x="5" y="5"/>
        <object name="zombie" width="5" height="5"/><object width="5" height="5"/></objectgroup>)");
  EXPECT_THAT(Imported(map).source.warnings(),
              ElementsAre("w/m:5: the layer 'collision' is an image, so it makes no walls",
                          "w/m:3: tiles on the layer 'Walls 2' look solid, by 'Walls 2', but are "
                          "not walls; the class 'wall' would make them so",
                          StartsWith("w/m:4: tiles on the layer 'Grass' look solid, by 'isSolid'"),
                          StartsWith("w/m:6: objects on the layer 'Things' look solid, by 'fence'"),
                          "w/m:7: walls of the layer 'walls' lie outside the map",
                          "w/m:8: points and texts on the layer 'walls' make no walls",
                          StartsWith("w/m:9: the object 'zombie' is left open")));
  EXPECT_THAT(Imported(map, {"walls=Grass"}).source.warnings(),
              ::testing::Contains(HasSubstr("on the layer 'walls' look solid")));
  EXPECT_THAT(Imported(map, {"walls=none"}).source.warnings(), IsEmpty());
}

TEST(TiledWarnings, NameBareShapesAndTheTilesOfATilesetOfWalls) {
  const Imported map(tmx("<tileset name='wall'/><tileset firstgid='2' name='wall and floor'/>" +
                         layer("walls", "1,0,0,0,0,0") + layer("a", "0,1,0,0,0,0") +
                         layer("b", "0,0,2,0,0,0") + R"(
      <objectgroup name="c"><object><polyline points="0,0 20,0"/></object></objectgroup>
      <objectgroup name="d"><object type="sign" width="5" height="5"/><object/></objectgroup>)"));
  EXPECT_EQ(map.rows(), "#.. ...");
  EXPECT_THAT(map.source.warnings(),
              ElementsAre(StartsWith("w/m:2: tiles on the layer 'a' look solid, by 'wall'"),
                          StartsWith("w/m:3: shapes on the layer 'c' have no name or class")));
}

TEST(TiledWarnings, NameAHiddenLayerThatMakesWallsByItsTilesAlone) {
  const Imported map(tmx("<tileset><tile id='0' type='wall'/></tileset><group visible='0'>" +
                         layer("draft", "1,0,0,0,0,0") + layer("walls", "0,1,0,0,0,0") +
                         layer("grass", "2,2,2,2,2,2") + "</group>"));
  EXPECT_EQ(map.rows(), "##. ...");
  EXPECT_THAT(map.source.warnings(),
              ElementsAre("w/m:2: the layer 'draft' is hidden, but its solid tiles are walls"));
}

TEST(TiledWarnings, SayThatAMapHasNoWallsUnlessThatWasAskedFor) {
  const std::string map = tmx(layer("trees", "1,0,0,0,0,0") + "<objectgroup name='Collisions'/>");
  EXPECT_THAT(Imported(map).source.warnings(),
              ElementsAre(StartsWith("w/m:1: the map has no walls")));
  EXPECT_THAT(Imported(map, {"walls=none"}).source.warnings(), IsEmpty());
}

TEST(TiledWarnings, NameAMissingTilesetIfTheWallsAreChosen) {
  const Imported map(tmx("<tileset source='gone.tsx'/>" + layer("a", "3,0,0,0,0,0")), {"walls=a"});
  EXPECT_EQ(map.rows(), "#.. ...");
  EXPECT_THAT(map.source.warnings(), ElementsAre(StartsWith("w/m:2: w/gone.tsx: no such file")));
}

TEST(TiledRecordings, KeepTheirLayoutUnlessItIsDamaged) {
  const std::string map =
      on_walls("<object type='start' width='20' height='10'/><object type='start' x='20' y='10'/>",
               "width='3' height='2'");
  const auto rebuilt = [&](const PlayedLayout& played) {
    WorldSource source("w", "m", {{"m", map}});
    source.keep_layout(played);
    return load_world_spec(source);
  };
  const Grid grid{{3, 2, 1}, "#....."};
  const Place shed{"shed", {1, 1}, {1, 1}, {1, 1}};
  const WorldSpec spec = rebuilt({grid, {shed}});
  EXPECT_EQ(*spec.map, grid);
  EXPECT_THAT(spec.places, ElementsAre(shed));
  EXPECT_THAT(spec.guests.starts, ElementsAre(Field(&Place::spot, Cell{2, 1})));
  EXPECT_THROW(rebuilt({{{2, 3, 1}, "......"}}), InputError);
  EXPECT_THROW(rebuilt({{{3, 2, 1}, "?....."}}), InputError);
  EXPECT_THROW(rebuilt({grid, {{"far", {9, 9}, {9, 9}, {9, 9}}}}), InputError);
  EXPECT_THROW(rebuilt({grid, {}, {{1, "rose", centre_of({9, 9})}}}), InputError);
}

}  // namespace
}  // namespace hamlet::testing
