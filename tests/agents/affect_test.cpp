#include <cmath>
#include <map>

#include <gtest/gtest.h>

#include "agents/affect/alma_mood.h"
#include "hamlet/agents/affect/alma.h"
#include "hamlet/agents/affect/feelings.h"
#include "hamlet/agents/affect/flare.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"

namespace hamlet::affect {
namespace {

using enum Emotion;
using Emotions = std::vector<Emotion>;

constexpr Personality kWarm{0.8, 0.2, 0.9, 0.7, 0.4};

/// Neither personality nor mood alters its intensities.
Alma plain() { return Alma({.influence = 0}); }

Eec deed(double praiseworthiness, Eec rest = {}) {
  rest.praiseworthiness = praiseworthiness;
  rest.agency = Agency::kOther;
  return rest;
}

Emotions kinds(std::span<const Felt> elicited) {
  Emotions result;
  for (const Felt& felt : elicited) result.push_back(felt.emotion);
  return result;
}

void pass(AffectModel& model, int steps) {
  for (int i = 0; i < steps; ++i) model.step();
}

Eec random_input(Random& random) {
  const auto number = [&](double chance) {
    return random.chance(chance) ? random.between(-10, 10) / 10.0 : 0;
  };
  return {number(0.5),
          number(0.5),
          number(0.5),
          number(0.2),
          number(0.2),
          number(0.1),
          random.chance(0.5) ? Agency::kSelf : Agency::kOther};
}

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Emotion, ReadsBothOfItsNames) {
  for (const Emotion emotion : kEmotions) {
    EXPECT_EQ(parse_emotion(name_of(emotion)), emotion);
    EXPECT_EQ(parse_emotion(alma_name_of(emotion)), emotion);
  }
  EXPECT_EQ(parse_emotion(" FEARS_confirmed "), kFearsConfirmed);
  EXPECT_EQ(refusal([] { parse_emotion("angr"); }),
            "unknown emotion 'angr'; did you mean 'anger'?");
}

TEST(Mood, HasWords) {
  const auto words = [](Pad mood) {
    return std::string(words_for(mood).strength) + " " + std::string(words_for(mood).octant);
  };
  EXPECT_EQ(words({}), "neutral Neutral");
  EXPECT_EQ(words({0.5, 0, 0}), "slightly Exuberant");
  EXPECT_EQ(words({-0.4, 0.4, -0.4}), "moderate Anxious");
  EXPECT_EQ(words({-1, -1, 1}), "fully Disdainful");
}

TEST(AlmaSettings, AreSetByName) {
  AlmaSettings settings;
  settings.set("personality", "[0.1, 0.2, 0.3, 0.4, 0.5]");
  settings.set("Openness", "-1");
  settings.set("decay_function", "Hyperbolic");
  settings.set("emotion_decay_ms", "60000.0");
  settings.set("pad.HappyFor", "0.1,-0.2,0.3");
  EXPECT_EQ(settings.personality, (Personality{-1, 0.2, 0.3, 0.4, 0.5}));
  EXPECT_EQ(settings.decay_function, DecayFunction::kHyperbolic);
  EXPECT_EQ(settings.emotion_decay_ms, 60000);
  EXPECT_EQ(settings.pad[kHappyFor], (Pad{0.1, -0.2, 0.3}));
}

TEST(AlmaSettings, RefuseBadValues) {
  const auto set = [](const char* key, const char* value) {
    return refusal([&] { AlmaSettings().set(key, value); });
  };
  EXPECT_EQ(set("influnce", "1"), "unknown setting 'influnce'; did you mean 'influence'?");
  EXPECT_EQ(set("influence", "nan"), "expected a number from 0 to 1, got 'nan'");
  EXPECT_EQ(set("period_ms", "2.5"), "expected a whole number, got '2.5'");
  EXPECT_EQ(set("pad.joy", "1,1"), "expected 3 numbers as P,A,D, got '1,1'");
  EXPECT_EQ(refusal([] { Alma({.emotion_decay_ms = 100}); }),
            "emotion_decay_ms (100) must be at least period_ms (500)");
  EXPECT_EQ(refusal([] { Alma({.history_limit = 0}); }),
            "history_limit must be from 1 to 65536, got 0");
}

TEST(Alma, RefusesBadInputUnchanged) {
  Alma model;
  EXPECT_THROW(model.appraise({.desirability = 1.5}, "x"), InputError);
  EXPECT_THROW(model.appraise({.liking = std::nan("")}, "x"), InputError);
  EXPECT_THROW(model.appraise({.desirability = 1}, std::string(257, 'x')), InputError);
  EXPECT_EQ(model.history_size(), 0U);
}

TEST(Alma, ScalesAnInputWithinItsRange) {
  const Eec input = deed(-0.25, {.desirability = 0.75}).scaled(2);
  EXPECT_EQ(input.desirability, 1);
  EXPECT_EQ(input.praiseworthiness, -0.5);
  EXPECT_EQ(input.agency, Agency::kOther);
}

TEST(Alma, KeepsEmotionsApartByElicitor) {
  Alma model = plain();
  model.appraise({.desirability = 0.9}, "Anne");
  model.appraise({.desirability = 0.4}, "Clementine");
  model.appraise({.desirability = 0.2}, "Clementine");
  EXPECT_EQ(kinds(model.appraise(deed(0.5), "Bruno")), Emotions{kAdmiration});
  EXPECT_EQ(model.intensity(kJoy), 0.9);
  EXPECT_EQ(model.intensity_towards(kJoy, "Clementine"), 0.4);
  EXPECT_EQ(model.intensity_towards(kJoy, "Bruno"), 0);
}

TEST(Alma, MovesTheMoodByItsPadTableAndBringsItBack) {
  AlmaSettings settings;
  settings.set("pad.fear", "-0.64,0.6,-0.43");
  for (auto [model, octant] : {std::pair(Alma(), "Hostile"), {Alma(settings), "Anxious"}}) {
    model.appraise({.desirability = -1, .likelihood = 1}, "fire");
    pass(model, 20);
    EXPECT_EQ(words_for(model.mood()).octant, octant);
    pass(model, 200);
    EXPECT_EQ(model.mood(), Pad{});
  }
}

TEST(Alma, APartThatMergesAtOnceLeavesItsRestingLevelOnRecord) {
  Alma model({.personality = kWarm});
  model.set_mood({0, 0, 1});
  const double resting = model.intensity(kJoy);
  model.appraise(deed(0.5, {.desirability = 0.5}), "Anne");
  model.set_mood({});
  EXPECT_EQ(model.intensity(kJoy), resting);
}

// Each of these is a crash or an accident of the original engine.

TEST(AlmaRepairs, LoveHateAndLateGratitudeForm) {
  Alma model = plain();
  EXPECT_EQ(kinds(model.appraise(deed(0.5, {.appealingness = 0.7}), "a")), Emotions{kLove});
  EXPECT_EQ(kinds(model.appraise(deed(-0.6, {.appealingness = -0.2}), "b")), Emotions{kHate});
  model.appraise({.desirability = 0.8}, "c");
  EXPECT_EQ(kinds(model.appraise(deed(0.3), "c")), Emotions{kGratitude});
  EXPECT_EQ(model.intensity(kLove), 0.7);
  EXPECT_EQ(model.intensity(kHate), 0.6);
  EXPECT_EQ(model.intensity(kGratitude), 0.8);
  EXPECT_EQ(model.intensity(kJoy), 0);
}

TEST(AlmaRepairs, AnInputOfNoKnownKindChangesNothing) {
  Alma model = plain();
  model.appraise({.desirability = 0.5}, "x");
  EXPECT_TRUE(model.appraise({}, "x").empty());
  EXPECT_TRUE(model.appraise({.desirability = 1, .likelihood = 1, .liking = 1}, "x").empty());
  EXPECT_EQ(model.history_size(), 1U);
  model.step();
  EXPECT_DOUBLE_EQ(model.intensity(kJoy), 0.475);
}

TEST(AlmaRepairs, BaselinesThatSumAboveOneStopAtOne) {
  Alma model({.personality = {1, 0, 1, 1, 0}, .influence = 1, .max_baseline = 0.9});
  const auto elicited = model.appraise({.appealingness = 0.01}, "x");
  ASSERT_EQ(elicited.size(), 1U);
  EXPECT_EQ(elicited[0].intensity, 1);
  EXPECT_EQ(elicited[0].baseline, 0.9);
}

TEST(AlmaRepairs, RoundingNeverTurnsAPull) {
  Random random(4);
  const auto axis = [&] { return random.fraction() * 1.6 - 0.8; };
  for (int i = 0; i < 5000; ++i) {
    // Opposite signs of pleasure make it a pull. A nudge changes the rounding and nothing else.
    const Pad mood{-0.1 - std::abs(axis()), axis(), axis()};
    const Pad centre{0.5, axis(), axis()};
    const Pad moved = detail::moved_mood(mood, centre, 1);
    const Pad nudged = detail::moved_mood(
        {mood.pleasure + 1e-11, mood.arousal + 1e-11, mood.dominance + 1e-11}, centre, 1);
    ASSERT_NE(moved, mood);
    ASSERT_NEAR(moved.pleasure, nudged.pleasure, 1e-9);
    ASSERT_NEAR(moved.arousal, nudged.arousal, 1e-9);
    ASSERT_NEAR(moved.dominance, nudged.dominance, 1e-9);
  }
}

TEST(AlmaRepairs, EqualInstancesDecayOnTheirOwn) {
  Alma twice({.influence = 0, .decay_function = DecayFunction::kExponential});
  Alma once = twice;
  twice.appraise({.desirability = 0.8}, "x");
  pass(twice, 3);
  for (Alma* model : {&twice, &once}) model->appraise({.desirability = 0.8}, "x");
  for (int n = 1; n <= 32; ++n) {
    pass(twice, 1);
    pass(once, 1);
    EXPECT_EQ(twice.intensity(kJoy), once.intensity(kJoy));
    EXPECT_NEAR(twice.intensity(kJoy), 0.8 * std::pow(0.004, n / 32.0), 1e-12);
  }
}

TEST(AlmaRepairs, ASettledProspectEndsAtOnce) {
  Alma model = plain();
  model.appraise({.desirability = 0.9, .likelihood = 0.5}, "job");
  EXPECT_EQ(kinds(model.appraise({.realization = -1}, "job")), Emotions{kDisappointment});
  EXPECT_EQ(model.intensity(kHope), 0);
}

TEST(AlmaRepairs, ATieGoesToTheEarlierEmotion) {
  const Eec joy{.desirability = 0.5};
  const Eec liking{.appealingness = 0.5};
  for (const auto& [first, second] : {std::pair(joy, liking), {liking, joy}}) {
    Alma model = plain();
    model.appraise(first, "a");
    model.appraise(second, "b");
    EXPECT_EQ(model.dominant().value().emotion, kJoy);
  }
}

TEST(Alma, MemoryStaysBoundedWhenInputsOutrunTheSteps) {
  Alma model({.personality = kWarm, .history_limit = 50});
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    model.appraise(random_input(random), "stranger " + std::to_string(i));
    if (i % 3 == 0) model.step();
    ASSERT_LE(model.history_size(), 50U);
  }
  EXPECT_GE(model.history_size(), 49U);
  pass(model, 300);
  EXPECT_EQ(model.history_size(), 0U);
  EXPECT_EQ(model.mood(), default_mood(kWarm));
}

