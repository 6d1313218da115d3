#include <cstdio>
#include <set>

#include <gmock/gmock.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/run/loaded_world.h"
#include "lab/run/story.h"
#include "tests/support/files.h"

namespace hamlet::lab {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Tells made-up frames in a world's style. Bruno and Anne stand in the town's cinema.
class Telling {
 public:
  explicit Telling(const std::string& world = "town", std::vector<std::string> settings = {})
      : loaded_(load_world(WorldSource::open(world, std::move(settings)))) {
    Frame& first = at(0.25);
    first.inputs.arrivals = {{1, "Bruno"}, {2, "Anne"}};
    first.results.poses = {{1, centre_of({16, 4})}, {2, centre_of({17, 4})}};
  }

  Frame& at(double seconds) {
    return frames_.emplace_back(Frame{.tick = static_cast<Tick>(seconds * kTicksPerSecond)});
  }
  void say(double seconds, const std::string& from, const std::string& text) {
    at(seconds).results.speech.push_back({{.id = 7, .from = from, .text = text}, {1, 2}});
  }
  void anne_reports(double seconds, Report report) {
    at(seconds).reports.push_back({2, std::move(report)});
  }
  Frame& last() { return frames_.back(); }

  std::string text(std::uint64_t seed = 1) const {
    const testing::TempDir folder;
    std::FILE* out = std::fopen(folder.path("story").c_str(), "w");
    if (out == nullptr) return {};
    Storyteller teller(loaded_.story, loaded_.spec.places, seed, {}, out);
    for (const Frame& frame : frames_) teller.take(frame);
    teller.finish();
    std::fclose(out);
    return testing::contents_of(folder.path("story"));
  }

