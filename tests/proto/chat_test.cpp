// The chat grammar, message loss, and what a bot's driver makes of both.

#include "hamlet/proto/chat.h"

#include <functional>

#include <gmock/gmock.h>

#include "hamlet/client/driver.h"
#include "hamlet/proto/input_error.h"

namespace hamlet {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Chat, NoListIsEveryoneAndAnEmptyListIsNoOne) {
  EXPECT_TRUE(parse_chat("hello").is_for("Anne"));
  EXPECT_FALSE(parse_chat("To:, hello").is_for("Anne"));
  EXPECT_EQ(parse_chat("To:, hello").body, "hello");
}

TEST(Chat, ReadsListsInAnyCaseAndSpacing) {
  for (const char* text :
       {"To:Anne,Bo, hi there", " to : anne , BO ,hi there ", "TO:Anne, Bo, hi there"}) {
    const Chat chat = parse_chat(text);
    EXPECT_TRUE(chat.is_for("Anne") && chat.is_for("Bo")) << text;
    EXPECT_FALSE(chat.is_for("hi")) << text;
    EXPECT_EQ(chat.body, "hi there") << text;
  }
}

TEST(Chat, TellsActionsProposalsAndAnswersFromTalk) {
  const auto expect = [](const char* text, ChatKind kind, const char* subject) {
    EXPECT_EQ(parse_chat(text).kind, kind) << text;
    EXPECT_EQ(parse_chat(text).subject, subject) << text;
  };
  expect("To:Bo, ACTION KISS", ChatKind::kAction, "KISS");
  expect("to:bo,action   kiss!", ChatKind::kAction, "KISS");
  expect("To:Bo, Making  Proposal Cinema", ChatKind::kProposal, "cinema");
  expect("To:Bo, proposal cinema ACCEPTED.", ChatKind::kAccepted, "cinema");
  expect("proposal park rejected", ChatKind::kRejected, "park");
  expect("action films bore me", ChatKind::kTalk, "");
  expect("ACTION", ChatKind::kTalk, "");
  expect("proposal park pending", ChatKind::kTalk, "");
}

TEST(Chat, SmiliesBalanceAndSaturateAtFive) {
  EXPECT_EQ(parse_chat(":-) :-) :-( >:@ #! #! :-o").smilies, (Smilies{1, -1, 1}));
  EXPECT_EQ(parse_chat(":-*:-*:-*:-*:-*:-*:-*").smilies, (Smilies{0, 5, 0}));
  for (int joy = -5; joy <= 5; ++joy) {
    const Smilies smilies{joy, -joy, joy / 2};
    EXPECT_EQ(parse_chat("well" + smilies_text(smilies)).smilies, smilies);
  }
}

TEST(Loss, ReadsOneRateOrRatesByKind) {
  EXPECT_THAT(parse_loss("0.1").by_kind, ElementsAre(0.1, 0.1, 0.1));
  EXPECT_THAT(parse_loss("Conversation=0.23, action = 0.12").by_kind, ElementsAre(0.12, 0, 0.23));
  for (const char* bad : {"", "1.5", "-0.1", "nan", "speech=0.1", "action=", "action=0.1=2"}) {
    EXPECT_THROW(parse_loss(bad), InputError) << bad;
  }
}

TEST(Loss, MatchesItsRateAndIsIndependentBetweenReceivers) {
  constexpr int kMessages = 100'000;
  const LossRates rates = parse_loss("action=0.3,conversation=1");
  int first = 0;
  int both = 0;
  for (MessageId id = 0; id < kMessages; ++id) {
    const bool lost = is_lost(rates, 1, id, MessageKind::kAction);
    first += lost;
    both += lost && is_lost(rates, 2, id, MessageKind::kAction);
    ASSERT_FALSE(is_lost(rates, 1, id, MessageKind::kProposal));
    ASSERT_TRUE(is_lost(rates, 1, id, MessageKind::kConversation));
  }
  EXPECT_NEAR(first, 0.3 * kMessages, 600);
  EXPECT_NEAR(both, 0.09 * kMessages, 400);
}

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