TEST(AlmaHistory, ForgetsInstancesWithTheirRecords) {
  detail::History history({.history_limit = 8});
  const std::vector<Felt> elicited{{kJoy, 1, 0}, {kLove, 1, 0}};
  for (int i = 0; i < 100; ++i) history.append(elicited, "x", {});
  EXPECT_EQ(history.instances().size(), 16U);
}

TEST(AlmaHistory, KeepsTheMaximaThatASearchWouldFind) {
  detail::History history({.history_limit = 12});
  Random random(7);
  const std::vector<std::string> names{"", "a", "b", "c", "d", "e", "f", "g", "h"};
  const Emotions emotions{kJoy, kHope, kAnger};
  std::vector<std::string> name_by_record;
  for (int i = 0; i < 3000; ++i) {
    if (random.chance(0.3)) history.consume(random.pick(emotions), random.pick(names));
    if (random.chance(0.3)) history.settle(random.pick(emotions), random.pick(names));
    const std::vector<Felt> elicited{{random.pick(emotions), random.between(1, 10) / 10.0, 0.1}};
    history.append(elicited, name_by_record.emplace_back(random.pick(names)), {});
    while (random.chance(0.5)) history.decay();
    ByEmotion<double> overall;
    std::map<std::string, ByEmotion<double>> active;
    for (const auto& instance : history.instances()) {
      const Felt& felt = instance.now;
      overall[felt.emotion] = std::max(overall[felt.emotion], felt.intensity);
      double& most = active[name_by_record[instance.record]][felt.emotion];
      if (felt.active()) most = std::max(most, felt.intensity);
    }
    for (const Emotion emotion : emotions) {
      ASSERT_EQ(history.strongest(emotion).intensity, overall[emotion]) << i;
      for (const std::string& name : names) {
        ASSERT_EQ(history.strongest_from(name)[emotion], active[name][emotion]) << i;
      }
    }
  }
}