 private:
  LoadedWorld loaded_;
  std::vector<Frame> frames_;
};

/// The town, with one way to say each thing that these tests have it say.
Telling plain_town() {
  return Telling("town", {"story.opening=Dusk.",
                          "story.actions.SLAP='{who} {slaps|slap} {whom}'",
                          "story.actions.INSULT=insults",
                          "story.actions.EMBRACE='{who} and {whom} embrace'",
                          "story.actions.STEAL='{who} steals {item} from {whom}'",
                          "story.actions.DANCE='{who} and {whom} dance'",
                          "story.actions.pick_up=takes",
                          "story.items.gem={one='a gem', many='gems'}",
                          "story.mutual.INSULT='trade insults'",
                          "story.proposals.home='{who} offers to walk {whom} home'",
                          "story.events.action_kiss_other='{who} sees {cause} kiss {target}'",
                          "story.transitions.agent_alone.wait='{who} stands{where}, {reason}'",
                          "story.feelings.love.text='{who} is in love with {whom}'",
                          "story.feelings.hate.text='{who} is furious with {whom}'",
                          "story.reasons.hurt.action_kiss_other='over that kiss'",
                          "story.lines.talk='{who} to {whom}{where}: \"{speech}\"'",
                          "story.lines.arrives='{who} {arrives|arrive}{where}'",
                          "story.lines.accepted='{it}, and {whom} agrees'",
                          "story.lines.refused='{it}, but {whom} refuses'",
                          "story.lines.returned='{it}, and {whom} does the same'"});
}

TEST(Telling, GivesDeedsTheirReasonsAndLeavesOutRepeats) {
  Telling town = plain_town();
  town.say(1, "Bruno", "To:Anne, Hello! :-) :-*");
  town.say(2, "Anne", "To:Bruno, Fine weather.");
  town.say(3, "Bruno", "To:Anne, making proposal home");
  town.last().losses.push_back({.message = 7, .receiver = 2, .addressed = true});
  town.say(4, "Anne", "To:Bruno, ACTION EMBRACE");
  town.say(5, "Bruno", "To:Anne, ACTION EMBRACE");
  town.anne_reports(6, {.levels = {{"feeling", "Bruno", 2.1}}, .notes = {{"companion", "Bruno"}}});
  town.anne_reports(7, {.levels = {{"feeling", "Bruno", 1.9}}});
  town.anne_reports(8, {.levels = {{"feeling", "Bruno", 2.2}}});
  town.at(9).results.events = {{.kind = "arrived", .actor = "Anne", .detail = "park"},
                               {.kind = "arrived", .actor = "Bruno", .detail = "lawn"}};
  const Appraisal seen{.event = "action_kiss_other", .cause = "Bruno", .target = "Clementine"};
  town.anne_reports(60, {.appraisals = {seen, seen}, .levels = {{"feeling", "Bruno", -2}}});
  town.say(61, "Anne", "To:Bruno, ACTION SLAP");
  town.say(62, "Anne", "To:Bruno, ACTION SLAP");
  town.anne_reports(63, {.transitions = {{"agent_alone", "wait", "expecting Sam"}}});
  EXPECT_EQ(town.text(), R"(Dusk.

  0:01  Bruno to Anne at the cinema: "Hello!"
  0:03  Bruno offers to walk Anne home  [never reaches Anne]
  0:04  Anne and Bruno embrace
  0:06  Anne is in love with Bruno
  0:09  Anne and Bruno arrive in the park

  1:00  Anne sees Bruno kiss Clementine
  1:00  Anne is furious with Bruno, over that kiss
  1:01  Anne slaps Bruno twice
  1:03  Anne stands at the cinema, expecting Sam
)");
}

TEST(Telling, JoinsWhatBelongsTogetherAndNothingElse) {
  Telling town = plain_town();
  town.say(1, "Bruno", "To:Anne, making proposal home");
  town.say(2, "Anne", "To:bruno, proposal home rejected");
  town.say(6, "Bruno", "To:Anne, making proposal home");
  town.say(7, "Anne", "To:Bruno, proposal kiss accepted");
  town.say(8, "Anne", "To:Bruno, proposal home accepted");
  town.say(12, "Bruno", "To:Anne, ACTION INSULT");
  town.say(13, "Anne", "To:Bruno, ACTION INSULT");
  town.say(14, "Anne", "To:Bruno, ACTION SLAP");
  town.say(15, "Anne", "To:Sam, ACTION SLAP");
  town.say(20, "Anne", "To:Sam, ACTION SLAP");
  town.say(21, "Bruno", "To:Sam, ACTION SLAP");
  town.say(22, "Bruno", "To:Sam, ACTION SLAP");
  town.last().losses.push_back({.message = 7, .receiver = 2, .addressed = true});
  const Event gem{.kind = "pick_up", .actor = "Anne", .item = Item{.kind = "gem"}};
  const Event rose{.kind = "pick_up", .actor = "Anne", .item = Item{.kind = "rose"}};
  town.at(30).results.events = {gem, rose, gem, gem};
  town.at(40).results.events = {
      {.kind = "act", .actor = "Anne", .target = "Bruno", .detail = "STEAL"}, rose};
  town.say(45, "Anne", "To:Bruno, ACTION SLAP");
  town.say(46, "Bruno", "To:Anne, ACTION INSULT");
  town.say(47, "Anne", "To:Bruno, ACTION SLAP");
  town.say(55, "Anne", "To:Bruno, ACTION DANCE");
  town.say(56, "Bruno", "To:Anne, ACTION DANCE");
  EXPECT_EQ(town.text(), R"(Dusk.

  0:01  Bruno offers to walk Anne home, but Anne refuses
  0:06  Bruno offers to walk Anne home, and Anne agrees
  0:07  Anne says yes to Bruno
  0:12  Bruno and Anne trade insults
  0:14  Anne slaps Bruno and Sam
  0:20  Anne and Bruno slap Sam
  0:22  Bruno slaps Sam  [never reaches Anne]
  0:30  Anne takes three gems
  0:30  Anne takes the rose
  0:40  Anne steals the rose from Bruno
  0:45  Anne slaps Bruno
  0:46  Bruno insults Anne
  0:47  Anne slaps Bruno
  0:55  Anne and Bruno dance
)");
}

TEST(Telling, AReasonIsRecentAndOfTheRightPersonAndIsGivenOnce) {
  Telling town = plain_town();
  const Appraisal seen{.event = "action_kiss_other",
                       .cause = "Sam",
                       .target = "Bruno",
                       .variables = {{"towards", "Bruno"}}};
  town.anne_reports(1, {.appraisals = {seen}});
  town.say(2, "Anne", "To:Sam, ACTION SLAP");
  town.say(3, "Anne", "To:Bruno, ACTION SLAP");
  town.say(4, "Bruno", "To:Anne, ACTION SLAP");
  town.say(10, "Anne", "To:Bruno, ACTION SLAP");
  town.anne_reports(11, {.appraisals = {seen}});
  town.say(30, "Anne", "To:Bruno, ACTION SLAP");
  EXPECT_EQ(town.text(), R"(Dusk.

  0:01  Anne sees Sam kiss Bruno
  0:02  Anne slaps Sam
  0:03  Anne slaps Bruno, over that kiss, and Bruno does the same
  0:10  Anne slaps Bruno

  0:30  Anne slaps Bruno
)");
}

TEST(Telling, UsesEveryWayBeforeItRepeatsOneInAnOrderThatFollowsTheSeed) {
  Telling sandbox("sandbox", {"story.actions.WAVE=['greets', 'hails', 'salutes']"});
  for (const double seconds : {1, 2, 3}) sandbox.say(seconds, "Anne", "To:Bruno, ACTION WAVE");
  std::set<std::string> stories;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) stories.insert(sandbox.text(seed));
  EXPECT_EQ(stories.size(), 6U);
  EXPECT_THAT(stories, ::testing::Each(::testing::AllOf(HasSubstr("greets"), HasSubstr("hails"),
                                                        HasSubstr("salutes"))));
}

