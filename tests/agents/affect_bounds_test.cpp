// Seeded properties of every affect model, whatever its settings and inputs.

#include <cmath>
#include <memory>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "hamlet/agents/affect/alma.h"
#include "hamlet/agents/affect/feelings.h"
#include "hamlet/agents/affect/simplex.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/random.h"

namespace hamlet::affect {
namespace {

struct ModelKind {
  const char* name;
  std::unique_ptr<AffectModel> (*make)();
  std::vector<std::string> shares;  ///< Settings from 0 to 1.
  std::vector<std::string> spans;   ///< Settings in milliseconds.
};

template <class Model>
std::unique_ptr<AffectModel> make_model() {
  return std::make_unique<Model>();
}

class AnyModel : public ::testing::TestWithParam<ModelKind> {
 protected:
  /// From -1 to 1, and often at an end or next to 0.
  double extreme() {
    return random_.pick(std::vector<double>{-1, 1, 1e-9, 2 * random_.fraction() - 1});
  }

  Eec any_input() {
    const auto maybe = [&](double chance) { return random_.chance(chance) ? extreme() : 0; };
    return {maybe(0.5),
            maybe(0.5),
            maybe(0.3),
            maybe(0.2),
            maybe(0.2),
            maybe(0.1),
            random_.chance(0.5) ? Agency::kSelf : Agency::kOther};
  }

  /// Whatever a model accepts, it must cope with.
  void change_a_setting(AffectModel& model) {
    const std::vector<std::pair<std::string, std::string>> changes{
        {"personality",
         fmt::format("{},{},{},{},{}", extreme(), extreme(), extreme(), extreme(), extreme())},
        {"pad." + std::string(name_of(random_.pick(kEmotions))),
         fmt::format("{},{},{}", extreme(), extreme(), extreme())},
        {"decay_function", random_.pick(std::vector{"linear", "exponential", "hyperbolic"})},
        {random_.pick(GetParam().shares), fmt::format("{}", std::abs(extreme()))},
        {random_.pick(GetParam().spans),
         random_.pick(std::vector{"1", "500", "1000", "4500", "60000", "86400000"})}};
    const auto& [key, value] = random_.pick(changes);
    try {
      model.set(key, value);
    } catch (const InputError&) {
      return;
    }
    ++changes_;
  }

  Random random_{5};
  int changes_ = 0;
};

INSTANTIATE_TEST_SUITE_P(
    Affect, AnyModel,
    ::testing::Values(ModelKind{"Alma",
                                make_model<Alma>,
                                {"influence", "max_baseline", "history_limit"},
                                {"emotion_decay_ms", "period_ms", "mood_return_ms"}},
                      ModelKind{"Simplex",
                                make_model<Simplex>,
                                {"pessimism", "enthusiasm", "volatility", "brooding", "strictness",
                                 "leniency", "partiality", "others_weight", "mood_threshold",
                                 "relationship_pull"},
                                {"emotion_decay_ms", "mood_pull_ms", "mood_return_ms"}}),
    [](const auto& kind) { return kind.param.name; });

/// False for NaN too.
bool is_between(double value, double least, double most) {
  constexpr double kRounding = 1e-9;
  return value >= least - kRounding && value <= most + kRounding;
}

void assert_in_bounds(const AffectModel& model) {
  for (const Emotion emotion : kEmotions) {
    ASSERT_PRED3(is_between, model.intensity(emotion), 0, 1) << name_of(emotion);
  }
  for (const double towards : model.intensities_towards("Bo").values) {
    ASSERT_PRED3(is_between, towards, 0, 1);
  }
  const auto [pleasure, arousal, dominance] = model.mood();
  for (const double axis : {pleasure, arousal, dominance}) ASSERT_PRED3(is_between, axis, -1, 1);
  if (const auto felt = model.dominant()) {
    ASSERT_PRED3(is_between, felt->intensity, felt->baseline, 1);
  }
}

TEST_P(AnyModel, KeepsEmotionsMoodAndFeelingsInTheirRanges) {
  int elicited = 0;
  for (int life = 0; life < 60; ++life) {
    const auto model = GetParam().make();
    Feelings feelings;
    for (int i = 0; i < 10; ++i) change_a_setting(*model);
    // One thing again and again pushes further than a mixture does.
    const Eec obsession = any_input();
    for (int moment = 0; moment < 100; ++moment) {
      const char* elicitor = random_.chance(0.7) ? "Bo" : "rain";
      const auto felt = model->appraise(life % 2 == 0 ? obsession : any_input(), elicitor);
      for (const Felt& one : felt) ASSERT_PRED3(is_between, one.intensity, 0, 1);
      elicited += felt.empty() ? 0 : 1;
      feelings.remember(elicitor, felt);
      if (random_.chance(0.05)) change_a_setting(*model);
      for (int steps = random_.between(0, 3); steps > 0; --steps) model->step();
      ASSERT_NO_FATAL_FAILURE(assert_in_bounds(*model)) << "life " << life << ", " << moment;
      ASSERT_PRED3(is_between, feelings.towards("Bo", *model), -5.5, 4);
    }
  }
  EXPECT_GT(elicited, 1000);
  EXPECT_GT(changes_, 400);
}

TEST_P(AnyModel, ComesToRestOnceNothingHappens) {
  for (int life = 0; life < 10; ++life) {
    const auto model = GetParam().make();
    for (int moment = 0; moment < 50; ++moment) {
      model->appraise(any_input(), "Bo");
      model->step();
    }
    ASSERT_GT(length(model->mood()), 0.02);
    for (int ms = 0; ms < 600'000; ms += model->step_ms()) model->step();
    EXPECT_FALSE(model->dominant());
    EXPECT_EQ(model->intensities_towards("Bo").values, ByEmotion<double>().values);
    EXPECT_LT(length(model->mood()), 0.02);
  }
}

}  // namespace
}  // namespace hamlet::affect
