#include "hamlet/proto/chat.h"

#include <gtest/gtest.h>

namespace hamlet {
namespace {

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

}  // namespace
}  // namespace hamlet
