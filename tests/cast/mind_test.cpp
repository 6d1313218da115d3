#include <algorithm>

#include <gmock/gmock.h>

#include "tests/cast/mind_harness.h"

namespace hamlet::cast {
namespace {

using testing::Contains;

constexpr const char* kNeverHesitates = "manners.hesitation=0";
constexpr const char* kNotMoody = "manners.moodiness=0";

std::string feels(const std::string& who, const std::string& whom, double feeling) {
  return "cast." + who + ".feelings." + whom + "=" + std::to_string(feeling);
}

/// Anne, with Bruno as her companion.
struct Date : MindHarness {
  explicit Date(double feeling = 1.2, const std::string& place = "park",
                const std::string& setting = "manners.earshot=5")
      : MindHarness("Anne", place,
                    {feels("Anne", "Bruno", feeling), kNeverHesitates, kNotMoody, setting}) {
    show("Bruno");
    hear("Bruno", "To:Anne, Hello!");
  }
};

// Emotion events.

struct Spoken {
  const char* event;
  const char* from;
  const char* text;
  const char* emotion;
};

class SpokenEvent : public testing::TestWithParam<Spoken> {};

TEST_P(SpokenEvent, IsFelt) {
  const Spoken& spoken = GetParam();
  Date anne(1.8);
  anne.show("Clementine", 8);
  anne.show("Emohawk", 9);
  anne.show("Dora", 10, "female");
  anne.hear(spoken.from, spoken.text);
  EXPECT_TRUE(std::ranges::any_of(anne.appraisals, [&](const Appraisal& appraisal) {
    return appraisal.event == spoken.event && appraisal.cause == spoken.from &&
           find_attribute<double>(appraisal.emotions, spoken.emotion) != nullptr;
  })) << spoken.event;
}

constexpr Spoken kSpoken[] = {
    {"action_kiss_by", "Bruno", "To:Anne, ACTION KISS", "love"},
    {"action_kiss_by", "Dora", "to: anne action kiss", "anger"},
    {"action_kiss_other", "Bruno", "To:Clementine, ACTION KISS", "anger"},
    {"action_slap_by", "Clementine", "To:Anne, ACTION SLAP", "anger"},
    {"action_slap_other", "Clementine", "To:Bruno, ACTION SLAP", "anger"},
    {"action_kick_other", "Bruno", "To:Emohawk, ACTION KICK", "anger"},
    {"action_bye_by", "Bruno", "To:Anne, ACTION BYE", "distress"},
    {"action_bye_other", "Bruno", "To:Clementine, ACTION BYE", "joy"},
    {"action_compliment_by", "Bruno", "To:Anne, ACTION COMPLIMENT", "liking"},
    {"action_compliment_other", "Bruno", "To:Clementine, ACTION COMPLIMENT", "disliking"},
    {"action_insult_by", "Bruno", "To:Anne, ACTION INSULT", "anger"},
    {"action_insult_other", "Dora", "To:Bruno, ACTION INSULT", "anger"},
    {"action_embrace_by", "Bruno", "To:Anne, ACTION EMBRACE", "anger"},
    {"action_embrace_other", "Bruno", "To:Clementine, ACTION EMBRACE", "hate"},
    {"action_leave_by", "Bruno", "To:Anne, ACTION LEAVE", "distress"},
    {"action_leave_other", "Dora", "To:Bruno, ACTION LEAVE", "pity"},
    {"anger_fear_message", "Bruno", "To:Anne, no #! #!", "anger"},
    {"anger_fear_message", "Bruno", "To:Anne, no :-O", "fear"},
    {"happy_sad_message", "Bruno", "To:Anne, yes :-)", "joy"},
    {"happy_sad_message", "Bruno", "oh :-(", "distress"},
    {"like_dislike_message", "Bruno", "To:Anne, yes :-*", "liking"},
    {"like_dislike_message", "Bruno", "To:Anne, no >:@", "disliking"},
    {"message_to_other", "Bruno", "To:Clementine, dear :-*", "distress"},
    {"proposal_to_other_by_agent_with", "Bruno", "To:Dora, making proposal kiss", "anger"},
    {"proposal_by_other_to_agent_with", "Dora", "To:Bruno, making proposal kiss", "anger"},
    {"proposal_other_response", "Dora", "To:Bruno, proposal kiss accepted", "disliking"},
    {"proposal_response_to_other_by_agent_with", "Bruno", "To:Dora, proposal kiss rejected",
     "gratitude"},
    {"received_proposal", "Bruno", "To:Anne, making proposal park", "joy"},
    {"polymorph_action_bite", "Emohawk", "To:Anne, ACTION BITE", "anger"},
    {"polymorph_dislike_fear", "Emohawk", "To:Anne, Hsss >:@ #!", "fear"},
    {"polymorph_like", "Emohawk", "To:Anne, Prrr :-) :-*", "liking"}};

INSTANTIATE_TEST_SUITE_P(Town, SpokenEvent, testing::ValuesIn(kSpoken));

TEST(Events, OfAProposalSeenFromAfar) {
  MindHarness anne("Anne", "park");
  anne.show("Bruno", 12);
  anne.show("Clementine", 13);
  anne.hear("Bruno", "To:Clementine, making proposal kiss");
  EXPECT_TRUE(anne.felt("proposal_to_other"));
  EXPECT_LT(anne.feeling("Clementine"), 0);
}

TEST(Events, OfSightAndSolitude) {
  MindHarness bruno("Bruno", "park");
  EXPECT_TRUE(bruno.wait(26, "", [&] { return bruno.felt("alone"); }));
  EXPECT_FALSE(bruno.felt("player_appeared"));
  bruno.show("Anne", 12);
  bruno.tick();
  EXPECT_TRUE(bruno.felt("player_appeared"));
  bruno.hide("Anne");
  bruno.wait(10);
  EXPECT_FALSE(bruno.felt("player_lost"));
  bruno.wait(11);
  EXPECT_TRUE(bruno.felt("player_lost"));
}

TEST(Events, OfCompany) {
  Date anne;
  anne.wait(26, "Bruno");
  EXPECT_TRUE(anne.felt("player_together"));
  EXPECT_FALSE(anne.felt("conversation_ignore_by"));
  EXPECT_TRUE(anne.wait(30, "", [&] { return anne.state == "agent_alone"; }));
  EXPECT_TRUE(anne.felt("conversation_ignore_by"));
  EXPECT_EQ(anne.reason, "no answer from Bruno");
}

TEST(Events, OfThings) {
  Date anne;
  anne.show("Clementine", 8);
  anne.happen({.kind = "pick_up", .actor = "Bruno"});
  EXPECT_FALSE(anne.felt("pickup"));
  anne.happen({.kind = "pick_up", .actor = "Anne"});
  EXPECT_TRUE(anne.felt("pickup"));
  const double before = anne.feeling("Bruno");
  anne.happen({.kind = "give", .actor = "Bruno", .target = "Anne"});
  EXPECT_TRUE(anne.felt("received_item"));
  const double pleased = anne.feeling("Bruno");
  EXPECT_GT(pleased, before);
  anne.happen({.kind = "give", .actor = "Bruno", .target = "Clementine"});
  EXPECT_TRUE(anne.felt("item_jealousy"));
  EXPECT_LT(anne.feeling("Bruno"), pleased);
}

// Proposals.

TEST(Proposal, AKissIsGivenOnlyOnceItIsAccepted) {
  Date anne(2.2);
  ASSERT_TRUE(anne.wait_to_say("making proposal kiss", 60, "Bruno"));
  anne.hear("Bruno", "To:Anne, proposal kiss rejected");
  EXPECT_TRUE(anne.felt("proposal_response"));
  EXPECT_EQ(anne.said("ACTION KISS"), 0);

  Date again(2.2);
  ASSERT_TRUE(again.wait_to_say("making proposal kiss", 60, "Bruno"));
  again.hear("Bruno", "To:Anne, proposal kiss accepted");
  EXPECT_EQ(again.said("To:Bruno, ACTION KISS"), 1);
  EXPECT_TRUE(again.felt("action_kiss"));
}

TEST(Proposal, OneThatGetsNoAnswerIsIgnoredAndMadeAgain) {
  Date anne(2.2, "park", "manners.longest_stay=500");
  ASSERT_TRUE(anne.wait_to_say("making proposal kiss", 60, "Bruno"));
  anne.wait(6, "Bruno");
  EXPECT_TRUE(anne.felt("proposal_ignore"));
  anne.hear("Bruno", "To:Anne, proposal kiss accepted");
  EXPECT_EQ(anne.said("ACTION KISS"), 0);
  EXPECT_TRUE(anne.wait_to_say("making proposal kiss", 200, "Bruno"));
}

TEST(Proposal, NoKissFollowsIfSheHasBeenHurtSinceAsking) {
  Date anne(2.2);
  ASSERT_TRUE(anne.wait_to_say("making proposal kiss", 60, "Bruno"));
  anne.hear("Bruno", "To:Anne, ACTION SLAP");
  anne.hear("Bruno", "To:Anne, proposal kiss accepted");
  EXPECT_EQ(anne.said("ACTION KISS"), 0);
}

TEST(Proposal, AnEmbraceNeedsLoveAndAHome) {
  const auto answer = [](double feeling, const std::string& place) {
    Date anne(feeling, place);
    anne.lines.clear();
    anne.hear("Bruno", "To:Anne, making proposal embrace");
    return anne.lines;
  };
  const std::vector<std::string> no{"To:Bruno, proposal embrace rejected"};
  EXPECT_THAT(answer(2.3, "anne_home"), testing::ElementsAre("To:Bruno, proposal embrace accepted",
                                                             "To:Bruno, ACTION EMBRACE"));
  EXPECT_EQ(answer(1.5, "anne_home"), no);
  EXPECT_EQ(answer(2.3, "park"), no);
  EXPECT_EQ(answer(2.3, "clementine_home"), no);
}

TEST(Proposal, BrunoReturnsAnEmbraceWhoseAnswerWasLost) {
  MindHarness bruno("Bruno", "anne_home",
                    {feels("Bruno", "Anne", 2.4), "cast.Bruno.proposals=embrace"});
  bruno.show("Anne");
  ASSERT_TRUE(bruno.wait_to_say("making proposal embrace", 45, "Anne"));
  bruno.hear("Anne", "To:Bruno, ACTION EMBRACE");
  EXPECT_EQ(bruno.said("ACTION EMBRACE"), 1);
  EXPECT_TRUE(bruno.wait_to_say("ACTION BYE", 11, "Anne"));
}

TEST(Proposal, AnUnknownOneIsRejected) {
  Date anne;
  anne.hear("Bruno", "To:Anne, making proposal elope");
  EXPECT_EQ(anne.said("proposal elope rejected"), 1);
}

TEST(Proposal, TheFilmIsWatchedInSilence) {
  Date anne;
  anne.hear("Bruno", "To:Anne, making proposal cinema");
  EXPECT_EQ(anne.state, "follow_agent_with");
  EXPECT_EQ(anne.note("destination"), "cinema");
  EXPECT_THAT(anne.commands, Contains(Command(Follow{"Bruno"})));
  anne.wait(2);
  anne.move_all_to("cinema");
  anne.tick();
  EXPECT_EQ(anne.state, "with_somebody");
  anne.lines.clear();
  anne.wait(14, "Bruno");
  EXPECT_THAT(anne.lines, testing::IsEmpty());
  EXPECT_TRUE(anne.wait_to_say("To:Bruno", 3, "Bruno"));
  EXPECT_TRUE(anne.felt("outing_cinema"));
}

TEST(Proposal, AWalkThatGetsNoAnswerIsProposedAgainAndThenDropped) {
  MindHarness bruno("Bruno", "park",
                    {"cast.Bruno.proposals=home", "cast.Bruno.manners.longest_stay=99",
                     "proposals.home.retry=99"});
  bruno.show("Anne");
  bruno.wait(65, "Anne");
  EXPECT_EQ(bruno.said("making proposal home"), 4);
  EXPECT_EQ(bruno.state, "with_somebody");
}

TEST(Proposal, AFollowerWhoseAnswerWasLostStopsWaiting) {
  Date anne;
  anne.hear("Bruno", "To:Anne, making proposal cinema");
  EXPECT_TRUE(anne.wait(26, "Bruno", [&] { return anne.state == "with_somebody"; }));
  EXPECT_EQ(anne.reason, "Bruno has not set off");
}

TEST(Proposal, LeaveSendsTheOthersAway) {
  Date anne;
  anne.show("Emohawk", 2);
  anne.hear("Emohawk", "To:Anne, Prrr");
  anne.hear("Bruno", "To:Anne, making proposal leave");
  anne.tick();
  EXPECT_EQ(anne.said("To:Emohawk, ACTION BYE"), 1);
  EXPECT_EQ(anne.state, "with_somebody");
}

// States.

TEST(State, AnInterruptionEndsWithOneGoodbyeAndTheWalkGoesOn) {
  Date anne;
  anne.hear("Bruno", "To:Anne, making proposal home");
  anne.show("Emohawk", 2);
  anne.hear("Emohawk", "To:Anne, Prrr :-) :-) :-* :-*");
  EXPECT_EQ(anne.state, "interrupted");
  EXPECT_TRUE(anne.felt("interrupted"));
  EXPECT_EQ(anne.note("companion"), "Bruno");
  EXPECT_EQ(anne.note("focus"), "Bruno");
  EXPECT_TRUE(anne.wait(7, "Bruno", [&] { return anne.note("focus") == "Emohawk"; }));
  ASSERT_TRUE(anne.wait_to_say("To:Emohawk, ACTION BYE", 21, "Bruno"));
  EXPECT_EQ(anne.state, "follow_agent_with");

  anne.lines.clear();
  anne.wait(15, "Emohawk");
  EXPECT_EQ(anne.said("To:Emohawk"), 0);
  EXPECT_EQ(anne.state, "follow_agent_with");
}

TEST(State, ClementineWaitsAndIsStoodUp) {
  MindHarness clementine("Clementine", "meeting_place", {"manners.at_home=500"});
  ASSERT_TRUE(clementine.wait(200, "", [&] { return clementine.state == "wait"; }));
  EXPECT_EQ(clementine.note("waiting_for"), "Bruno");
  const double before = clementine.feeling("Bruno");
  ASSERT_TRUE(clementine.wait(200, "", [&] { return clementine.state == "agent_alone"; }));
  EXPECT_EQ(clementine.reason, "Bruno did not come");
  EXPECT_TRUE(clementine.felt("wait_in_progress"));
  EXPECT_TRUE(clementine.felt("wait_agent_not_returned"));
  EXPECT_LT(clementine.feeling("Bruno"), before);
  EXPECT_EQ(clementine.note("waiting_for"), "");
}

TEST(State, ClementineIsGladWhenHeComes) {
  MindHarness clementine("Clementine", "meeting_place", {"manners.at_home=500"});
  ASSERT_TRUE(clementine.wait(200, "", [&] { return clementine.state == "wait"; }));
  clementine.show("Bruno", 3);
  clementine.wait(1);
  EXPECT_EQ(clementine.state, "with_somebody");
  EXPECT_TRUE(clementine.felt("wait_agent_returned"));
}

TEST(State, AWomanAtHomeGoesOutAgainAndAgain) {
  MindHarness anne("Anne", "anne_home");
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(anne.wait(300, "", [&] { return anne.state == "approach_boys"; }));
    EXPECT_TRUE(anne.wait(300, "", [&] { return anne.state == "agent_alone"; }));
  }
}

TEST(State, NobodyWalksIntoAnothersHome) {
  MindHarness bruno("Bruno", "clementine_door");
  bruno.show("Clementine", -6);
  bruno.wait(5);
  EXPECT_THAT(bruno.commands,
              testing::Not(Contains(Command(GoTo{bruno.batch.agents[0].location}))));
  bruno.show("Clementine", 6);
  bruno.tick();
  EXPECT_THAT(bruno.commands, Contains(Command(GoTo{bruno.batch.agents[0].location})));
}

TEST(State, ACompanionWhoVanishesIsGivenUp) {
  Date anne;
  anne.hide("Bruno");
  anne.wait(8);
  EXPECT_EQ(anne.state, "agent_alone");
  EXPECT_EQ(anne.reason, "lost sight of Bruno");
}

TEST(State, SheAnswersBeingPassedOverBeforeSheGoes) {
  Date anne(2.4, "park", "actions.SLAP.chance=1");
  anne.show("Clementine", 2);
  anne.hear("Bruno", "To:Anne, ACTION BYE");
  EXPECT_TRUE(anne.felt("passed_over"));
  ASSERT_TRUE(anne.wait_to_say("To:Bruno, ACTION LEAVE", 5));
  EXPECT_EQ(anne.said("To:Bruno, ACTION SLAP"), 1);
  EXPECT_EQ(anne.state, "agent_alone");
}

TEST(State, ACompanionWhoWalksOffIsNotChased) {
  Date anne;
  anne.commands.clear();
  for (int cells = 2; cells <= 7; ++cells) {
    anne.show("Bruno", cells);
    anne.batch.agents[0].velocity = {300};
    anne.tick();
  }
  EXPECT_EQ(anne.reason, "Bruno walked off");
  EXPECT_THAT(anne.commands, testing::Not(Contains(testing::VariantWith<GoTo>(testing::_))));
}

// Feelings.

/// Seconds from her last feeling below -1 to her first above 1, after a fierce but brief anger.
double seconds_to_forgive(const std::string& rule) {
  MindHarness anne(
      "Anne", "park",
      {feels("Anne", "Bruno", 1.5), "feelings.forgiveness=" + rule, "affect.emotion_decay_ms=20000",
       "cast.Anne.actions=[]", "cast.Anne.proposals=[]", "feelings.recovery=0.03",
       "appraisal.action_slap_by=[{desirability=-1, praiseworthiness=-1}, {desirability=-1}]"});
  anne.show("Bruno", 12);
  anne.hear("Bruno", "To:Anne, ACTION SLAP");
  anne.hide("Bruno");
  EXPECT_LT(anne.feeling("Bruno"), -1);
  anne.wait(300, "", [&] { return anne.feeling("Bruno") >= -1; });
  const Tick low_at = anne.batch.tick;
  EXPECT_TRUE(anne.wait(300, "", [&] { return anne.feeling("Bruno") > 1; }));
  return seconds_of(anne.batch.tick - low_at);
}

TEST(Feeling, ForgivenessIsSlowUnlessThePapersRuleIsChosen) {
  EXPECT_GT(seconds_to_forgive("slow"), 60);
  EXPECT_LT(seconds_to_forgive("paper"), 30);
}

TEST(Feeling, AHostileLeavingLeavesATrace) {
  const auto long_after = [](const std::string& rule) {
    Date anne(2, "park", "feelings.forgiveness=" + rule);
    anne.hear("Bruno", "To:Anne, ACTION LEAVE");
    anne.hide("Bruno");
    anne.wait(90);
    return anne.feeling("Bruno");
  };
  EXPECT_LT(long_after("slow"), long_after("paper") - 0.2);
}

TEST(Feeling, OnlyFondnessWearsAGrudgeDown) {
  const auto gain = [](double feeling, const std::string& fading) {
    Date anne(feeling, "park", "feelings.fading=" + fading);
    anne.hear("Bruno", "To:Anne, ACTION INSULT");
    anne.hide("Bruno");
    anne.wait(120);
    const double before = anne.feeling("Bruno");
    anne.wait(60);
    return anne.feeling("Bruno") - before;
  };
  EXPECT_NEAR(gain(2, "0.002"), 0.002 * 2 * 60, 0.03);
  EXPECT_EQ(gain(2, "0"), 0);
  EXPECT_EQ(gain(-0.1, "0.002"), 0);
}

TEST(Feeling, TalkCarriesItAsSmilies) {
  Date anne(2.4);
  EXPECT_EQ(parse_chat(anne.lines.at(0)).smilies.liking, kMostSmilies);
  Date cross(-1.5);
  EXPECT_LE(parse_chat(cross.lines.at(0)).smilies.liking, -3);
}

TEST(Feeling, AGoodMoodMakesComplimentsLikelier) {
  const auto compliments = [](const std::string& moodiness) {
    MindHarness anne("Anne", "park",
                     {moodiness, "actions.COMPLIMENT.every=0", "actions.COMPLIMENT.chance=0.3",
                      "manners.longest_stay=999", "cast.Anne.proposals=[]", "manners.act_every=1"});
    anne.show("Bruno");
    for (int i = 0; i < 300; ++i) {
      anne.hear("Bruno", "To:Anne, :-) :-) :-)");
      anne.wait(1);
    }
    EXPECT_GT(anne.levels.at("mood.pleasure"), 0.3);
    return anne.said("COMPLIMENT");
  };
  EXPECT_GT(compliments("manners.moodiness=1"), compliments(kNotMoody) * 5 / 4);
}

TEST(Report, HoldsLevelsAndTheFlare) {
  Date anne(2);
  anne.hear("Bruno", "To:Anne, ACTION KISS");
  EXPECT_GT(anne.levels.at("emotion.love"), 0.5);
  EXPECT_EQ(anne.levels.at("personality.agreeableness"), 0.3);
  EXPECT_EQ(anne.note("flare.colour"), "pink");
  EXPECT_NEAR(*find_attribute<double>(anne.notes, "flare.size"), anne.levels.at("emotion.love"),
              0.03);
}

// Guests and the emohawk.

TEST(Guest, IsCourtedOrNotByTheGenderShown) {
  for (const std::string gender : {"male", "female"}) {
    MindHarness anne("Anne", "park");
    anne.show("Sam", 1, gender);
    anne.hear("Sam", "hi :-*");
    EXPECT_EQ(anne.state, gender == "male" ? "with_somebody" : "interrupted");
    EXPECT_EQ(anne.said("To:Sam"), 1);
  }
}

TEST(Guest, ACrowdThatTalksJunkBreaksNoLimit) {
  const std::vector<std::string> junk{"",
                                      "To:",
                                      "To:Anne, ACTION",
                                      "ACTION KISS",
                                      "making proposal " + std::string(1000, 'x'),
                                      "proposal kiss accepted",
                                      "To:Nobody, ACTION SLAP",
                                      "ACTION FLY",
                                      ":-*#!:-(",
                                      "ACTION BYE",
                                      "To:Bruno, making proposal home",
                                      "To:Anne, making proposal cinema",
                                      "ACTION KICK"};
  for (const char* name : {"Anne", "Bruno", "Emohawk"}) {
    MindHarness stage(name, "park");
    Random random(7);
    for (int tick = 0; tick < 60; ++tick) {
      stage.batch.agents.clear();
      for (int i = 0; i < 40; ++i) {
        const std::string guest = std::string(60, 'g') + std::to_string(tick * 5 + i);
        stage.show(guest, random.between(0, 7), i % 2 == 0 ? "male" : "female");
        stage.batch.speech.push_back({.from = guest, .text = random.pick(junk)});
      }
      ASSERT_NO_THROW(stage.tick());
    }
    EXPECT_GT(stage.said("To:"), 0);
  }
}

TEST(Emohawk, CoaxesUntilItIsKickedAndThenBites) {
  MindHarness emohawk(
      "Emohawk", "lawn",
      {"cast.Emohawk.curiosity=1", "cast.Emohawk.temper=0", "actions.BITE.chance=1"});
  emohawk.show("Anne");
  emohawk.hear("Anne", "To:Emohawk, ACTION CUDDLE");
  EXPECT_EQ(emohawk.state, "coax");
  EXPECT_TRUE(emohawk.felt("action_cuddle_by"));
  emohawk.hear("Anne", "To:Emohawk, ACTION KICK");
  EXPECT_EQ(emohawk.state, "hiss");
  EXPECT_TRUE(emohawk.felt("action_kick_by"));
  EXPECT_TRUE(emohawk.wait_to_say("To:Anne, ACTION BITE", 15));
  emohawk.hear("Anne", "To:Emohawk, ACTION BYE");
  EXPECT_EQ(emohawk.state, "roam");
}

}  // namespace
}  // namespace hamlet::cast
