#include "hamlet/proto/loss.h"

#include <gmock/gmock.h>

#include "hamlet/proto/input_error.h"

namespace hamlet {
namespace {

using ::testing::ElementsAre;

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

}  // namespace
}  // namespace hamlet
