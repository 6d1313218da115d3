#include <algorithm>
#include <fstream>
#include <iostream>

#include <gmock/gmock.h>

#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "tests/cast/mind_harness.h"
#include "tests/support/files.h"

namespace hamlet::cast {
namespace {

std::vector<std::string> with_usual(std::vector<std::string> settings) {
  for (const char* usual :
       {"manners.hesitation=0", "manners.moodiness=0", "proposals.kiss.chance=1"}) {
    settings.insert(settings.begin(), usual);
  }
  return settings;
}

/// Anne, and a guest who types.
struct Typing : MindHarness {
  explicit Typing(std::vector<std::string> settings = {}, const std::string& gender = "male")
      : MindHarness("Anne", "park", with_usual(std::move(settings))) {
    show("Sam", 1, gender);
    tick();
  }

  void type(const std::string& words) {
    lines.clear();
    appraisals.clear();
    events.clear();
    hear("Sam", "To:Anne, " + words);
  }

  void feel_for_sam(double value) {
    happen({"cue",
            "Anne",
            "",
            "set_feeling",
            {},
            {{"towards", std::string("Sam")}, {"value", value}}});
  }

  bool asks_for_a_kiss() {
    feel_for_sam(2.2);
    return wait_to_say("making proposal kiss", 30);
  }
};

/// What she took the sentence for, going by what she felt and answered. For an `answer`, she has
/// just asked for a kiss.
std::string taken_as(const std::string& sentence, bool answer) {
  // The town's own lines for these events hold only for the jealous or the fond.
  Typing anne({"appraisal.action_compliment_other=[{desirability=0.1}]",
               "appraisal.action_insult_other=[{desirability=0.1}]",
               "appraisal.action_bye_by=[{desirability=0.1}]"});
  if (answer && !anne.asks_for_a_kiss()) return "she never asked";
  anne.type(sentence);
  std::set<std::string> taken;
  for (const Appraisal& each : anne.appraisals) {
    if (each.event == "action_insult_by") taken.insert("abuse");
    if (each.event == "proposal_response")
      taken.insert(anne.said("ACTION KISS") > 0 ? "yes" : "no");
    if (answer) continue;  // "Sorry, I can't" is a no.
    if (each.event == "action_compliment_by") taken.insert("praise");
    if (each.event == "action_compliment_other") taken.insert("praise " + each.target);
    if (each.event == "action_insult_other") taken.insert("abuse " + each.target);
    if (each.event == "action_bye_by") taken.insert("farewell");
    if (each.event == "heard_apology") taken.insert("apology");
  }
  for (const std::string& line : anne.lines) {
    const Chat chat = parse_chat(line);
    if (chat.kind == ChatKind::kAccepted || chat.kind == ChatKind::kRejected) {
      taken.insert("propose " + chat.subject);
    }
  }
  return taken.empty() ? "neutral" : join({taken.begin(), taken.end()}, " and ");
}

struct Marks {
  int sentences = 0;
  std::vector<std::string> misses;
};

Marks marks_for(const std::string& file) {
  Marks marks;
  std::ifstream in(testing::source_path("tests/cast/sentences/" + file));
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with('#')) continue;
    const std::string label = line.substr(0, line.find('\t'));
    const std::string taken =
        taken_as(line.substr(label.size() + 1), label == "yes" || label == "no");
    ++marks.sentences;
    if (taken != label) marks.misses.push_back(line.append(" -> ").append(taken));
  }
  return marks;
}

TEST(Understanding, NearlyEverySentenceThatItWasTunedOn) {
  const Marks marks = marks_for("tuning.tsv");
  EXPECT_GT(marks.sentences, 150);
  EXPECT_LE(std::ssize(marks.misses), marks.sentences / 100) << join(marks.misses, "\n");
}

/// It does not print the misses, so that nobody tunes on them.
TEST(Understanding, MostSentencesThatWereHeldOut) {
  for (const char* file : {"held_out.tsv", "held_out_later.tsv"}) {
    const Marks marks = marks_for(file);
    const auto right = marks.sentences - std::ssize(marks.misses);
    std::cout << file << ": " << right << " of " << marks.sentences << " right\n";
    EXPECT_GE(marks.sentences, 150);
    EXPECT_GE(right * 100, marks.sentences * 85);
  }
}

TEST(Understanding, AbuseIsAnsweredAndEarnsNoCompliment) {
  Typing anne({"actions.COMPLIMENT.chance=1", "actions.COMPLIMENT.every=0"});
  anne.feel_for_sam(1);
  anne.type("You are ugly and I hate you");
  EXPECT_EQ(anne.said("How dare") + anne.said("horrid thing") + anne.said("to deserve"), 1);
  EXPECT_LT(anne.feeling("Sam"), 0);
  anne.wait(60);
  EXPECT_EQ(anne.said("COMPLIMENT"), 0);
  EXPECT_EQ(anne.said("ACTION LEAVE"), 1);
}

