#include <gmock/gmock.h>

#include "hamlet/lab/run/run.h"
#include "hamlet/tests/cast/findings.h"

namespace hamlet::cast {
namespace {

using ::testing::IsEmpty;

constexpr const char* kDefects[] = {
    "stuck walker",        "never leaves home",  "double interruption",
    "uninvited",           "deed after goodbye", "kind after hostile",
    "instant forgiveness", "pleasant leaving",   "failed command"};

Survey survey(std::uint64_t first_seed, int runs, std::vector<std::string> settings = {},
              const LossRates& loss = kPapersLoss) {
  return {Loaded(WorldSource::open("town", std::move(settings))), first_seed, runs, loss};
}

void expect_no_defects(Survey& runs) {
  for (const char* defect : kDefects) EXPECT_THAT(runs.cases[defect], IsEmpty()) << defect;
}

TEST(Town, BranchesByItselfWithoutThePapersDefects) {
  Survey runs = survey(1, 30);
  expect_no_defects(runs);
  for (const char* branch :
       {"ends with Anne", "ends with Clementine", "ends with both", "conflict for Bruno",
        "Anne SLAP Bruno", "Clementine SLAP Anne", "Bruno cinema Clementine", "Bruno park Anne",
        "Bruno EMBRACE Anne", "Bruno CUDDLE Emohawk", "Anne received_item",
        "Clementine wait_agent_returned", "Clementine wait_agent_not_returned"}) {
    EXPECT_GT(runs.percent(branch), 0) << branch;
    EXPECT_LT(runs.percent(branch), 100) << branch;
  }
  for (const char* forbidden : {"Bruno SLAP Anne", "Bruno SLAP Clementine", "Anne home Bruno",
                                "Clementine cinema Bruno", "Anne COMPLIMENT Clementine"}) {
    EXPECT_EQ(runs.percent(forbidden), 0) << forbidden;
  }
}

TEST(Town, KeepsItsMannersWithNoLossAndWithHalfLost) {
  for (const char* loss : {"0", "0.5"}) {
    Survey runs = survey(1, 6, {}, parse_loss(loss));
    expect_no_defects(runs);
    EXPECT_GT(runs.percent("Bruno KISS Anne"), 0) << loss;
  }
}

TEST(Town, IsPlayedHereAsASessionPlaysIt) {
  lab::RunPlan plan{.seed = 3, .loss = kPapersLoss, .transport = lab::Transport::kInproc};
  plan.server.clock.speed = ClockOptions::kMaxSpeed;
  EXPECT_EQ(play(Loaded(WorldSource::open("town")), plan.seed, plan.loss).hash,
            lab::play(lab::load_production(WorldSource::open("town")), plan).summary.hash);
}

TEST(Town, ASeedRepeatsItsStoryThoughTheCastIsShared) {
  const Loaded town(WorldSource::open("town"));
  const std::uint64_t first = play(town, 1, kPapersLoss).hash;
  EXPECT_NE(play(town, 2, kPapersLoss).hash, first);
  EXPECT_EQ(play(town, 1, kPapersLoss).hash, first);
}

TEST(Town, ANewCharacterNeedsOnlyData) {
  const Survey runs =
      survey(1, 3,
             {"cast.Dan={mind='fsm', start='clementine_door', shown={gender='male'}, "
              "haunts='clementine_door', "
              "attracted_to='female', feelings={Clementine=1}, actions=['COMPLIMENT', 'BYE']}"});
  EXPECT_GT(runs.percent("Clementine COMPLIMENT Dan"), 0);
}

TEST(Town, EachDefectIsFoundInATownThatHasIt) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> spoilt{
      {"stuck walker", {"speed=4", "manners.patience=100"}},
      {"never leaves home", {"manners.at_home=900", "cast.Bruno.haunts=cinema"}},
      {"double interruption", {"manners.apart=1"}},
      {"deed after goodbye", {"manners.apart=1"}},
      {"uninvited", {"cast.Clementine.home=lawn", "cast.Bruno.haunts=['clementine_home', 'park']"}},
      {"pleasant leaving", {"appraisal.action_leave_by={desirability=0.3}"}},
      {"instant forgiveness",
       {"feelings.forgiveness=paper", "feelings.weight.anger=-10", "feelings.weight.hate=0"}}};
  for (const auto& [defect, settings] : spoilt) {
    const Loaded town(WorldSource::open("town", settings));
    bool found = false;
    for (std::uint64_t seed = 1; seed <= 40 && !found; ++seed) {
      found = examine(play(town, seed, kPapersLoss)).contains(defect);
    }
    EXPECT_TRUE(found) << defect;
  }
}

}  // namespace
}  // namespace hamlet::cast