TEST(Feelings, FollowTheThesisExample) {
  Feelings feelings;
  feelings.preset("Anne", Bond{.love = 0.5, .hate = 0.8});
  Alma model = plain();
  feelings.remember("Anne", model.appraise(deed(0.6, {.appealingness = 0.6}), "Anne"));
  EXPECT_DOUBLE_EQ(feelings.bond("Anne").love, 0.6);
  EXPECT_DOUBLE_EQ(feelings.bond("Anne").hate, 0.62);
  feelings.remember("Anne", model.appraise(deed(0.6, {.appealingness = 0.6}), "Anne"));
  EXPECT_DOUBLE_EQ(feelings.bond("Anne").hate, 0.62) << "only a new maximum lowers its opposite";
}

TEST(Feelings, ReachTheEndsOfTheirRangeAndSettleAtTheLastingPart) {
  for (const auto& [sign, peak] : {std::pair(1.0, 4.0), {-1.0, -5.5}}) {
    Alma model = plain();
    Feelings feelings;
    for (const Eec& input :
         {deed(sign, {.appealingness = sign}), deed(sign, {.desirability = sign}),
          Eec{.desirability = sign}, Eec{.appealingness = sign}}) {
      feelings.remember("Bruno", model.appraise(input, "Bruno"));
    }
    EXPECT_EQ(feelings.towards("Bruno", model), peak);
    pass(model, 41);
    EXPECT_EQ(feelings.towards("Bruno", model), sign * 2.5);
  }
}

