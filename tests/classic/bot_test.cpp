#include <csignal>
#include <set>

#include <gmock/gmock.h>

#include "hamlet/proto/text.h"
#include "tests/classic/server_fixture.h"
#include "tests/support/files.h"

namespace hamlet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Le;
using ::testing::SizeIs;
using ::testing::StartsWith;

constexpr Vec3 kStart{500, 500, 100};

/// Ada, a classic bot in the sandbox's hall, which reaches from 200,200 to 2399,1599.
class ClassicBot : public ::testing::Test {
 protected:
  ClassicBot() { first = tick(); }

  /// Steps once the commands have arrived, and gives all that Ada was sent meanwhile.
  Lines tick(const std::string& commands = "", int ticks = 1) {
    Lines lines = ada.ask(commands);
    fixture.step(ticks);
    for (Said& line : ada.ask("")) lines.push_back(std::move(line));
    return lines;
  }
  Said self_after(const std::string& commands, int ticks = 1) {
    return only("SLF", tick(commands, ticks)).back();
  }
  Lines handshake() {
    Wire wire(fixture.port("bot"), kClassic);
    wire.send("READY");
    return wire.until("EHS");
  }

  ClassicServerFixture fixture;
  Wire ada = fixture.classic_bot("{Name Ada} {Location 500,500,100} {Rotation 0,0,0}");
  Lines first;
};

// The ten ways in which a server is known to lose Pogamut. Besides what each test asserts, Wire
// checks every line that a classic client reads.

using Pitfall = ClassicBot;

TEST_F(Pitfall, LinesEndInCrLfAndTheCheckerCanObject) {
  EXPECT_THAT(types_of(handshake()), StartsWith("HELLO_BOT SHS NFO SNAV NAV SNGP INGP"));
  EXPECT_THAT(types_of(first), StartsWith("SPW BEG SLF"));
  EXPECT_EQ(classic_fault({"ERR", "ERR", {}}), "unknown type");
  EXPECT_EQ(classic_fault({"BEG {Tick 1}", "BEG", {{"Tick", "1"}}}), "unknown key Tick");
  EXPECT_EQ(classic_fault({"BEG {Time 1e3}", "BEG", {{"Time", "1e3"}}}), "bad value of Time");
}

