#include <algorithm>
#include <set>

#include <gtest/gtest.h>

#include "hamlet/agents/coping/plan_ranker.h"
#include "hamlet/agents/fsm/machine.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::coping {
namespace {

const std::vector<std::string> kPlans{"talk", "read"};

Settings plain_settings() {
  return {.variables = {"company", "ease"}, .initial_period = 0, .first_stage = 3, .patience = 3};
}

int preference_for(const Learner& learner, const std::string& plan) {
  return learner.personality().habits.at("sad").preferences.at(plan);
}

TEST(Coping, EmotionsDecayInThreeShapes) {
  EXPECT_DOUBLE_EQ((Emotionality{Decay::kLinear, 0.1}.faded(0.5)), 0.4);
  EXPECT_DOUBLE_EQ((Emotionality{Decay::kPolynomial, 0.1}.faded(0.5)), 0.475);
  EXPECT_DOUBLE_EQ((Emotionality{Decay::kExponential, 0.1}.faded(0.5)), 0.45);
  EXPECT_EQ((Emotionality{Decay::kLinear, 0.1}.faded(0.05)), 0);
}

TEST(Coping, EachEmotionHasItsOwnUptakeAndThreshold) {
  Learner learner(plain_settings(),
                  {.positive = {.uptake = 0.5, .threshold = 0.3}, .negative = {.uptake = 2}}, 1);
  EXPECT_DOUBLE_EQ(learner.evaluate({{"company", 1}}), 0.25);
  EXPECT_EQ(learner.expressed(), 0);
  EXPECT_DOUBLE_EQ(learner.evaluate({{"company", -0.2}}, std::vector<std::string>{"bo"}), -0.2);
  EXPECT_DOUBLE_EQ(learner.expressed(), -0.2);
  EXPECT_DOUBLE_EQ(learner.opinion("bo"), -0.05);
}

TEST(Coping, PreferencesMoveAtOnceAtFirstAndLaterOnlyAfterARun) {
  Learner learner(plain_settings(), {}, 1);
  const auto after = [&](double event) {
    learner.learn("sad", "talk", event);
    return preference_for(learner, "talk");
  };
  EXPECT_EQ(after(0.5), 6);
  EXPECT_EQ(after(0.1), 6);  // Under the threshold.
  EXPECT_EQ(after(-0.5), 5);
  for (const double event : {-0.5, -0.5, 0.5, -0.5, -0.5}) EXPECT_EQ(after(event), 5);
  EXPECT_EQ(after(-0.5), 4);
  for (int i = 0; i < 30; ++i) after(-1);
  EXPECT_EQ(after(-1), 0);
}

TEST(Coping, WhatIsLearnedInOneSituationStaysThere) {
  Learner learner(plain_settings(), {}, 1);
  learner.learn("sad", "talk", -1);
  std::set<std::size_t> when_sad;
  std::set<std::size_t> when_glad;
  for (int i = 0; i < 20; ++i) {
    when_sad.insert(learner.choose("sad", kPlans));
    when_glad.insert(learner.choose("glad", kPlans));
  }
  EXPECT_EQ(when_sad, std::set<std::size_t>{1});
  EXPECT_EQ(when_glad.size(), 2);
}

TEST(Coping, WeightsGrowFromTheInitialPeriodAndThenStayFixed) {
  Settings settings = plain_settings();
  settings.initial_period = 5;
  Learner learner(settings, {}, 1);
  for (int i = 0; i < 5; ++i) {
    EXPECT_TRUE(learner.personality().weights.empty());
    learner.evaluate({{"company", 1}, {"ease", 0.1}});
  }
  const auto weights = learner.personality().weights;
  EXPECT_GT(weights.at("company"), 0.8);
  EXPECT_DOUBLE_EQ(weights.at("company") + weights.at("ease"), 1);
  EXPECT_DOUBLE_EQ(learner.evaluate({{"ease", 1}}), weights.at("ease"));
  EXPECT_EQ(learner.personality().weights, weights);
}

TEST(Coping, WhatMerelyHappensIsFeltButShapesTheWeightsOnlyIfAskedTo) {
  for (const bool teaches : {false, true}) {
    Settings settings = plain_settings();
    settings.initial_period = 1;
    settings.reactions_teach = teaches;
    Learner learner(settings, {}, 1);
    learner.react({{"company", 1}}, std::vector<std::string>{"bo"});
    EXPECT_GT(learner.positive(), 0);
    EXPECT_GT(learner.opinion("bo"), 0);
    EXPECT_EQ(learner.personality().weights.empty(), !teaches);
  }
}

TEST(Coping, AUsualPreferenceCountsEachSituationAsOftenAsItWasMet) {
  Personality personality;
  personality.load("when.sad", "3 read 2");
  personality.load("when.glad", "1 read 6");
  personality.load("when.bored", "0 read 9 talk 7");
  EXPECT_NEAR(personality.usual_preferences().at("read"), 3, 1e-4);
  EXPECT_NEAR(personality.usual_preferences().at("talk"), 7, 1e-4);
}

TEST(Coping, APersonalityIsSavedExactly) {
  const Personality saved{{Decay::kPolynomial, 0.1 / 3, 2, 0.2},
                          {},
                          {{"company", 1.0 / 3}, {"ease", 2.0 / 3}},
                          {{"sad", {7, {{"read", 9}, {"talk", 0}}}}}};
  Personality loaded;
  for (const auto& [key, line] : saved.save()) loaded.load(key, line);
  EXPECT_EQ(loaded, saved);
  EXPECT_THROW(loaded.load("when.glad", "3 talk 10"), InputError);
  EXPECT_THROW(loaded.load("weights", "ease 0.5"), InputError);
  EXPECT_THROW(loaded.load("positive", "cubic 0 1 0"), InputError);
  EXPECT_EQ(loaded, saved);
}

TEST(Coping, PreferencesRankPlansAndTheNextTakesOverWhenOneFails) {
  Personality personality;
  personality.load("when.sad", "0 read 2 run 9 sulk 1 talk 8");
  Learner learner(plain_settings(), personality, 1);
  bdi::Agent agent("ada");
  PlanRanker ranker(agent, learner);
  std::vector<std::string> tried;
  ranker.on_choice = [&](const std::string& plan, const std::string&) { tried.push_back(plan); };
  agent.load(bdi::Program::from_text(R"(
    !live.
    +!live <- !cope(sad)[try_all]; +coped.
    @sulk +!cope(_).
    @read +!cope(_) <- coping.outcome([ease(1)]).
    @talk +!cope(_) <- coping.outcome([company(-1)]); .fail.
    @run +!cope(_) : has_shoes.
  )"));
  agent.run(100);
  EXPECT_EQ(tried, kPlans);
  EXPECT_TRUE(agent.believes(bdi::Term::atom("coped")));
  EXPECT_EQ(preference_for(learner, "talk"), 7);
  EXPECT_EQ(preference_for(learner, "read"), 3);
}

TEST(Coping, PreferencesChooseAMachinesNextStateAndRebuffsChangeOnlyOne) {
  enum class Doing { kTalk, kRead, kChoose };
  Personality personality;
  personality.load("when.sad", "0 read 5 talk 8");
  Learner learner(plain_settings(), personality, 1);
  fsm::Machine<Doing> child(Doing::kChoose);
  std::vector<std::string> tried;
  const auto add_plan = [&](Doing state, const std::string& plan, const Outcome& outcome) {
    child.add(state,
              {.name = plan,
               .enter = [&tried, plan] { tried.push_back(plan); },
               .tick = [&]() -> fsm::Next<Doing> {
                 if (child.time_in_state_ms() < 1000) return fsm::kStay;
                 return fsm::go(Doing::kChoose, "done");
               },
               .exit = [&learner, plan,
                        outcome] { learner.learn("sad", plan, learner.evaluate(outcome)); }});
  };
  add_plan(Doing::kTalk, "talk", {{"company", -1}});
  add_plan(Doing::kRead, "read", {{"ease", 0.2}});
  child.add(Doing::kChoose, {.name = "choose", .tick = [&] {
                               return fsm::go(static_cast<Doing>(learner.choose("sad", kPlans)),
                                              "preferred");
                             }});
  for (std::int64_t second = 0; second < 60; ++second) child.tick(1000 * second);
  // Three rebuffs in the first stage, and then three in a row for one more step.
  EXPECT_EQ(tried.front(), "talk");
  EXPECT_EQ(std::ranges::count(tried, "talk"), 6);
  EXPECT_EQ(preference_for(learner, "talk"), 4);
  EXPECT_EQ(preference_for(learner, "read"), 5);
}

}  // namespace
}  // namespace hamlet::coping
