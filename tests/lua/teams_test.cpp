// Teams, as data and from a script.

#include "tests/lua/game.h"

namespace hamlet::testing {
namespace {

constexpr const char* kTeams = R"(
places = {left = {at = [0, 0]}, right = {at = [5, 0]}}
items = [{kind = 'flag', at = [0, 0]}, {kind = 'flag', at = [5, 0]}]
scores = [{pick_up = 'flag', team = 'red', points = 2}]
teams.red = {seats = 2, mind = 'fsm', start = 'left'}
teams.owls = {colour = '#102030', start = 'right'}
cast.Red2.start = [2, 0]
cast.Olga = {mind = 'fsm', team = 'OWLS'}
guests.team = ['red', 'owls']
ending.team_score = 2)";

TEST(Teams, GiveSeatsStartsColoursAndPercepts) {
  Playground play("......", kTeams);
  EXPECT_THAT(play.spec.teams[0].members, ElementsAre("Red1", "Red2"));
  const AgentId one = play.join("Red1");
  const AgentId two = play.join("Red2");
  const AgentId olga = play.join("Olga");
  const AgentId guest = play.join("Gus");
  EXPECT_THAT((std::vector{play.at(one), play.at(two), play.at(olga), play.at(guest)}),
              ElementsAre(centre_of({0}), centre_of({2}), centre_of({5}), centre_of({5})));
  EXPECT_EQ(play.batch(guest).self.shown,
            (Attributes{{"colour", std::string("#102030")}, {"team", std::string("owls")}}));
  EXPECT_EQ(play.batch(one).percepts, (Attributes{{"team", std::string("red")},
                                                  {"mate", std::string("Red2")},
                                                  {"teammate.Red2", true},
                                                  {"points.red", std::int64_t{0}},
                                                  {"points.owls", std::int64_t{0}},
                                                  {"score", std::int64_t{0}}}));
  EXPECT_THAT(told(play.obey(olga, Show{{{"team", std::string("red")}}})),
              ElementsAre("failed: show: only the world's rules set a body's team"));
  EXPECT_THAT(told(play.obey(olga, PickUp{2})), ElementsAre("pick_up"));
  play.obey(one, PickUp{1});
  EXPECT_EQ(play.results.display.figures, (Attributes{{"team.red", std::int64_t{2}}}));
  EXPECT_EQ(play.results.display.ending, "team red reached a score of 2");
}

TEST(Teams, CannotBeClaimedOnJoining) {
  Playground play("...", "teams.red = {}");
  play.inputs.arrivals.push_back({1, "Spy", {{"team", std::string("red")}}});
  play.step();
  EXPECT_THAT(play.batch(1).self.shown, IsEmpty());
}

TEST(Teams, KeepThePointsOfThoseWhoLeaveOrChangeSides) {
  Playground play(game_of(R"(return { act = function(world, agent, act)
    agent.team = act
    agent:add_score(1) world:add_team_score(act, 10)
    world:figure('seen', world:team_score('red') .. ' ' .. table.concat(world.teams, ' '))
  end })",
                          "[teams.red]\n[teams.blue]"));
  const AgentId ada = play.join("Ada");
  play.obey(ada, Act{"red"});
  EXPECT_EQ(text_attribute(play.obey(ada, Act{"blue"}).self.shown, "colour"), "#3a6fd0");
  play.inputs.departures = {ada};
  play.step();
  EXPECT_EQ(play.world->state().display.figures,
            (Attributes{{"team.red", std::int64_t{11}},
                        {"team.blue", std::int64_t{11}},
                        {"seen", std::string("11 red blue")}}));
}

TEST(Teams, HaveTheirFaultsNamed) {
  for (const auto& [settings, cause] : std::vector<std::pair<const char*, const char*>>{
           {"teams.red.seats = 2", "teams.red.mind: this setting is missing"},
           {"teams.red = {seats = 99, mind = 'fsm'}",
            "seats: expected a whole number from 1 to 64"},
           {"teams.red.colour = 'crimson'", "teams.red.colour: expected a colour"},
           {"teams.red.start = 'nowhere'", "teams.red.start: expected one of"},
           {"teams.red = {}\ncast.A = {mind = 'fsm', team = 'redd'}", "did you mean 'red'?"},
           {"cast.A = {mind = 'fsm', team = 'red'}", "this world has no [teams]"}}) {
    EXPECT_THAT([settings = settings] { spec_of("..", settings); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace hamlet::testing