TEST_F(Pitfall, NothingIsSaidBetweenTheHandshakeAndInited) {
  Wire bo(fixture.port("bot"), kClassic);
  bo.send("READY");
  bo.until("EHS");
  bo.send("CONF {Name Bo}\r\nPING\r\nNONSENSE {\r\n" + std::string(200'000, 'x'));
  const Wire cy = fixture.native_bot("Cy");
  tick("MESSAGE {Text anyone?} {Global true}");
  fixture.control().ask("RESUME\r\nPAUSE");
  bo.send("INIT {Name Bo} {Team 255} {DesiredSkill 5}");
  EXPECT_EQ(types_of(bo.until("INITED")), "CONFCH INITED");
}

TEST_F(Pitfall, ListsComeInOnePiece) {
  Wire bo = fixture.native_bot("Bo");
  fixture.control().ask("SPEED {Value 25}\r\nRESUME");
  for (int round = 0; round < 20; ++round) {
    bo.send("MESSAGE {Text chatter}");
    ada.until("BEG");
    ada.send("GETPATH {Id p} {Location 4300,2500,100}");
    ada.until("SPTH");
    const Lines path = ada.until("EPTH");
    EXPECT_EQ(only("IPTH", path).size(), path.size() - 1) << types_of(path);
  }
}

TEST_F(Pitfall, EveryLinkLeadsToAnExportedPoint) {
  const Lines lines = handshake();
  std::set<std::string> points;
  for (const Said& point : only("NAV", lines)) points.insert(point["Id"]);
  ASSERT_THAT(only("INGP", lines), SizeIs(Ge(points.size())));
  for (const Said& link : only("INGP", lines)) EXPECT_TRUE(points.contains(link["Id"]));
  for (const Said& item : only("INV", lines)) EXPECT_TRUE(points.contains(item["NavPointId"]));
}

TEST_F(Pitfall, NoTwoThingsShareAnId) {
  const Wire impostor = fixture.classic_bot("{Name Hamlet.Nav1}");
  Lines things = {one("SLF", tick()), one("CONFCH", ada.ask("CONF"))};
  for (const Said& line : handshake()) {
    if (line.type == "NAV" || line.type == "INV" || line.type == "PLR") things.push_back(line);
  }
  std::set<std::string> ids;
  for (const Said& thing : things) EXPECT_TRUE(ids.insert(thing["Id"]).second) << thing.text;
  EXPECT_THAT(only("PLR", things), SizeIs(2));
}

TEST_F(Pitfall, ExponentsAreReadAndNeverWritten) {
  const Said answer = one("FTR", ada.ask("FTRACE {Id f} {To 200.0,1.0E-4,1.2345678E7}"));
  EXPECT_EQ(answer["To"], "200,0,12345678");
  fixture.control().ask("CUE {Agent Ada} {Name odds} {@small 1e-9} {@great 1e30}");
  EXPECT_EQ(one("CTRLMSG", tick())["PF1"], "0.000000");
}

TEST_F(Pitfall, NoFaultOrTextPutsAnUnknownWordOnTheWire) {
  Wire bo = fixture.native_bot("Bo");
  bo.ask(R"(MESSAGE {Text a\} DIE\r\nDIE \\ žluť})"
         "\r\nACT {Name wave}\r\nSHOW {@mood DIE}");
  const Lines lines = tick(
      "MOVE {FirstLocation north}\r\nFROB\r\nsecond} {Global true}\r\nPICK {Id Hamlet.Item99}\r\n"
      "SHOOT\r\nCHANGEWEAPON {Id x}\r\nDONE\r\nINIT {Name Again}\r\nGETPATH {Location 1e99,0,0}");
  EXPECT_EQ(one("VMS", lines)["Text"], R"(a_ DIE__DIE \ žluť)");
  EXPECT_EQ(one("SLF", lines).triple("Location"), kStart);
  EXPECT_THAT(only("DIE", lines), IsEmpty());
  fixture.server().await_log("FirstLocation of MOVE");
}

TEST(ClassicDoor, IsInTheGraphAndOpensForRaysPathsAndRuns) {
  const TempDir folder;
  folder.write("map.txt", ".....#...\n.....#...\n.....#...");
  ClassicServerFixture fixture({folder.write("world.toml", R"(map = "map.txt"
      guests.start = [0, 1]
      items = [{kind = "key", at = [2, 1]}]
      doors.gate = {at = [5, 1], key = "key", stays_open = true})")});
  Wire bot = fixture.classic_bot("{Name Ada}");
  const auto values = [](const Lines& lines, const std::string& key) {
    std::set<std::string> found;
    for (const Said& line : lines) found.insert(line[key]);
    found.erase("");
    return join({found.begin(), found.end()}, " ");
  };
  const auto run_to = [&](const std::string& location) {
    bot.ask("MOVE {FirstLocation " + location + "}");
    fixture.step(16);
    return bot.ask("");
  };
  const auto probe = [&] {
    const Lines lines = bot.ask(
        "FTRACE {To 1700,300,100}\r\nCHECKREACH {Location 1700,300,100}\r\n"
        "GETPATH {Location 1700,300,100}");
    return values(lines, "Result") + ' ' + values(lines, "Reachable") +
           (only("IPTH", lines).empty() ? " none" : " path");
  };
  fixture.step(1);
  EXPECT_EQ(values(bot.ask(""), "DoorOpened"), "False");
  EXPECT_EQ(values(bot.ask("GETNAVS"), "Door"), "True");
  EXPECT_EQ(probe(), "True False none");
  run_to("500,300,100");
  EXPECT_EQ(probe(), "True False path");
  const Lines run = run_to("1700,300,100");
  EXPECT_EQ(values(run, "DoorOpened"), "False True");
  EXPECT_EQ(only("SLF", run).back().triple("Location"), (Vec3{1700, 300, 100}));
  EXPECT_THAT(only("WAL", run), IsEmpty());
  run_to("100,300,100");
  EXPECT_EQ(probe(), "False True path");
}

TEST(PitfallOfSize, TheGraphStaysSmallOnAWideMap) {
  const ClassicServerFixture fixture({"crowd", "--set", "size=300"});
  Wire wire(fixture.port("bot"), kClassic);
  wire.send("READY");
  EXPECT_THAT(only("NAV", wire.until("EHS")), SizeIs(AllOf(Ge(40U), Le(300U))));
}

TEST(PitfallOfSize, ABotOutOfTheGraphsReachIsPutOnItUnlessThereAreScores) {
  for (const bool has_scores : {false, true}) {
    // The graph is thin on so wide a map.
    ClassicServerFixture fixture({"crowd", "--set", "size=300", "--set", "guests.start=[0,0]",
                                  "--set", "cast.Bo={mind='creature', start=[12,12]}", "--set",
                                  "places.goal.at=[0,1]", "--set",
                                  has_scores ? "scores=[{reach='goal'}]" : "scores=[]"});
    Wire bot = fixture.classic_bot("{Name Bo}");
    fixture.step(3);
    const Lines lines = bot.ask("GETNAVS");
    const Vec3 here = only("SLF", lines).at(0).triple("Location");
    const bool is_on_graph = std::ranges::any_of(only("NAV", lines), [&](const Said& point) {
      return !point["Location"].empty() && point.triple("Location") == here;
    });
    EXPECT_EQ(is_on_graph, !has_scores);
    EXPECT_EQ(here == centre_of({12, 12}), has_scores);
    if (has_scores) fixture.server().await_log("Bo starts out of the navigation graph's reach");
  }
}

TEST(PitfallOfFlight, ABodyInTheAirIsGivenOnTheFloorBelowIt) {
  ClassicServerFixture fixture({"tower", "--set", "guests.start=[11,3]", "--set",
                                "cast.Pip.start=[11,5,1]", "--set", "senses.field_of_view=360"});
  Wire bot = fixture.classic_bot("{Name Bo}");
  const Wire parrot = fixture.native_bot("Pip");
  fixture.step(2);
  EXPECT_EQ(only("PLR", bot.ask("")).at(0).triple("Location"), centre_of({11, 5, 0}));
}

TEST(PitfallOfStoreys, APlayerOnTheGalleryIsListedButNotInTheBatch) {
  ClassicServerFixture fixture({"tower", "--set", "guests.start=[11,5]", "--set",
                                "cast.Dora.start=[13,5,1]", "--set", "cast.Emil.start=[13,5]",
                                "--set", "senses.field_of_view=360"});
  Wire bot = fixture.classic_bot("{Name Bo}");
  const Wire above = fixture.native_bot("Dora");
  const Wire beside = fixture.native_bot("Emil");
  fixture.step();
  bot.ask("");
  fixture.step();
  EXPECT_EQ(one("PLR", bot.ask(""))["Name"], "Emil");
  EXPECT_EQ(only("PLR", bot.ask("GETPLRS")).size(), 2U);
}

TEST_F(Pitfall, BodiesAndPointsAreAtOneHeight) {
  const std::int32_t height = self_after("MOVE {FirstLocation 900,900,455}").triple("Location").z;
  for (const Said& point : only("NAV", handshake())) EXPECT_EQ(point.triple("Location").z, height);
}

TEST_F(Pitfall, ASecondLocationMayLieInAWall) {
  const Lines lines = tick("MOVE {FirstLocation 300,500,100} {SecondLocation 300,-700,100}", 8);
  EXPECT_EQ(only("SLF", lines).back().triple("Location"), (Vec3{300, 200, 100}));
  EXPECT_EQ(only("WAL", lines).at(0)["Normal"], "0,1,0");
}

TEST_F(ClassicBot, RunsThroughBothLocationsWithoutAPause) {
  const std::string move = "MOVE {FirstLocation 550,500,100} {SecondLocation 550,900,100}";
  EXPECT_EQ(self_after(move).triple("Location"), (Vec3{550, 560, 100}));
  const Said arrived = self_after("", 5);
  EXPECT_EQ(arrived.triple("Location"), (Vec3{550, 900, 100}));
  EXPECT_EQ(arrived["Velocity"], "0,0,0");
}

TEST_F(ClassicBot, GetsFiveUpdatesATickThatLeadUpToTheNextBatch) {
  tick("MOVE {FirstLocation 2300,500,100}");
  ada.ask("CONF {SpeedMultiplier 0.1}");
  fixture.control().ask("SPEED {Value 2}\r\nRESUME");
  ada.until("END");
  // On a busy machine a tick may overtake its last beats.
  Lines lines;
  while (only("UPD", lines).size() != 5) lines = ada.until("END");
  std::int32_t x = only("UPD", lines).front().triple("Loc").x - 2;
  for (const Said& update : only("UPD", lines)) {
    EXPECT_EQ(update.triple("Loc").x, x += 2);
  }
  EXPECT_EQ(one("SLF", lines).triple("Location").x, x + 3);
}

TEST_F(ClassicBot, TurnsRunsAheadWalksAndStops) {
  EXPECT_EQ(self_after("TURNTO {Location 500,900,100}")["Rotation"], "0,16384,0");
  EXPECT_EQ(self_after("ROTATE {Amount -8192}\r\nROTATE {Amount -8192}")["Rotation"], "0,0,0");
  EXPECT_EQ(self_after("CMOVE", 2).triple("Location"), (Vec3{720, 500, 100}));
  EXPECT_EQ(self_after("TURNTO {Rotation 0.0,16384.0,0.0}").triple("Location").y, 610);
  EXPECT_EQ(self_after("SETWALK {Walk true}").triple("Location").y, 665);
  EXPECT_EQ(self_after("STOP", 2).triple("Location"), (Vec3{720, 665, 100}));
}

TEST_F(ClassicBot, KeepsFacingItsFocusAndBumpsIntoOthers) {
  const Wire bo = fixture.classic_bot("{Name Bo} {Location 500,1100,100}");
  const Lines met = tick();
  const std::string id = one("JOIN", met)["Id"];
  EXPECT_EQ(one("PLR", met)["Id"], id);
  EXPECT_EQ(self_after("MOVE {FirstLocation 1100,500,100} {FocusTarget " + id + "}", 7)["Rotation"],
            "0,24576,0");
  EXPECT_EQ(only("BMP", tick("MOVE {FirstLocation 500,1100,100}", 9)).at(0)["Id"], id);
}

TEST_F(ClassicBot, ChatsWithNativeAgents) {
  Wire bo = fixture.native_bot("Bo");
  const std::string id = one("JOIN", tick())["Id"];
  bo.ask("MESSAGE {Text To:Ada, hello}");
  const Said heard = one("VMS", tick("MESSAGE {Text a\\b {c} d} {Global true} {FadeOut -1.0}\r\n"
                                     "MESSAGE {Id " +
                                     id + "} {Text psst \x9e}"));
  EXPECT_EQ(heard["Id"] + ' ' + heard["Name"] + ' ' + heard["Text"], id + " Bo To:Ada, hello");
  const Lines said = only("VMS", bo.ask(""));
  ASSERT_THAT(said, SizeIs(2));
  EXPECT_EQ(said[0]["Text"], R"(a\\b {c)");
  EXPECT_THAT(said[1]["Text"], StartsWith("To:Bo, psst "));
  bo.send("QUIT");
  bo.until("FIN");
  EXPECT_EQ(one("LEFT", tick())["Id"], id);
}

TEST_F(ClassicBot, GetsAnswersBetweenTicks) {
  EXPECT_EQ(one("RCH", ada.ask("CHECKREACH {Id r} {Location 2300,1500,100}"))["Reachable"], "True");
  EXPECT_EQ(one("RCH", ada.ask("CHECKREACH {Id r} {Location 2700,500,100}"))["Reachable"], "False");
  EXPECT_EQ(one("FTR", ada.ask("FTRACE {Id f} {To 2300,500,100}"))["Result"], "False");
  const Said hit = one("TRC", ada.ask("TRACE {Id t} {To 2700,500,100}"));
  EXPECT_EQ(hit["Result"] + ' ' + hit["HitLocation"] + ' ' + hit["HitNormal"],
            "True 2399,500,100 -1,0,0");
  EXPECT_EQ(types_of(ada.ask("GETPATH {Id p} {Location 100,100,100}")), "SPTH EPTH");
  EXPECT_THAT(only("INV", ada.ask("GETINVS")), SizeIs(3));

  const Wire bo = fixture.classic_bot("{Name Bo} {Location 900,500,100}");
  const std::string id = one("JOIN", tick())["Id"];
  EXPECT_EQ(one("TRC", ada.ask("TRACE {Id t} {To 2700,500,100} {TraceActors true}"))["HitID"], id);
}

TEST_F(ClassicBot, FollowsAPathToAnItemAndPicksItUp) {
  const Lines path = only("IPTH", ada.ask("GETPATH {Id p} {Location 900,2300,100}"));
  Lines picked;
  for (const Said& point : path) {
    const Lines lines = tick("MOVE {FirstLocation " + point["Location"] + "}", 20);
    ASSERT_EQ(only("SLF", lines).back()["Location"], point["Location"]);
    picked = only("IPK", lines);
  }
  EXPECT_EQ(one("IPK", picked)["Type"], "Hamlet.apple");
}

TEST_F(ClassicBot, PicksUpByHandOnceAutoPickupIsOff) {
  const std::string ball = only("INV", first).at(0)["Id"];
  const Lines lines = tick("CONF {AutoPickupOff true}\r\nMOVE {FirstLocation 1300,900,100}", 12);
  EXPECT_THAT(only("IPK", lines), IsEmpty());
  EXPECT_EQ(one("IPK", tick("PICK {Id " + ball + "}"))["Id"], ball);
}

TEST_F(ClassicBot, IsToldWhatItsConfigurationBecame) {
  const Said told =
      one("CONFCH", ada.ask("CONF {Name Ada [FW]} {SpeedMultiplier 2} {VisionTime 1}"));
  EXPECT_EQ(told["Name"] + ' ' + told["SpeedMultiplier"], "Ada [FW] 1.00");
  EXPECT_EQ(one("SLF", tick("", 4))["Name"], "Ada [FW]");
  EXPECT_THAT(only("BEG", tick("CONF {SynchronousOff true}", 4)), IsEmpty());
}

TEST_F(ClassicBot, TracesItsRaysInEachBatch) {
  const Lines rays = only("ATR", tick("CONF {AutoTrace true}\r\n"
                                      "ADDRAY {Id ahead} {Direction 1.0,0.0,0.0} {Length 400}\r\n"
                                      "ADDRAY {Id left} {Direction 0.0,-0.5,0.0} {Length 400}"));
  ASSERT_THAT(rays, SizeIs(2));
  EXPECT_EQ(rays[0]["To"] + ' ' + rays[0]["Result"], "900,500,100 False");
  EXPECT_EQ(rays[1]["HitLocation"] + ' ' + rays[1]["Result"], "500,200,100 True");
  EXPECT_THAT(only("ATR", tick("REMOVERAY {Id All}")), IsEmpty());
}

TEST_F(ClassicBot, DiesAndSpawnsOnRespawn) {
  const Lines lines =
      tick("MOVE {FirstLocation 900,500,100}\r\nRESPAWN {StartLocation 2900,500,100}");
  EXPECT_THAT(types_of(lines), StartsWith("DIE SPW BEG"));
  const std::string spot = one("SLF", lines)["Location"];
  EXPECT_EQ(spot, "2900,500,100");
  EXPECT_EQ(self_after("", 2)["Location"], spot);
}

TEST_F(ClassicBot, WaitsForRespawnIfItSpawnsByHand) {
  Wire bo = fixture.classic_bot("{Name Bo} {ManualSpawn true}");
  tick();
  EXPECT_THAT(only("SPW", bo.ask("RESPAWN")), IsEmpty());
  tick();
  EXPECT_THAT(types_of(bo.ask("")), StartsWith("SPW BEG"));
}

TEST_F(ClassicBot, CountsTimeFromItsOwnJoining) {
  tick("", 20);
  Wire bo = fixture.classic_bot("{Name Bo}");
  EXPECT_EQ(one("BEG", tick())["Time"], "5.50");
  EXPECT_EQ(one("BEG", bo.ask(""))["Time"], "0.25");
}

TEST_F(ClassicBot, GetsANameThatIsValidAndFree) {
  const Wire twin = fixture.classic_bot("{Name Ada}");
  const Wire odd = fixture.classic_bot("{Name Nav Bot [FW]}");
  const Lines joins = only("JOIN", tick());
  ASSERT_THAT(joins, SizeIs(2));
  EXPECT_EQ(joins[0]["Name"] + ' ' + joins[1]["Name"], "Ada-2 Nav_Bot__FW_");
}

TEST_F(ClassicBot, IsSeenOffWithFin) {
  Wire bo = fixture.classic_bot("{Name Bo}");
  bo.send("DISCONNECT");
  EXPECT_EQ(types_of({bo.read(), bo.read()}), "FIN ");
  fixture.server().signal(SIGTERM);
  ada.until("FIN");
}

TEST(ClassicRefusal, GivesItsReasonInTheClassicGrammar) {
  const ClassicServerFixture fixture({"sandbox", "--set", "seats=1"});
  const Wire ada = fixture.classic_bot("{Name Ada}");
  Wire bo(fixture.port("bot"), kClassic);
  bo.send("INIT {Name Bo}");
  EXPECT_THAT(one("VMS", bo.until("FIN"))["Text"], HasSubstr("seats are taken"));
}

TEST(ClassicGuest, CannotChooseItsSpotInAStory) {
  ClassicServerFixture fixture({"town"});
  Wire guest = fixture.classic_bot("{Name Guest} {Location 9100,7500,100}");
  fixture.step();
  EXPECT_LT(one("SLF", guest.ask("")).triple("Location").y, 2400);
}

TEST(ClassicRecord, EveryCommandThatPogamutWasSeenToSendKeepsTheConnection) {
  const auto path = reference_path("gamebots/commands.txt");
  if (!path) GTEST_SKIP() << "HAMLET_REFERENCE_DATA is not set";
  ClassicServerFixture fixture;
  Wire wire(fixture.port("bot"), kClassic);
  const std::string transcript = contents_of(*path);
  Lines answers;
  for (const std::string_view line : split_lines(transcript)) {
    if (!line.starts_with("C: ") || line == "C: PING") continue;
    wire.send(std::string(line.substr(3)));
    if (line.starts_with("C: CONF {Name Probe")) continue;
    for (Said& answer : wire.ask("")) answers.push_back(std::move(answer));
    fixture.step();
  }
  for (Said& answer : wire.ask("")) answers.push_back(std::move(answer));
  for (const char* type : {"INITED", "SPTH", "RCH", "FTR", "TRC", "SNAV", "SINV", "DIE"}) {
    EXPECT_THAT(only(type, answers), SizeIs(1)) << type;
  }
}

}  // namespace
}  // namespace hamlet::testing