TEST(Feelings, StayInRangeWhateverHappens) {
  Random random(2);
  Alma model({.personality = kWarm, .influence = 0.9, .max_baseline = 0.8});
  Feelings feelings;
  for (int i = 0; i < 3000; ++i) {
    feelings.remember("Anne", model.appraise(random_input(random), "Anne"));
    model.step();
    const double feeling = feelings.towards("Anne", model);
    ASSERT_TRUE(feeling >= -5.5 && feeling <= 4) << feeling;
    ASSERT_LE(std::abs(feelings.lasting("Anne")), 2.5);
    ASSERT_LE(length(model.mood()), std::sqrt(3.0));
  }
}

TEST(Feelings, OweNothingToRestingLevelsOrBaselines) {
  Alma model({.personality = kWarm});
  Feelings feelings;
  ASSERT_GT(model.intensity(kLove), 0.2);
  model.appraise({.desirability = -1}, "rain");  // Keeps the next record in the history.
  feelings.remember("Anne", model.appraise({.desirability = 0.4}, "Anne"));
  feelings.remember("Bruno", std::vector<Felt>{{kLiking, 0.48, 0.48}});
  EXPECT_GT(feelings.towards("Anne", model), 0.4);
  EXPECT_EQ(feelings.towards("stranger", model), 0);
  pass(model, 20);
  ASSERT_EQ(model.history_size(), 2U);
  EXPECT_EQ(feelings.towards("Anne", model), 0);
  EXPECT_EQ(feelings.towards("Bruno", model), 0);
}

