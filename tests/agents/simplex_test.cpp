#include "hamlet/agents/affect/simplex.h"

#include <cmath>
#include <utility>

#include <gtest/gtest.h>

#include "hamlet/agents/fsm/machine.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"

namespace hamlet::affect {
namespace {

using enum Emotion;

Simplex character(Personality traits = {}, double relevance = 1) {
  return Simplex({.personality = traits, .goals = {{"wealth", relevance}}});
}

Happening windfall(double change, std::optional<Agency> agency = {}, std::string whose = "") {
  return {
      .name = "lottery", .consequences = {{"wealth", change, std::move(whose)}}, .agency = agency};
}

Happening prospect_of(double change, double likelihood = 1) {
  Happening happening = windfall(change);
  happening.likelihood = likelihood;
  return happening;
}

double level_after(Simplex model, const Happening& happening, Emotion emotion) {
  model.experience(happening, "Bo");
  return model.intensity(emotion);
}

void pass(Simplex& model, int steps) {
  for (int i = 0; i < steps; ++i) model.step();
}

TEST(Simplex, TwoAgentsValueOneGoalDifferently) {
  EXPECT_DOUBLE_EQ(level_after(character({}, 1), windfall(0.6), kJoy), 0.6);
  EXPECT_DOUBLE_EQ(level_after(character({}, 0.5), windfall(0.6), kJoy), 0.3);
  EXPECT_EQ(level_after(character({}, 0), windfall(0.6), kJoy), 0);
}

TEST(Simplex, AGoalThatIsNearlyAchievedHasLessToGainAndMoreToLose) {
  Simplex rich = character();
  rich.experience(windfall(0.6), "");
  EXPECT_DOUBLE_EQ(rich.goals()[0].realization, 0.8);
  EXPECT_NEAR(Simplex(rich).experience(windfall(0.5), "")[0].intensity, 0.2, 1e-9);
  EXPECT_NEAR(level_after(rich, windfall(-0.5), kDistress), 0.8, 1e-9);
}

TEST(Simplex, NeuroticismMakesConsequencesSeemWorseAndItsOppositeBetter) {
  EXPECT_DOUBLE_EQ(level_after(character({.neuroticism = 1}), windfall(0.5), kJoy), 0.35);
  EXPECT_DOUBLE_EQ(level_after(character({.neuroticism = 1}), windfall(-0.5), kDistress), 0.65);
  EXPECT_DOUBLE_EQ(level_after(character({.neuroticism = -1}), windfall(-0.5), kDistress), 0.35);
}

TEST(Simplex, NeuroticismMakesTriflesFeltAndMoodsSwing) {
  Simplex touchy({.personality = {.neuroticism = 1}, .goals = {{"wealth"}}, .pessimism = 0});
  Simplex stable = touchy;
  stable.set("neuroticism", "-1");  // It keeps the mood, so the two start alike.
  EXPECT_GT(level_after(touchy, windfall(-0.08), kDistress), 0);
  EXPECT_EQ(level_after(stable, windfall(-0.08), kDistress), 0);
  const double start = touchy.mood().pleasure;
  for (Simplex* model : {&touchy, &stable}) {
    model->experience(windfall(-0.8), "");
    model->step();
  }
  EXPECT_NEAR((start - touchy.mood().pleasure) / (start - stable.mood().pleasure), 3, 1e-9);
}

TEST(Simplex, BroodingNeuroticsLoseJoySoonerAndDistressLater) {
  Simplex model = character({.neuroticism = 1});
  model.set("brooding", "0.5");
  model.set("pessimism", "0");
  model.appraise({.desirability = 0.8}, "");
  model.appraise({.desirability = -0.8}, "");
  pass(model, 8);
  EXPECT_NEAR(model.intensity(kJoy), 0.5, 1e-9);
  EXPECT_NEAR(model.intensity(kDistress), 0.7, 1e-9);
}

TEST(Simplex, ExtraversionStrengthensPleasantEmotionsAlone) {
  EXPECT_DOUBLE_EQ(level_after(character({.extraversion = 1}), windfall(0.5), kJoy), 0.6);
  EXPECT_DOUBLE_EQ(level_after(character({.extraversion = 1}), windfall(-0.5), kDistress), 0.5);
}

TEST(Simplex, EveryTraitSetsTheMoodThatOneStartsInAndReturnsTo) {
  const std::vector<std::pair<Personality, Pad>> moods{{{.openness = 1}, {0, 0.15, 0.25}},
                                                       {{.conscientiousness = 1}, {0, 0, 0.17}},
                                                       {{.extraversion = 1}, {0.21, 0, 0.6}},
                                                       {{.agreeableness = 1}, {0.59, 0.3, -0.32}},
                                                       {{.neuroticism = 1}, {-0.19, 0.57, 0}}};
  for (const auto& [traits, mood] : moods) {
    Simplex model = character(traits);
    EXPECT_EQ(model.mood(), mood);
    model.experience(windfall(-1), "");
    pass(model, 10);
    EXPECT_LT(model.mood().pleasure, mood.pleasure - 0.1);
    pass(model, 2000);
    EXPECT_NEAR(model.mood().pleasure, mood.pleasure, 1e-3);
  }
}

TEST(Simplex, ConscientiousnessRaisesTheBarForEveryonesDeeds) {
  const Simplex strict = character({.conscientiousness = 1});
  EXPECT_DOUBLE_EQ(level_after(strict, windfall(0.5, Agency::kSelf), kPride), 0.4);
  EXPECT_DOUBLE_EQ(level_after(strict, windfall(0.5, Agency::kOther), kAdmiration), 0.4);
  const Simplex lax = character({.conscientiousness = -1});
  EXPECT_DOUBLE_EQ(level_after(lax, windfall(0.5, Agency::kSelf), kPride), 0.6);
}

TEST(Simplex, AgreeablenessForgivesOthersButNotOneself) {
  const Simplex mild = character({.agreeableness = 1});
  EXPECT_DOUBLE_EQ(level_after(mild, windfall(-0.4, Agency::kOther), kReproach), 0.35);
  EXPECT_DOUBLE_EQ(level_after(mild, windfall(-0.4, Agency::kSelf), kShame), 0.5);
  const Simplex harsh = character({.agreeableness = -1});
  EXPECT_DOUBLE_EQ(level_after(harsh, windfall(-0.4, Agency::kOther), kReproach), 0.65);
}

TEST(Simplex, DeedsToOthersCountHalfAndMoreForThoseWeLike) {
  Simplex model = character();
  const Happening gift = windfall(0.6, Agency::kOther, "Cy");
  EXPECT_DOUBLE_EQ(level_after(model, gift, kAdmiration), 0.3);
  model.set_relationship("Cy", {.pleasure = 1});
  EXPECT_DOUBLE_EQ(level_after(model, gift, kAdmiration), 0.4);
  EXPECT_DOUBLE_EQ(level_after(model, windfall(-0.6, Agency::kOther, "Cy"), kReproach), 0.4);
  Happening accident = gift;
  accident.responsibility = 0;
  accident.publicness = 0.5;
  EXPECT_DOUBLE_EQ(level_after(model, accident, kAdmiration), 0.2);
}

TEST(Simplex, TheFortunesOfOthersFollowSympathy) {
  Simplex model = character();
  model.set_relationship("Friend", {.pleasure = 0.5});
  model.set_relationship("Foe", {.pleasure = -0.5});
  EXPECT_DOUBLE_EQ(level_after(model, windfall(0.8, {}, "Friend"), kHappyFor), 0.4);
  EXPECT_DOUBLE_EQ(level_after(model, windfall(-0.8, {}, "Friend"), kPity), 0.4);
  EXPECT_DOUBLE_EQ(level_after(model, windfall(0.8, {}, "Foe"), kResentment), 0.4);
  EXPECT_DOUBLE_EQ(level_after(model, windfall(-0.8, {}, "Foe"), kGloating), 0.4);
  EXPECT_TRUE(model.experience(windfall(0.8, {}, "Stranger"), "").empty());
}

TEST(Simplex, AProspectEndsInOneOfFourOutcomes) {
  struct Case {
    double expected, actual;
    Emotion before, after;
    double intensity;
  };
  for (const Case& each :
       {Case{0.8, 0.8, kHope, kSatisfaction, 0.4}, Case{0.8, -0.1, kHope, kDisappointment, 0.4},
        Case{0.8, 0.2, kHope, kDisappointment, 0.2}, Case{-0.8, -0.8, kFear, kFearsConfirmed, 0.4},
        Case{-0.8, 0, kFear, kRelief, 0.4}}) {
    Simplex model = character();
    model.experience(prospect_of(each.expected, 0.5), "");
    EXPECT_DOUBLE_EQ(model.intensity(each.before), 0.4);
    EXPECT_DOUBLE_EQ(model.prospects().at("lottery"), each.expected / 2);
    model.experience(windfall(each.actual), "");
    EXPECT_TRUE(model.prospects().empty());
    EXPECT_EQ(model.intensity(each.before), 0);
    EXPECT_DOUBLE_EQ(model.intensity(each.after), each.intensity) << name_of(each.after);
  }
}

TEST(Simplex, AnotherEventEndsOnlyAOneShotProspect) {
  for (const bool one_shot : {false, true}) {
    Simplex model = character();
    Happening hope = prospect_of(0.5);
    hope.one_shot = one_shot;
    model.experience(hope, "");
    EXPECT_EQ(level_after(model, {.name = "rain"}, kHope), one_shot ? 0 : 0.5);
  }
}

TEST(Simplex, MoodIsPulledActsAsAThresholdAndReturns) {
  Simplex model = character();
  model.set("mood_threshold", "0.2");
  EXPECT_GT(level_after(model, windfall(0.35), kJoy), 0);
  for (int i = 0; i < 40; ++i) {
    model.appraise({.desirability = -1}, "");
    model.step();
  }
  EXPECT_EQ(words_for(model.mood()).octant, "Anxious");
  EXPECT_EQ(level_after(model, windfall(0.35), kJoy), 0);
  pass(model, 1000);
  EXPECT_LT(length(model.mood()), 0.01);
  EXPECT_FALSE(model.dominant());
}

TEST(Simplex, ARelationshipRemembersWrongsAndLowersTheThresholdOfAnger) {
  Simplex model = character();
  model.set("relationship_threshold", "0.2");
  for (int i = 0; i < 10; ++i) {
    model.experience(windfall(-0.7, Agency::kOther), "Bo");
    pass(model, 600);
  }
  EXPECT_LT(model.relationship("Bo").pleasure, -0.5);
  EXPECT_EQ(model.relationship("Cy"), Pad{});
  EXPECT_GT(level_after(model, windfall(-0.5, Agency::kOther), kHate), 0);

  Simplex judge = character();
  judge.set("relationship_threshold", "0.2");
  EXPECT_EQ(level_after(judge, windfall(-0.3, Agency::kOther), kAnger), 0);
  judge.set_relationship("Bo", {-0.9, 0.1, 0.1});
  EXPECT_GT(level_after(judge, windfall(-0.3, Agency::kOther), kAnger), 0);
}

TEST(Simplex, CompoundsJoinAnEventWithADeedOrAnAttitude) {
  Simplex model = character();
  EXPECT_DOUBLE_EQ(level_after(model, windfall(0.5, Agency::kOther), kGratitude), 0.5);
  EXPECT_DOUBLE_EQ(level_after(model, windfall(0.5, Agency::kSelf), kGratification), 0.5);
  EXPECT_GT(level_after(model, windfall(-0.5, Agency::kSelf), kRemorse), 0.5);
  model.set_relationship("Bo", {.pleasure = 0.9});
  EXPECT_GT(level_after(model, windfall(0.5, Agency::kOther), kLove), 0.6);
  EXPECT_EQ(level_after(model, windfall(0.5), kLove), 0);
}

TEST(Simplex, AMachineSulksWhileItIsAngry) {
  enum class Doing { kWork, kSulk };
  Simplex model = character();
  fsm::Machine<Doing> clerk(Doing::kWork);
  const auto angry = [&] { return model.intensity_towards(kAnger, "Bo") > 0.2; };
  clerk.add(Doing::kWork, {.name = "work", .tick = [&] {
                             return angry() ? fsm::go(Doing::kSulk, "angry at Bo") : fsm::kStay;
                           }});
  clerk.add(Doing::kSulk, {.name = "sulk", .tick = [&] {
                             return angry() ? fsm::kStay : fsm::go(Doing::kWork, "calmed down");
                           }});
  std::int64_t now = 0;
  const auto state_after = [&](int steps) {
    pass(model, steps);
    clerk.tick(now += std::int64_t{steps} * kStepMs);
    return clerk.state();
  };
  model.experience(windfall(-0.5), "Bo");
  EXPECT_EQ(state_after(1), Doing::kWork);
  model.experience(windfall(-0.9, Agency::kOther), "Bo");
  EXPECT_EQ(state_after(1), Doing::kSulk);
  EXPECT_EQ(state_after(40), Doing::kWork);
}

TEST(Simplex, ABadEventChangesNothing) {
  Simplex model = character();
  Happening happening = windfall(0.5);
  happening.consequences.push_back({"welth", 0.5});
  EXPECT_THROW(model.experience(happening, ""), InputError);
  EXPECT_THROW(model.experience(windfall(2), ""), InputError);
  EXPECT_EQ(model.goals()[0].realization, 0.5);
  EXPECT_FALSE(model.dominant());
}

TEST(Simplex, EverythingStaysInRange) {
  Random random(1);
  const auto any = [&] { return 2 * random.fraction() - 1; };
  Simplex model = character({any(), any(), 1, any(), 1});
  model.set("mood_pull_ms", "1000");
  model.set("relationship_pull", "1");
  for (int i = 0; i < 2000; ++i) {
    Happening happening = windfall(any(), Agency::kOther, random.chance(0.3) ? "Bo" : "");
    if (random.chance(0.3)) happening.likelihood = random.fraction();
    for (const Felt& felt : model.experience(happening, "Bo")) ASSERT_LE(felt.intensity, 1);
    model.step();
    for (const Pad& pad : {model.mood(), model.relationship("Bo")}) {
      for (const double axis : {pad.pleasure, pad.arousal, pad.dominance}) {
        ASSERT_LE(std::abs(axis), 1 + 1e-12);
      }
    }
  }
}

}  // namespace
}  // namespace hamlet::affect
