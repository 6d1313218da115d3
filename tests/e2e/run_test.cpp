// `hamlet run`, as its users type it.

#include <csignal>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "hamlet/proto/text.h"
#include "tests/support/process.h"

namespace hamlet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Json = nlohmann::json;

Json summary_of(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Finished run = run_hamlet(std::move(arguments));
  EXPECT_EQ(run.status, 0) << run.err;
  return Json::parse(run.out);
}

/// A zombie has ended, whether or not anyone has collected it yet.
bool is_running(int pid) {
  if (kill(pid, 0) != 0) return false;
  return contents_of("/proc/" + std::to_string(pid) + "/stat").find(") Z") == std::string::npos;
}

void expect_cut_short_cleanly(Process& run, const std::string& reason) {
  const Finished ended = run.finish();
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr(reason));
  const Json summary = Json::parse(ended.out);
  EXPECT_EQ(summary["complete"], false);
  for (const Json& agent : summary["agents"]) EXPECT_FALSE(is_running(agent["pid"])) << agent;
  const Json replayed = summary_of({"replay", run.folder().path("town-seed1.hamlet"), "--verify"});
  EXPECT_EQ(replayed["complete"], false);
  EXPECT_EQ(replayed["hash"], summary["hash"]);
}

TEST(Run, TellsTheTownsStoryAndLeavesARecordingThatRetellsIt) {
  Process run(hamlet_command({"run", "town"}));
  const Finished told = run.finish();
  ASSERT_EQ(told.status, 0) << told.err;
  EXPECT_EQ(told.err, "");
  EXPECT_THAT(told.out, AllOf(HasSubstr("The film is over"), HasSubstr("  0:00  "),
                              HasSubstr("Final feelings"), HasSubstr("10:00"),
                              HasSubstr("town-seed1.hamlet")));
  const Finished retold = run_hamlet({"replay", run.folder().path("town-seed1.hamlet")});
  EXPECT_EQ(retold.out, told.out.substr(0, told.out.find("Recorded in")));
}

TEST(Run, OneSeedGivesOneStoryOnEveryTransport) {
  std::set<std::string> hashes;
  for (const char* loss : {"0", "0.3"}) {
    const auto play = [&](const char* transport) {
      Json summary =
          summary_of({"run", "town", "--ticks=600", "--loss", loss, "--transport", transport});
      std::set<Json> pids;
      for (Json& agent : summary["agents"]) pids.insert(std::exchange(agent["pid"], {}));
      EXPECT_EQ(pids.size(), transport == std::string("inproc") ? 1U : 4U);
      return summary;
    };
    const Json inproc = play("inproc");
    EXPECT_EQ(play("text"), inproc);
    EXPECT_EQ(play("grpc"), inproc);
    hashes.insert(inproc["hash"].get<std::string>());
  }
  hashes.insert(summary_of({"run", "town", "--ticks=600", "--seed=2", "--transport=inproc"})["hash"]
                    .get<std::string>());
  EXPECT_EQ(hashes.size(), 3U);
}

TEST(Run, LosesMessagesAtTheRatesAskedForAndStillEnds) {
  const std::map<std::string, double> rates{
      {"action", 0.5}, {"proposal", 0.5}, {"conversation", 0.2}};
  std::map<std::string, std::pair<double, double>> lost_of_sent;
  for (int seed = 1; seed <= 6; ++seed) {
    const Json summary =
        summary_of({"run", "town", "--transport=inproc", "--seed", std::to_string(seed),
                    "--loss=action=0.5,proposal=0.5,conversation=0.2"});
    EXPECT_EQ(summary["ticks"], 2400);
    for (const auto& [kind, count] : summary["messages"].items()) {
      lost_of_sent[kind].first += count["lost"].get<double>();
      lost_of_sent[kind].second += count["sent"].get<double>();
    }
  }
  for (const auto& [kind, rate] : rates) {
    const auto [lost, sent] = lost_of_sent[kind];
    ASSERT_GT(sent, 100) << kind;
    EXPECT_NEAR(lost / sent, rate, 3.5 * std::sqrt(rate * (1 - rate) / sent)) << kind;
  }
}