TEST(Understanding, WordsAreFeltExactlyAsTheActionIs) {
  for (const auto& [words, action] :
       {std::pair("you are lovely", "ACTION COMPLIMENT"), std::pair("you fool", "ACTION INSULT")}) {
    Typing told;
    Typing shown;
    told.type(words);
    shown.type(action);
    EXPECT_EQ(told.feeling("Sam"), shown.feeling("Sam"));
  }
}

TEST(Understanding, SheShowsWhenSheDoesNotUnderstand) {
  Typing anne({"phrases.puzzled=Eh?"});
  anne.type("the mome raths outgrabe");
  EXPECT_EQ(anne.said("Eh?"), 1);
  anne.type("how are you?");
  EXPECT_EQ(anne.said("Eh?"), 0);
  EXPECT_EQ(anne.said("And you?") + anne.said("All the better"), 1);
}

TEST(Understanding, SmiliesOverruleTheWords) {
  for (const char* line : {"I hate you :-*", "I hate you :-) :-(", "kiss me :-o"}) {
    EXPECT_EQ(taken_as(line, false), "neutral") << line;
  }
}

TEST(Understanding, TheCastsOwnPhrasesAreSmallTalk) {
  Typing anne;
  anne.show("Bruno", 2);
  anne.hear("Bruno", "To:Anne, Leave me alone.");
  EXPECT_FALSE(anne.felt("action_insult_by"));
  anne.type("Leave me alone.");
  EXPECT_TRUE(anne.felt("action_insult_by"));
}

TEST(Understanding, ItMattersWhoIsMeant) {
  const auto felt_on_hearing = [](const std::string& line) {
    Typing anne;
    anne.show("Bruno", 3);
    anne.hear("Sam", line);
    return std::pair(anne.felt("action_insult_by"), anne.felt("action_insult_other"));
  };
  for (const char* line : {"you idiot", "Anne, you idiot", "To:Bruno, Anne is an idiot"}) {
    EXPECT_EQ(felt_on_hearing(line), std::pair(true, false)) << line;
  }
  for (const char* line :
       {"To:Bruno, you idiot", "Bruno, you idiot", "I hate you Bruno", "Bruno is an idiot"}) {
    EXPECT_EQ(felt_on_hearing(line), std::pair(false, true)) << line;
  }
}

TEST(Understanding, AnInvitationLeadsToAnOuting) {
  Typing anne({"phrases.agree=Gladly"});
  anne.feel_for_sam(1);
  anne.type("You look lovely. Shall we see a film?");
  EXPECT_TRUE(anne.felt("action_compliment_by"));
  EXPECT_EQ(anne.said("Gladly"), 1);
  EXPECT_EQ(anne.state, "follow_agent_with");
  EXPECT_EQ(anne.note("destination"), "cinema");
}

TEST(Understanding, AYesStillCountsOnceTheGlowHasFaded) {
  Typing anne;
  ASSERT_TRUE(anne.asks_for_a_kiss());
  anne.feel_for_sam(1.5);
  anne.type("yes");
  EXPECT_EQ(anne.said("ACTION KISS"), 1);
}

TEST(Understanding, SheDoesWhatSheWasAskedInWords) {
  Typing anne;
  anne.feel_for_sam(2.2);
  anne.type("kiss me");
  EXPECT_EQ(anne.said("ACTION KISS"), 1);
}

TEST(Understanding, SheHushesWhoeverTalksDuringTheFilm) {
  Typing anne({"phrases.hush=Shh"});
  anne.feel_for_sam(1);
  anne.type("Shall we see a film?");
  anne.move_all_to("cinema");
  anne.wait(4);
  anne.type("you are so clever");
  EXPECT_EQ(anne.lines, std::vector<std::string>{"To:Sam, Shh"});
}

TEST(Understanding, KindWordsMakeAFriend) {
  Typing anne({}, "female");
  anne.type("hello");
  EXPECT_EQ(anne.note("companion"), "");
  anne.type("I like you");
  anne.type("you are so clever");
  EXPECT_EQ(anne.note("companion"), "Sam");
}

TEST(Understanding, APersonHasTimeToType) {
  Typing anne;
  ASSERT_TRUE(anne.asks_for_a_kiss());
  anne.lines.clear();
  anne.wait(22);
  EXPECT_THAT(anne.lines, ::testing::IsEmpty());
  anne.type("yes");
  EXPECT_EQ(anne.said("ACTION KISS"), 1);
  anne.wait(35);
  EXPECT_EQ(anne.note("companion"), "Sam");

  Typing hasty({"manners.typing=0"});
  ASSERT_TRUE(hasty.asks_for_a_kiss());
  hasty.wait(6);
  EXPECT_TRUE(hasty.felt("proposal_ignore"));
}

