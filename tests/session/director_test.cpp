// The director, and what its interventions do to a world and to the cast.

#include <list>

#include <gmock/gmock.h>

#include "engine/embed/bot_seat.h"
#include "hamlet/proto/input_error.h"
#include "lab/run/run.h"
#include "proto/protocol_error.h"

namespace hamlet {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

lab::LoadedWorld town_with(std::vector<std::string> settings) {
  return lab::load_world(WorldSource::open("town", std::move(settings)));
}

struct AgentReplay : FrameSink {
  explicit AgentReplay(std::vector<std::string> settings, Tick ticks = 0)
      : town(town_with(std::move(settings))), session(town.spec, {}) {
    session.watch(*this);
    for (const std::string& name : town.spec.cast_names())
      cast.emplace_back(session, name, town.cast.make_bot(name));
    run(ticks);
  }

  void take(const Frame& frame) override { frames.push_back(frame); }

  void run(Tick ticks) {
    for (Tick i = 0; i < ticks && !session.at_last_tick(); ++i) session.advance();
  }

  std::vector<Tick> ticks_of(std::string_view announcement) const {
    std::vector<Tick> ticks;
    for (const Frame& frame : frames) {
      for (const Event& event : frame.results.events) {
        if (event.kind == event_kind::kAnnounce && event.detail == announcement)
          ticks.push_back(frame.tick);
      }
    }
    return ticks;
  }

  /// All that one seat has reported, in order.
  Report reports_of(AgentId agent) const {
    Report all;
    for (const Frame& frame : frames) {
      for (const auto& [from, report] : frame.reports) {
        if (from != agent) continue;
        for (const Level& level : report.levels)
          set_attribute(all.notes, level.group + '.' + level.name, level.value);
        for (const Attribute& note : report.notes) set_attribute(all.notes, note.name, note.value);
        all.appraisals.insert(all.appraisals.end(), report.appraisals.begin(),
                              report.appraisals.end());
      }
    }
    return all;
  }

  lab::LoadedWorld town;
  Session session;
  std::list<BotSeat> cast;
  std::vector<Frame> frames;
};

constexpr AgentId kClementine = 3;

TEST(Director, FiresOnTimeOnceOrAgainAndAfterAnother) {
  const AgentReplay scene({"director.a={when={time=2}, do={announce='a'}}",
                           "director.b={when={after='a', time=1}, every=2, do={announce='b'}}",
                           "director.c={when={time=99}, do={announce='c'}}"},
                          25);
  EXPECT_THAT(scene.ticks_of("a"), ElementsAre(8));
  EXPECT_THAT(scene.ticks_of("b"), ElementsAre(12, 20));
  EXPECT_THAT(scene.ticks_of("c"), IsEmpty());
}

TEST(Director, FiresOnPlaceSpeechAndReportedFeelingAndEndsTheScene) {
  const AgentReplay scene(
      {"director.a={when={time=1}, do={move='Clementine', to='west_street'}}",
       "director.b.when={agent='clementine', in='west_street'}",
       "director.b.do={cue='say', agent='Clementine', text='Open SESAME'}",
       "director.c={when={says='sesame'}, do={announce='heard'}}",
       "director.c2.when={says='sesame'}",
       "director.c2.do={cue='set_feeling', agent='Clementine', towards='Anne', value=-2}",
       "director.d={when={agent='Anne', says='sesame'}, do={announce='wrong'}}",
       "director.e={when={agent='Clementine', feels='Anne', below=-1}, do={end='hate'}}"},
      40);
  EXPECT_THAT(scene.ticks_of("heard"), ElementsAre(7));
  EXPECT_THAT(scene.ticks_of("wrong"), IsEmpty());
  EXPECT_EQ(scene.session.ending().reason, "hate");
  EXPECT_EQ(scene.session.tick(), 10);
}

TEST(Director, SendsACharacterToAPlace) {
  const AgentReplay scene(
      {"director.the_date.do=[]",
       "director.arrived={when={agent='Clementine', in='east_street'}, do={end='there'}}",
       "director.errand.do={cue='go_to', agent='Clementine', place='east_street'}",
       "cast.Emohawk.start='cinema'", "cast.Emohawk.haunts='cinema'"},
      200);
  EXPECT_EQ(scene.session.ending().reason, "there");
}

TEST(Director, EveryFaultInItsTablesIsNamed) {
  EXPECT_THAT(
      [] {
        town_with({"director.a={when={agent='Ane', in='prak'}, do={spwan='rose'}}",
                   "director.b={when={after='z'}, do=[{cue='meat', agent='Anne'}, {cue='go_to', "
                   "agent='Anne', place='moon'}]}"});
      },
      ThrowsMessage<InputError>(AllOf(HasSubstr("did you mean 'Anne'"),
                                      HasSubstr("did you mean 'park'"), HasSubstr("a step needs"),
                                      HasSubstr("director.b.when.after"),
                                      HasSubstr("did you mean 'meet'"), HasSubstr("'moon'"))));
}

TEST(Cues, EditAMindLive) {
  AgentReplay scene({}, 1);
  scene.session.intervene(
      Cue{"clementine", "set_affect", {{"neuroticism", -0.9}, {"decay_function", "exponential"}}});
  scene.session.intervene(
      Cue{"Clementine", "appraise", {{"event", "action_slap_by"}, {"cause", "Anne"}}});
  scene.session.intervene(Cue{"Clementine", "set_affect", {{"openness", 7.0}}});
  scene.run(8);
  const Report told = scene.reports_of(kClementine);
  EXPECT_EQ(*find_attribute<double>(told.notes, "personality.neuroticism"), -0.9);
  EXPECT_LT(*find_attribute<double>(told.notes, "feeling.Anne"), 0);
  EXPECT_EQ(told.appraisals.at(0).event, "action_slap_by");
  EXPECT_THAT(std::string(text_attribute(told.notes, "cue_fault")), HasSubstr("openness"));
}

TEST(Interventions, ThatNameWhatIsNotThereAreRefused) {
  AgentReplay scene({}, 1);
  EXPECT_THROW(scene.session.intervene(Cue{"Nobody", "say"}), ProtocolError);
  EXPECT_THROW(scene.session.intervene(SpawnItem{"rose", "moon"}), ProtocolError);
  EXPECT_THROW(scene.session.intervene(Respawn{"Anne", Vec3{-500, 0, 0}}), ProtocolError);
  scene.session.intervene(SpawnItem{"key", "cinema"});
  scene.run(2);
  EXPECT_EQ(scene.frames.back().results.events.at(0).item->kind, "key");
}

TEST(Amends, EndsInMoreThanOneWay) {
  const lab::LoadedWorld amends = lab::load_world(WorldSource::open("amends"));
  lab::RunPlan plan;
  plan.transport = lab::Transport::kInproc;
  plan.server.clock.speed = ClockOptions::kMaxSpeed;
  std::set<std::string> endings;
  for (; plan.seed <= 30 && endings.size() < 2; ++plan.seed)
    endings.insert(lab::play(amends, plan).summary.ending.reason);
  EXPECT_EQ(endings.size(), 2U);
}

}  // namespace
}  // namespace hamlet
