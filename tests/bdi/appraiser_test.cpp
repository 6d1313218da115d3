#include "hamlet/agents/appraisal/appraiser.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace hamlet::appraisal {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kCharacter = R"(
  concern(hinder(_, harm), 0.8). concern(help(bo, build), 0.4).
  standard(hit, -0.6). standard(heal, 0.5). standard(sneeze, -0.1).
  counts_as(_, hit, harm). thing(rose).
)";

struct Actor {
  explicit Actor(const std::string& plans = "", const Settings& settings = {})
      : appraiser(agent, settings) {
    agent.hooks().print = [this](std::string_view line) { lines.emplace_back(line); };
    agent.load(bdi::Program::from_text(kCharacter + plans));
    agent.run(100);
  }

  /// The emotions that it stirs.
  std::string sees(const char* who, const char* behaviour, Status status = Status::kSuccess) {
    appraiser.appraise({bdi::Term::atom(who), bdi::parse_term(behaviour), status});
    agent.run(100);
    std::string felt;
    for (const Entry& entry : appraiser.take_news()) {
      felt += fmt::format("{}{} {:.2f}", felt.empty() ? "" : ", ", name_of(entry.emotion),
                          entry.intensity);
    }
    return felt;
  }

  void waits(int seconds) {
    agent.set_time(agent.time() + seconds * 1000);
    appraiser.update();
    agent.run(100);
  }

  bool believes(const char* query) { return agent.believes(bdi::parse_term(query)); }

  bdi::Agent agent{"me"};
  Appraiser appraiser;
  std::vector<std::string> lines;
};

TEST(Appraisal, GoalsAndStandardsGiveTheEmotionsOfOrtonysTable) {
  EXPECT_EQ(Actor().sees("bo", "build", Status::kAttempt), "hope 0.40");
  EXPECT_EQ(Actor().sees("bo", "build", Status::kFailure), "disappointment 0.40");
  EXPECT_EQ(Actor().sees("bo", "build"), "joy 0.40");
  EXPECT_EQ(Actor().sees("cy", "build"), "");
  EXPECT_EQ(Actor().sees("bo", "hit", Status::kAttempt), "fear 0.80");
  EXPECT_EQ(Actor().sees("bo", "hit", Status::kFailure), "relief 0.80");
  EXPECT_EQ(Actor().sees("bo", "hit"), "anger 0.80, distress 0.80, reproach 0.60");
  EXPECT_EQ(Actor().sees("me", "hit"), "shame 0.60");
  EXPECT_EQ(Actor().sees("bo", "heal"), "admiration 0.50");
  EXPECT_EQ(Actor().sees("bo", "heal", Status::kAttempt), "hope 0.30");
  EXPECT_EQ(Actor().sees("bo", "sneeze"), "");
}

TEST(Appraisal, ASubgoalCountsAsMuchAsItsTopLevelGoal) {
  Actor actor("!care[utility(0.7)]. +!care <- !do(heal). +!do(_) <- .wait(never).");
  EXPECT_EQ(actor.sees("me", "heal"), "gratification 0.70, joy 0.70, pride 0.50");
}

TEST(Appraisal, CopingTakesOverUntilTheEmotionFades) {
  Actor actor(R"(!work[utility(0.5)]. +!work <- .wait(1000); .print(back).
                 +!cope(fear, A, B) <- .print(A, B); .wait(never).)");
  actor.sees("bo", "hit", Status::kAttempt);
  actor.waits(8);
  EXPECT_DOUBLE_EQ(actor.appraiser.entries().at(0).intensity, 0.4);
  EXPECT_THAT(actor.lines, ElementsAre("bohit"));
  actor.waits(3);
  EXPECT_THAT(actor.lines, ElementsAre("bohit", "back"));
  actor.waits(20);
  EXPECT_THAT(actor.appraiser.entries(), IsEmpty());
  EXPECT_THAT(actor.agent.intentions(), IsEmpty());
}

TEST(Appraisal, WhatIsBeingCopedWithIsFeltLess) {
  Actor coping("+!cope(_, _, _) <- .wait(never).");
  Actor helpless;
  for (Actor* actor : {&coping, &helpless}) actor->sees("bo", "hit");
  EXPECT_EQ(coping.sees("bo", "hit"), "anger 0.40, distress 0.40, reproach 0.30");
  EXPECT_EQ(helpless.sees("bo", "hit"), "anger 0.80, distress 0.80, hate 0.73, reproach 0.60");
}

TEST(Appraisal, OnlyAStrongerEmotionInterruptsAnExpression) {
  Actor actor("+!express(E, _, _) <- .print(E).");
  actor.sees("bo", "heal");
  actor.sees("bo", "build");
  actor.sees("bo", "hit", Status::kAttempt);
  actor.waits(3);
  actor.sees("bo", "build");
  EXPECT_THAT(actor.lines, ElementsAre("admiration", "fear", "joy"));
}

TEST(Appraisal, PreferencesMoveAndTurnIntoLoveOrLiking) {
  Actor actor("preference(bo, 0.69). preference(rose, 0.699). standard(give(_), 0.5).");
  EXPECT_EQ(actor.sees("bo", "give(rose)"), "admiration 0.50, love 0.74, liking 0.71");
  actor.sees("cy", "hit");
  EXPECT_TRUE(actor.believes("preference(cy, P) & P < -0.2"));
}

TEST(Appraisal, HabituationDullsWhatIsRepeated) {
  Actor usual;
  Actor jaded("", {.habituation = true});
  for (Actor* actor : {&usual, &jaded}) actor->sees("bo", "heal");
  EXPECT_EQ(usual.sees("bo", "heal"), "admiration 0.50");
  EXPECT_EQ(jaded.sees("bo", "heal"), "admiration 0.30");
  jaded.waits(900);
  EXPECT_EQ(jaded.sees("bo", "heal"), "admiration 0.50");
}

TEST(Appraisal, CombinedCopingKnowsOfOtherEmotions) {
  for (const bool combined : {false, true}) {
    Actor actor(R"(+!cope(fear, _, _)[also(anger)] <- .print(fight).
                   +!cope(fear, _, _) <- .print(flee). -!cope(_, _, _).)",
                {.combined_coping = combined});
    actor.sees("bo", "hit");
    actor.sees("bo", "hit", Status::kAttempt);
    EXPECT_THAT(actor.lines, ElementsAre(combined ? "fight" : "flee"));
  }
}

TEST(Appraisal, LearningTurnsFromAPlanThatFails) {
  for (const bool learning : {false, true}) {
    Actor actor(R"(!main. +!main <- !g; !g.
                   @a[utility(0.6)] +!g <- .print(a); .fail.
                   @b[utility(0.5)] +!g <- .print(b). -!g.)",
                {.learning = learning});
    EXPECT_THAT(actor.lines, ElementsAre("a", learning ? "b" : "a"));
  }
}

}  // namespace
}  // namespace hamlet::appraisal