TEST(Understanding, SheWeariesOfAFlattererOrAPest) {
  for (const char* line :
       {"you are lovely", "ACTION COMPLIMENT", "can I have a hug", "sorry", "blah"}) {
    Typing anne({"phrases.weary=Enough", "cast.Anne.proposals=[]", "manners.longest_stay=999"});
    anne.feel_for_sam(1.5);
    int times = 0;
    int complaints = 0;
    double best = 0;
    for (; times < 20 && anne.said("ACTION BYE") + anne.said("ACTION LEAVE") == 0; ++times) {
      anne.type(line);
      if (times < 3) {
        EXPECT_FALSE(anne.felt("pestered")) << line;
        best = anne.feeling("Sam");
      }
      complaints += anne.said("Enough");
      anne.wait(4);
    }
    EXPECT_LT(times, 12) << line;
    EXPECT_GT(complaints, 0) << line;
    EXPECT_LT(anne.feeling("Sam"), best - 0.5) << line;
  }
}

TEST(Understanding, PraiseNowAndThenNeverWearies) {
  Typing anne({"cast.Anne.proposals=[]", "manners.longest_stay=999"});
  for (int i = 0; i < 10; ++i) {
    anne.type("you are lovely");
    EXPECT_TRUE(anne.felt("action_compliment_by"));
    anne.wait(30);
  }
}

TEST(Understanding, SweetWordsDoNotUndoAbuse) {
  Typing anne;
  anne.feel_for_sam(1);
  for (int i = 0; i < 5; ++i) {
    for (const char* line : {"you cow", "sorry", "I love you"}) anne.type(line);
  }
  anne.hide("Sam");
  anne.wait(90);
  EXPECT_LT(anne.feeling("Sam"), -0.5);
}

TEST(Understanding, AnotherLanguageNeedsOnlyData) {
  const std::vector<std::string> others{
      "words={you='du, dich, ты, 你', not='не, 不', not_after='nicht', filler='bist, sehr, очень, "
      "很'}",
      "words.good='schön*, красив*, 漂亮'",
      "meanings.praise.patterns=['{whom} {good}', 'ich liebe {whom}']",
      "meanings.cinema.patterns=['gehen wir ... kino']"};
  const auto event_of = [&](const std::string& line) {
    Typing anne(others);
    anne.type(line);
    return anne.appraisals.empty() ? "" : anne.appraisals[0].event;
  };
  for (const char* line :
       {"Du bist sehr SCHÖN!", "Ich liebe dich", "Ты очень красивая", "你很漂亮。"}) {
    EXPECT_EQ(event_of(line), "action_compliment_by") << line;
  }
  for (const char* line : {"Ich liebe dich nicht", "Ты не красива", "你不漂亮"}) {
    EXPECT_EQ(event_of(line), "action_insult_by") << line;
  }
  EXPECT_EQ(event_of("Gehen wir heute ins Kino?"), "received_proposal");
  EXPECT_EQ(event_of("You are lovely"), "");
}

TEST(Understanding, NoLineBreaksIt) {
  const std::vector<std::string> pieces{"you ",   "not ",  "and ",  "Anne",  "Bruno's ", "'",
                                        ", ",     "very ", "no ",   "ugly ", "你",       "\xff",
                                        "let's ", "* ",    "kiss ", "?"};
  Typing anne;
  Random random(3);
  for (int i = 0; i < 300; ++i) {
    std::string line;
    for (int n = random.between(0, 120); n > 0; --n) line += random.pick(pieces);
    ASSERT_NO_THROW(anne.type(line)) << line;
  }
}

TEST(Understanding, EachFaultNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"meanings.praise.patterns=['{whom} {goood}']", "did you mean 'good'"},
      {"meanings.praise.patterns=['^ ... $']", "from 1 to 12 words"},
      {"meanings.praise.patterns=['you|{good}']", "neither words nor one {list}"},
      {"meanings.praise.patterns=['a||b']", "has no word in it"},
      {"meanings.praise.negated=abus", "did you mean 'abuse'"},
      {"meanings.praise.action=KIS", "did you mean 'KISS'"},
      {"meanings.praise.replies='action kiss'", "would be heard as"},
      {"words.whom=him", "is no list"}};
  for (const auto& [setting, message] : cases) {
    EXPECT_THAT([&] { Loaded(WorldSource::open("town", {setting})); },
                ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(message)))
        << setting;
  }
}

}  // namespace
}  // namespace hamlet::cast