TEST(Telling, AProposalThatIsToldOnceKeepsAChangeOfMind) {
  Telling sandbox("sandbox", {"story.once=proposal"});
  for (const double seconds : {1, 2}) sandbox.say(seconds, "Bruno", "To:Anne, making proposal tea");
  for (const double seconds : {3, 4})
    sandbox.say(seconds, "Anne", "To:Bruno, proposal tea rejected");
  sandbox.say(5, "Anne", "To:Bruno, proposal tea accepted");
  EXPECT_EQ(sandbox.text(), R"(  0:01  Bruno proposes tea to Anne
  0:03  Anne says no to Bruno
  0:05  Anne says yes to Bruno
)");
}

TEST(Telling, OnlyAShortStoryDropsFillerAndAllButTheFirstTime) {
  const auto count_lines = [](const std::string& small_talk) {
    Telling sandbox("sandbox", {small_talk, "story.filler=NOD", "story.first=WAVE"});
    sandbox.say(1, "Anne", "To:Bruno, ACTION NOD");
    for (const double seconds : {2, 12}) sandbox.say(seconds, "Anne", "To:Bruno, ACTION WAVE");
    return split_lines(sandbox.text()).size();
  };
  EXPECT_EQ(count_lines("story.small_talk=false"), 1U);
  EXPECT_EQ(count_lines("story.small_talk=true"), 3U);
}

TEST(Telling, AWorldWithNoStyleGetsEveryLine) {
  Telling sandbox("sandbox");
  sandbox.say(1, "Bruno", "hi");
  sandbox.say(2, "Bruno", "To:Anne, hi again");
  sandbox.say(3, "Anne", "To:Bruno, ACTION WAVE");
  EXPECT_EQ(sandbox.text(), R"(  0:01  Bruno: "hi"
  0:02  Bruno to Anne: "hi again"
  0:03  Anne does "wave" to Bruno
)");
}

TEST(Telling, SaysOnceWhatComesInEveryTickButCountsEachPoint) {
  Telling sandbox("sandbox");
  const Event arrival{.kind = "arrived", .actor = "Anne", .detail = "hall"};
  for (const double seconds : {1.0, 1.25, 1.5, 3.0}) sandbox.at(seconds).results.events = {arrival};
  const Event appears{.kind = "appear", .item = Item{.kind = "gem"}};
  const Event scored{.kind = "scored", .actor = "Anne", .detail = "gem"};
  sandbox.at(4).results.events = {appears, appears, scored, scored};
  EXPECT_EQ(sandbox.text(), R"(  0:01  Anne arrives in the hall
  0:03  Anne arrives in the hall
  0:04  The gem appears
  0:04  Anne scores for the gem
  0:04  Anne scores for the gem
)");
}

TEST(Narrator, BeginsInTheMiddleAndMarksWhatAShortStoryLeavesOut) {
  const LoadedWorld town = load_world(WorldSource::open("town"));
  Narrator narrator(town.story, town.spec.places);
  narrator.introduce(1, "Bruno", centre_of({16, 4}));
  Frame frame{.tick = 500};
  frame.results.events = {{.kind = "bump", .actor = "Bruno"},
                          {.kind = "cue", .actor = "Bruno", .detail = "go_home"}};
  frame.results.speech = {{{.from = "Bruno", .text = "To:Anne, Hello!"}},
                          {{.from = "Anne", .text = "To:Bruno, Hi!"}}};
  std::vector<std::tuple<std::string, std::size_t, bool>> told;
  const std::vector<Sentence> sentences = narrator.tell(frame);
  told.reserve(sentences.size());
  for (const Sentence& each : sentences) told.emplace_back(each.text, each.index, each.minor);
  ASSERT_EQ(told, (decltype(told){{"Bruno gets the cue \"go home\"", 1, true},
                                  {"Bruno to Anne at the cinema: \"Hello!\"", 0, false},
                                  {"Anne to Bruno: \"Hi!\"", 1, true}}));
  EXPECT_EQ(sentences[1].tick, 500);
  EXPECT_EQ(sentences[1].who, "Bruno");
  EXPECT_EQ(sentences[1].whom, std::vector<std::string>{"Anne"});
}

TEST(Telling, WhatAnAgentReportsStaysText) {
  Telling town("town", {"story.events.passed_over='{who} is stung: {cause}'"});
  town.anne_reports(1, {.appraisals = {{"passed_over", "{target}\x1b[2J", "Sam"}}});
  EXPECT_THAT(town.text(), HasSubstr("Anne is stung: {target}"));
  EXPECT_THAT(town.text(), Not(HasSubstr("\x1b")));
}

TEST(Telling, ABlankThatCannotBeFilledIsAFault) {
  EXPECT_THAT([] { Telling("town", {"story.events.alone='{whom} sighs'"}); },
              ::testing::ThrowsMessage<InputError>(HasSubstr(
                  "story.events.alone: cannot fill '{whom}'; the blanks here are {who}")));
  EXPECT_THAT([] { Telling("town", {"story.actions.KISS=[]"}); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("a list of at least one")));
}

}  // namespace
}  // namespace hamlet::lab
