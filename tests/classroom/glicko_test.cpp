#include "teach/classroom/play/glicko.h"

#include <gtest/gtest.h>

namespace hamlet::classroom {
namespace {

// The figures are those of the worked example in Glickman's "The Glicko system".
TEST(Glicko, GivesThePublishedExample) {
  const Rating after =
      rating_after({1500, 200}, {{{1400, 30}, 1}, {{1550, 100}, 0}, {{1700, 300}, 0}});
  EXPECT_NEAR(after.value, 1464, 0.5);
  EXPECT_NEAR(after.deviation, 151.4, 0.05);
}

TEST(Glicko, ADrawOfEqualsOnlyNarrowsTheInterval) {
  const Rating after = rating_after({}, {{{}, 0.5}});
  EXPECT_DOUBLE_EQ(after.value, Rating().value);
  EXPECT_LT(after.deviation, Rating().deviation);
}

}  // namespace
}  // namespace hamlet::classroom
