#include "hamlet/agents/attention/focus.h"

#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>

#include "hamlet/agents/affect/simplex.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"

namespace hamlet::attention {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr affect::Pad kRelaxed{1, -1, 1};
constexpr affect::Pad kAnxious{-1, 1, -1};

std::vector<std::uint32_t> ids_of(Focus& focus, const std::vector<Element>& elements) {
  std::vector<std::uint32_t> ids;
  ids.reserve(elements.size());
  for (const Element& element : focus.attend(elements, {})) ids.push_back(element.id);
  return ids;
}

TEST(Focus, EachAspectGetsItsShareOfTheLimitAndKeepsItsHighestValues) {
  Focus focus({.limit = 100, .share = 0.8, .interests = {0.7, 0.1, 0.2}});
  std::vector<Element> elements;
  elements.reserve(300);
  for (std::uint32_t id = 0; id < 300; ++id) {
    elements.push_back({.id = id,
                        .value = static_cast<float>(id + 1) / 300,
                        .aspects = static_cast<std::uint8_t>(1U << (id % 3))});
  }
  std::vector<std::vector<std::uint32_t>> by_aspect(3);
  for (const std::uint32_t id : ids_of(focus, elements)) by_aspect[id % 3].push_back(id / 3);
  const std::vector<std::size_t> shares{56, 8, 16};
  for (std::size_t aspect = 0; aspect < shares.size(); ++aspect) {
    ASSERT_EQ(by_aspect[aspect].size(), shares[aspect]);
    EXPECT_EQ(by_aspect[aspect].front(), 100 - shares[aspect]);
  }
}

TEST(Focus, AnElementOfTwoAspectsIsTakenOnceAndTiesGoToTheEarlier) {
  Focus focus({.limit = 2, .share = 1, .interests = {1, 1}});
  EXPECT_THAT(ids_of(focus, {{7, 1, 0, 3}, {5, 0.5F, 0, 2}, {6, 0.5F, 0, 2}}), ElementsAre(7, 5));
}

TEST(Focus, TakesWhatAFullSortWouldTake) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const std::size_t limit = 1 + random.next() % 300;
    // From many ties to none, and from one bucket to beyond the last.
    const std::uint64_t grades = std::uint64_t{1} << (random.next() % 24);
    const float top = round % 3 == 0 ? 1e-5F : 1;
    std::vector<Element> elements(random.next() % 600);
    for (std::uint32_t id = 0; id < elements.size(); ++id) {
      const auto grade = static_cast<float>(1 + random.next() % grades);
      elements[id] = {id, top * grade / static_cast<float>(grades), 0, 1};
    }
    std::vector<std::uint32_t> best(elements.size());
    std::iota(best.begin(), best.end(), 0U);
    std::ranges::stable_sort(best, std::greater<>(),
                             [&](std::uint32_t id) { return elements[id].value; });
    best.resize(std::min(best.size(), limit));
    std::ranges::sort(best);
    Focus focus({.limit = limit, .share = 1, .interests = {1}});
    ASSERT_EQ(ids_of(focus, elements), best) << "round " << round;
  }
}

TEST(Focus, AnAlarmIsNoticedWhenItGoesOffAndNotWhileItRings) {
  Focus focus({.interests = {1}});
  const std::vector<Element> ringing{{.id = 3, .value = 1, .watch = Watch::kRise}};
  EXPECT_THAT(ids_of(focus, ringing), ElementsAre(3));
  EXPECT_THAT(ids_of(focus, ringing), IsEmpty());
  EXPECT_THAT(ids_of(focus, {}), IsEmpty());
  EXPECT_THAT(ids_of(focus, ringing), ElementsAre(3));
}

TEST(Focus, ExceptionsGoByTheSizeOfAWatchedChangeAboveItsThreshold) {
  const auto noticed = [](std::size_t limit) {
    Focus focus({.limit = limit, .share = 0, .interests = {1}, .rise = 0.1, .fall = 0.3});
    std::vector<Element> elements{{0, 0.55F, 0, 0, Watch::kRise}, {1, 0.7F, 0, 0, Watch::kRise},
                                  {2, 0.0F, 0, 0, Watch::kRise},  {3, 0.3F, 0, 0, Watch::kFall},
                                  {4, 0.1F, 0, 0, Watch::kBoth},  {5, 1.0F, 0, 0, Watch::kFall}};
    std::vector<Element> before = elements;
    for (Element& element : before) element.value = 0.5F;
    focus.attend(before, {});
    return ids_of(focus, elements);
  };
  EXPECT_THAT(noticed(9), ElementsAre(1, 4));
  EXPECT_THAT(noticed(1), ElementsAre(4));
}

TEST(Focus, TheLimitIsAnInvertedUFromRelaxedToAnxious) {
  const Focus focus({.limit = 600, .interests = {1}});
  EXPECT_EQ(stress_of(kRelaxed), 0);
  EXPECT_EQ(stress_of(kAnxious), 1);
  EXPECT_EQ(focus.limit_at(stress_of({})), 600);
  EXPECT_EQ(focus.limit_at(0), 220);
  EXPECT_EQ(focus.limit_at(1), 220);
}

TEST(Focus, AnAnxiousMoodShiftsTheInterests) {
  const Focus focus({.interests = {0, 1}, .anxious_interests = {1, 0}});
  EXPECT_THAT(focus.interests_at(0.2), ElementsAre(0, 1));
  EXPECT_THAT(focus.interests_at(0.75), ElementsAre(DoubleEq(0.5), DoubleEq(0.5)));
}

TEST(Focus, FearMakesTheMoodAnxiousAndNarrowsTheFocus) {
  affect::Simplex heart;
  for (int i = 0; i < 40; ++i) {
    heart.appraise({.desirability = -1, .likelihood = 1}, "fire");
    heart.step();
  }
  EXPECT_EQ(affect::words_for(heart.mood()).octant, "Anxious");
  Focus focus({.limit = 100, .share = 1, .interests = {1}});
  std::vector<Element> elements(200);
  for (std::uint32_t id = 0; id < elements.size(); ++id) elements[id] = {id, 1, 0, 1};
  EXPECT_LT(focus.attend(elements, heart.mood()).size(), 60);
}

TEST(Focus, RefusesWhatIsOutOfRange) {
  EXPECT_THROW(Focus({.interests = {0, 0}}), InputError);
  Focus focus({.interests = {1}});
  EXPECT_THROW(ids_of(focus, {{0, 1.5F}}), InputError);
  EXPECT_THROW(ids_of(focus, {{Focus::kMostIds, 1}}), InputError);
}

}  // namespace
}  // namespace hamlet::attention
