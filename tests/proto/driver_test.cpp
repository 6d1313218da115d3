// What a bot's driver makes of batches, with no server.

#include "hamlet/client/driver.h"

#include <functional>

#include <gmock/gmock.h>

namespace hamlet {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Driven : public ::testing::Test, public Bot {
 protected:
  Reply tick(Batch batch, std::function<void(Turn&)> thought = [](Turn&) {}) {
    thought_ = std::move(thought);
    batch.tick = ++tick_;
    batch.self.name = "Ada";
    return driver_.answer(batch);
  }

  void think(Turn& turn) override { thought_(turn); }

 private:
  std::function<void(Turn&)> thought_;
  Tick tick_ = 0;
  BotDriver driver_{*this, {.name = "Ada"}, {.loss = parse_loss("action=1")}};
};

TEST_F(Driven, DropsAndReportsLostSpeech) {
  const Reply reply = tick(
      {.speech = {{7, "Bo", "To:Ada, ACTION KISS"}, {8, "Bo", "To:Cy, hello"}}}, [](Turn& turn) {
        ASSERT_EQ(turn.heard().size(), 1U);
        EXPECT_FALSE(turn.heard()[0].for_me);
        EXPECT_EQ(turn.batch().speech.size(), 1U);
      });
  EXPECT_THAT(reply.lost, ElementsAre(7));
  EXPECT_EQ(reply.done, 1);
}

TEST_F(Driven, GivesAReasonToTheCommandsBeforeItOrElseAfterIt) {
  const Reply after = tick({}, [](Turn& turn) {
    turn.stop();
    turn.say("hi");
    turn.because("first", {{ground::kFeeling, "Bo"}});
    turn.go_to("well");
  });
  EXPECT_THAT(after.report.reasons, ElementsAre(Reason{"stop", "", "first", {{"feeling", "Bo"}}},
                                                Reason{"say", "hi", "first", {{"feeling", "Bo"}}}));
  const Reply before = tick({}, [](Turn& turn) {
    turn.because("second");
    turn.stop();
    turn.because("third");
    turn.go_to("well");
  });
  EXPECT_THAT(before.report.reasons,
              ElementsAre(Reason{"stop", "", "second"}, Reason{"go_to", "", "third"}));
  EXPECT_THAT(tick({}, [](Turn& turn) { turn.stop(); }).report.reasons, IsEmpty());
}

TEST_F(Driven, SettlesAnAnsweredProposalOnce) {
  const Reply asked = tick({}, [](Turn& turn) {
    EXPECT_TRUE(turn.propose("Bo", "cinema"));
    EXPECT_FALSE(turn.propose("Bo", "cinema"));
  });
  EXPECT_THAT(asked.commands, ElementsAre(Command(Say{"To:Bo, making proposal cinema"})));
  tick({.speech = {{1, "Cy", "To:Ada, proposal cinema rejected"},
                   {2, "Bo", "To:Cy, proposal cinema rejected"}}},
       [](Turn& turn) { EXPECT_THAT(turn.proposals().settled(), IsEmpty()); });
  const Batch yes{.speech = {{3, "Bo", "to:ada, Proposal Cinema accepted"}}};
  tick(yes, [](Turn& turn) {
    ASSERT_EQ(turn.proposals().settled().size(), 1U);
    EXPECT_EQ(turn.proposals().settled()[0].answer, Answer::kAccepted);
  });
  tick(yes, [](Turn& turn) { EXPECT_THAT(turn.proposals().settled(), IsEmpty()); });
}

TEST_F(Driven, SettlesAnUnansweredProposalAsIgnored) {
  tick({}, [](Turn& turn) { turn.propose("Bo", "park", 3); });
  std::vector<Tick> ignored_at;
  for (int i = 0; i < 10; ++i) {
    tick({}, [&](Turn& turn) {
      for (const auto& settled : turn.proposals().settled()) {
        if (settled.answer == Answer::kIgnored) ignored_at.push_back(turn.tick());
      }
    });
  }
  EXPECT_THAT(ignored_at, ElementsAre(4));
}

TEST_F(Driven, RemembersWhoWasSeenWhen) {
  const Batch with_bo{.agents = {{.id = 2, .name = "Bo", .location = {5, 6, 7}}}};
  tick(with_bo);
  tick({});
  tick(with_bo);
  tick({}, [](Turn& turn) {
    EXPECT_EQ(turn.sees("Bo"), nullptr);
    const Sighting* bo = turn.memory().find("Bo");
    ASSERT_NE(bo, nullptr);
    EXPECT_EQ(std::tie(bo->first_seen, bo->seen_before, bo->last_seen), std::tuple(1, 1, 3));
    EXPECT_EQ(bo->body.location, (Vec3{5, 6, 7}));
  });
}

TEST_F(Driven, RemembersAllInSightEvenPastItsCapacity) {
  Batch crowd;
  while (crowd.agents.size() < Memory::kCapacity + 5) {
    crowd.agents.push_back({.name = std::to_string(crowd.agents.size())});
  }
  tick(crowd, [](Turn& turn) {
    for (const Body& body : turn.agents()) ASSERT_NE(turn.memory().find(body.name), nullptr);
  });
  tick({}, [](Turn& turn) { EXPECT_EQ(turn.memory().everyone().size(), Memory::kCapacity); });
}

TEST_F(Driven, ReportsLevelsOnceASecondAndOnlyWhenTheyChange) {
  std::vector<std::pair<Tick, double>> sent;
  for (int i = 1; i <= 13; ++i) {
    const Reply reply = tick(
        {}, [&](Turn& turn) { turn.report().level("mood", "pleasure", i < 7 ? i / 3.0 : 2.0); });
    for (const Level& level : reply.report.levels) sent.emplace_back(reply.done, level.value);
  }
  EXPECT_THAT(sent, ElementsAre(std::pair(1, 0.333), std::pair(5, 1.667), std::pair(9, 2.0)));
}

}  // namespace
}  // namespace hamlet