TEST(Run, CtrlCLeavesARecordingAndNoProcess) {
  // The shell speaks once the cast have been started, and the signals are being handled.
  Process run(hamlet_command({"run", "town", "--speed=1", "--json", "--record=town-seed1.hamlet",
                              "--cast", "Ada=echo started; exec " + program_path("greeter")}));
  run.await_log("started");
  run.signal(SIGINT);
  expect_cut_short_cleanly(run, "interrupted");
}

TEST(Run, ADeathEndsTheRunAndSaysWhoDied) {
  Process run(hamlet_command({"run", "town", "--json", "--record=town-seed1.hamlet", "--cast",
                              "Anne=sleep 600 & echo $!; kill -SEGV $$"}));
  const int grandchild = std::stoi(run.await_log(""));
  expect_cut_short_cleanly(run, "Anne's program");
  EXPECT_FALSE(is_running(grandchild));
}

TEST(Run, GivesUpOnAProgramThatHangs) {
  const Finished run = run_hamlet(
      {"run", "sandbox", "--ticks=5", "--stall-timeout=0.05", "--cast", "Ada=sleep 600"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("Ada to join"));
}

TEST(Run, PlaysUsersProgramsAndExportsTheirSpeech) {
  const TempDir folder;
  const std::string greeter = program_path("greeter");
  const std::string path = folder.path("hello.hamlet");
  summary_of({"run", "sandbox", "--ticks=20", "--record", path, "--cast", "Ada=" + greeter,
              "--cast", "Žofie=" + greeter});
  const std::string rows = run_hamlet({"export", path, "--format=jsonl"}).out;
  EXPECT_THAT(rows,
              HasSubstr(R"-({"tick":2,"type":"say","from":"Ada","text":"To:Žofie, Hello! :-)")-"));

  const Finished again = run_hamlet({"run", "sandbox", "--ticks=1", "--record", path});
  EXPECT_EQ(again.status, 2);
  EXPECT_EQ(run_hamlet({"export", path}).out, rows);
}

TEST(Run, NamesTheFaultInBadUsage) {
  const auto expect = [](std::vector<std::string> arguments, const char* cause) {
    const Finished run = run_hamlet(std::move(arguments));
    EXPECT_EQ(run.status, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(run.out, "");
  };
  expect({"run", "twon"}, "did you mean 'town'");
  expect({"run", "town", "--without", "Brunno"}, "did you mean 'Bruno'");
  expect({"run", "town", "--loss", "2"}, "--loss");
  expect({"run", "town", "--speed", "0"}, "--speed");
  expect({"run", "town", "--set", "tikcs=5"}, "did you mean 'ticks'");
  expect({"run", "town", "--set", "seed=3"}, "use the flag --seed");
  expect({"run", "town", "--set", "cast.Ane.speed=300"}, "did you mean 'Anne'");
  expect({"run", source_path("tests/record/format-1.hamlet")}, "is a recording");
  expect({"run", "town", "--cast", "Bruno"}, "NAME=COMMAND");
  expect({"agent", "Bruno", "--world", "town", "--connect", "http://127.0.0.1"}, "gamebots://");
  expect({"replay", source_path("CMakeLists.txt")}, "not a Hamlet recording");
}

TEST(Run, ThatNeverBeginsLeavesNoRecordingAndNoOutcome) {
  Process run(hamlet_command({"run", "town", "--cast", "Bruno=./nope"}));
  EXPECT_THAT(run.finish().out, ::testing::Not(HasSubstr("Outcome")));
  EXPECT_NE(access(run.folder().path("town-seed1.hamlet").c_str(), F_OK), 0);
}

TEST(Check, DoubtsWordsThatAreNearlyTheWorldsOwn) {
  const Finished check = run_hamlet(
      {"check", "town", "--set=cast.Anne.attracted_to=mail", "--set=cast.Bruno.collects=roses",
       "--set=outcome.kisses.actions=KIS", "--set=story.places.prak=there"});
  EXPECT_THAT(check.out + check.err, AllOf(HasSubstr("'male'"), HasSubstr("'rose'"),
                                           HasSubstr("'KISS'"), HasSubstr("'park'")));
}

TEST(Help, IsAlsoACommand) {
  EXPECT_EQ(run_hamlet({"help", "run"}).out, run_hamlet({"run", "--help"}).out);
}

TEST(Example, FitsInTwentyFiveLines) {
  EXPECT_LE(split_lines(contents_of(source_path("client/examples/greeter.cpp"))).size(), 25U);
}

}  // namespace
}  // namespace hamlet::testing