TEST(Feelings, RememberTheIntensityThatWasFelt) {
  Alma model({.personality = kWarm});
  Feelings feelings;
  const auto elicited = model.appraise({.appealingness = 0.01}, "Bruno");
  feelings.remember("Bruno", elicited);
  EXPECT_GT(elicited[0].intensity, 0.5) << "a warm character likes strongly or not at all";
  EXPECT_EQ(feelings.lasting("Bruno"), elicited[0].intensity);
}

TEST(Feelings, CanBePresetAndWeightedAnew) {
  FeelingSettings settings;
  settings.set("weight.love", "3");
  settings.set("weight.pity", "0.5");
  settings.set("lowering", "1");
  Feelings feelings(settings);
  Alma model = plain();
  feelings.preset("Anne", 3);
  feelings.preset("Bruno", -1);
  EXPECT_DOUBLE_EQ(feelings.towards("Bruno", model), -1);
  feelings.remember("Anne", model.appraise({.desirability = -1, .liking = 1}, "Anne"));
  EXPECT_DOUBLE_EQ(feelings.towards("Anne", model), 3.5);
  feelings.remember("Bruno", model.appraise({.appealingness = 0.5}, "Bruno"));
  EXPECT_EQ(feelings.bond("Bruno").disliking, 0);
  EXPECT_EQ(refusal([] { Feelings().preset("Anne", 3); }),
            "a starting feeling must be from -2.5 to 2.5, got 3");
}

TEST(Feelings, ForgetTheFaintestBondWhenFull) {
  Feelings feelings;
  feelings.preset("faint", 0.1);
  for (std::size_t i = 0; i < Feelings::kMaxBonds; ++i) feelings.preset(std::to_string(i), -1);
  EXPECT_EQ(feelings.lasting("faint"), 0);
  EXPECT_DOUBLE_EQ(feelings.lasting("0"), -1);
}

TEST(Flare, HasTheThesisColours) {
  const std::map<Emotion, std::string_view> colours{
      {kAnger, "red"}, {kFear, "darkgreen"}, {kJoy, "yellow"},    {kDistress, "blue"},
      {kLove, "pink"}, {kHate, "black"},     {kLiking, "violet"}, {kDisliking, "brown"}};
  for (const Emotion emotion : kEmotions) {
    EXPECT_EQ(flare_of(emotion, 1).colour,
              colours.contains(emotion) ? colours.at(emotion) : "white");
  }
}

TEST(Flare, ShowsTheDominantEmotionUntilItFades) {
  Alma model = plain();
  model.appraise({.desirability = 0.3}, "sun");
  model.appraise(deed(-0.8, {.desirability = -0.5}), "Bruno");
  EXPECT_EQ(flare_of(model), (Flare{"red", 0xFF0000, 0.8}));
  pass(model, 40);
  EXPECT_EQ(flare_of(model).size, 0);
}

}  // namespace
}  // namespace hamlet::affect
