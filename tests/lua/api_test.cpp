// What a script can know and do.

#include "engine/world/lua/api.h"

#include <regex>
#include <set>

#include "tests/lua/game.h"
#include "tests/support/files.h"

namespace hamlet::testing {
namespace {

TEST(Hooks, RunInOrderWithTheirArguments) {
  Playground play(game_of(R"(return {
    start = function(world) print('start', #world:agents(), world.width, world.height, world.layers) end,
    admit = function(world, agent) print('admit', agent.name, agent.id, agent.x, agent.y) end,
    forbids = function(world, agent, command, details)
      print('forbids', command, details.act or details.place or details.text)
      if command == 'say' then return 'hush' end
    end,
    act = function(world, agent, act, target, attributes)
      print('act', act, target and target.name, attributes.force)
      if act == 'FLY' then return 'no wings' end
    end,
    step = function(world) print('step', world.tick) end })"));
  const auto printed = [&] {
    std::vector<std::string> lines;
    for (const Event& event : play.results.events) {
      if (event.kind == event_kind::kPrint) lines.push_back(event.detail);
    }
    return lines;
  };
  const AgentId ada = play.join("Ada", {1, 2});
  EXPECT_THAT(printed(), ElementsAre("start 0 7 3 1", "admit Ada 1 1 2", "step 1"));
  play.join("Bo", {0, 0});
  EXPECT_THAT(told(play.obey(ada, Act{"push", "bo", {{"force", 2.5}}})), ElementsAre("act: push"));
  EXPECT_THAT(printed(), ElementsAre("forbids act PUSH", "act PUSH Bo 2.5", "step 3"));
  EXPECT_THAT(told(play.obey(ada, Act{"fly"})), ElementsAre("failed: act: fly: no wings"));
  EXPECT_THAT(told(play.obey(ada, Say{"hi"})), ElementsAre("failed: say: hush"));
}

TEST(Hooks, ThatOnlyLookCannotChangeTheWorld) {
  EXPECT_THAT(output_of("return { perceive = function(_, agent) agent:add_score(1) end }"),
              ElementsAre(HasSubstr("'perceive' may not change the world")));
  EXPECT_THAT(output_of("return { perceive = function() return {energy = 1} end }"),
              ElementsAre(HasSubstr("it sets percepts.NAME")));
}

TEST(Api, OpensAWallForThoseWhoSeeIt) {
  Playground play(game_of(R"(return { act = function(world, agent, act)
    if not world:set_cell(3, 1, 0, act == 'OPEN' and '.' or '#') then return 'someone is there' end
    world:figure('cell', world:cell{3, 1})
  end })"));
  const AgentId ada = play.join("Ada", {2, 1});
  EXPECT_THAT(told(play.finish(ada, GoTo{"east"})),
              ElementsAre("failed: go_to: no path leads there"));
  EXPECT_THAT(told(play.obey(ada, Act{"OPEN"})), ElementsAre("act: OPEN", "cell: ."));
  play.finish(ada, GoTo{centre_of({3, 1})});
  EXPECT_THAT(told(play.obey(ada, Act{"SHUT"})),
              ElementsAre("failed: act: SHUT: someone is there"));
  EXPECT_THAT(told(play.finish(ada, GoTo{"east"})), ElementsAre("arrived: east"));
  play.obey(ada, Act{"SHUT"});
  EXPECT_EQ(play.results.display.figures, (Attributes{{"cell", std::string("#")}}));
}

TEST(Api, HandlesAgentsItemsAndPlaces) {
  EXPECT_THAT(
      output_of(stepping(R"(local ada = world:agent('ADA')
    local gem, rock = world:add_item('gem', 1, 1), world:add_item('rock', 'east')
    print(ada:reaches(gem), ada:sees(rock), ada:reaches(3, 1), ada:sees(-1, 0), world:distance(gem, rock))
    gem:give_to(ada)
    print(gem.holder == ada, ada:carries('GEM') == gem, ada:carries('rock'), #world:items(), gem.x)
    ada:teleport{x = 5.25, y = 0}
    print(gem.position.x, ada.x, ada:is_in('west'), world:place_at(rock), world:place('west').to.x)
    ada.condition = 'dead'
    print(gem.holder, #world:items('gem'), #world:items(nil, 'east'), ada.shown.condition)
    rock:remove()
    print(world:item(rock.id), world:item(1) == gem, world:agent('Bo'), #world:places())
    ada.speed, ada.facing, ada.flies = 100, -90, true
    ada:show{hat = {colour = 'red'}} ada:add_score(3, 'luck')
    print(ada.speed, ada.facing, ada.flies, ada.shown['hat.colour'], ada.score, ada.moving)
    print(world:events('scored')[1].actor == ada, world:events('vanish')[1].item.kind))")),
      ElementsAre("true false true false 5.0", "true true nil 1 2", "5.25 5 false east 2",
                  "nil 1 1 dead", "nil true nil 2", "100 270.0 true red 3 false", "true rock"));
}

TEST(Api, ShowsFieldsMarksAndFiguresAndEndsTheWorld) {
  Playground play(game_of(stepping(R"(world:set_field('heat', 1, 2, 7)
    world:set_field('heat', 'east', world:field('heat', {1, 2}) + 1)
    world:mark('gone', 'flag', 0, 0) world:mark('gone') world:mark('goal', 'flag', 'east', 'Here')
    world:figure('n', 1) world:figure('n', world:figure('n') + 1) world:finish('done'))")));
  EXPECT_EQ(play.step().display,
            (DisplayChanges{.fields = {{"heat", {13, 15}, {8, 7}}},
                            .marks = {{"goal", "flag", centre_of({6, 1}), "Here"}},
                            .figures = {{"n", std::int64_t{2}}},
                            .ending = "done"}));
}

TEST(Api, EventsAndPerceptsReachOnlyThoseMeant) {
  Playground play(game_of(R"(return {
    act = function(world, agent)
      world:event('seen', {actor = agent, detail = 1}) world:event('own', {actor = agent, private = true})
      world:event('there', {at = 'east'}) world:event('all') world:announce('news')
    end,
    perceive = function(world, agent, percepts)
      percepts.z = {1, -2} percepts.a = {c = 'd', b = true}
      if agent.name == 'Cy' then percepts:hide('Ada') percepts:mute('Ada') end
    end })"));
  const AgentId ada = play.join("Ada", {0, 0});
  const AgentId bo = play.join("Bo", {5, 0});
  const AgentId cy = play.join("Cy", {1, 0});
  const AgentId di = play.join("Di", {1, 1});
  play.order(ada, Say{"hello"});
  EXPECT_THAT(told(play.obey(ada, Act{"GO"})),
              ElementsAre("act: GO", "seen: 1", "own", "all", "announce: news"));
  EXPECT_THAT(told(play.batch(bo)), ElementsAre("there", "all", "announce: news"));
  EXPECT_THAT(told(play.batch(di)), ElementsAre("act: GO", "seen: 1", "all", "announce: news"));
  EXPECT_THAT(told(play.batch(cy)), ElementsAre("all", "announce: news"));
  EXPECT_EQ(play.batch(di).agents.size(), 2U);
  EXPECT_EQ(play.batch(cy).agents.size(), 1U);
  EXPECT_EQ(play.batch(di).speech.size(), 1U);
  EXPECT_THAT(play.batch(cy).speech, IsEmpty());
  EXPECT_EQ(play.batch(ada).percepts, (Attributes{{"z", Field{1, -2}},
                                                  {"a.b", true},
                                                  {"a.c", std::string("d")},
                                                  {"score", std::int64_t{0}}}));
}

TEST(Settings, AreCheckedIfTheScriptDeclaresThem) {
  const std::string show =
      "start = function(world) local s = world.settings "
      "world:finish(table.concat({s.lives, s.pace, s.home, #s.list}, ' ')) end }";
  const std::string script =
      "return { settings = { lives = {default = 3, min = 1, max = 9}, "
      "pace = 0.5, home = {default = 'west', place = true}, list = {} }, " +
      show;
  const auto read = [](const std::string& text, const std::string& settings) {
    return Playground(game_of(text, settings)).step().display.ending;
  };
  EXPECT_EQ(read(script, ""), "3 0.5 west 0");
  EXPECT_EQ(read(script, "LIVES = 9\npace = 2\nhome = 'EAST'\nlist = [{a = 1}]"), "9 2.0 east 1");
  EXPECT_EQ(read("return { " + show, "lives = 1\npace = 2\nhome = 'x'\nlist = [[1], 2]"),
            "1 2 x 2");
  for (const auto& [settings, cause] : std::vector<std::pair<const char*, const char*>>{
           {"lives = 10", "world.toml:6: rules.game.lives: expected a whole number from 1 to 9"},
           {"livez = 1", "rules.game.livez: no such setting; did you mean 'lives'?"},
           {"home = 'eats'", "the world has no place 'eats'; did you mean 'east'?"},
           {"list = 1", "expected a list or a table"}}) {
    EXPECT_THAT(([&, settings = settings] { read(script, settings); }),
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST(Annotations, NameEveryMemberAndNoOther) {
  const std::string text = contents_of(source_path("cli/templates/game/hamlet.lua"));
  for (const auto& [name, type] :
       {std::pair("World", &lua::kWorldClass), std::pair("Agent", &lua::kAgentClass),
        std::pair("Item", &lua::kItemClass), std::pair("Percepts", &lua::kPerceptsClass)}) {
    const std::size_t from = text.find(std::string("---@class ") + name + '\n');
    const std::string part = text.substr(from, text.find("---@class", from + 1) - from);
    const std::regex member(R"((?:@field |function \w+:)(\w+))");
    std::set<std::string> annotated;
    for (std::sregex_iterator found(part.begin(), part.end(), member), end; found != end; ++found) {
      annotated.insert(found->str(1));
    }
    std::set<std::string> offered;
    for (const lua::Member& each : type->members) offered.insert(each.name);
    EXPECT_EQ(annotated, offered);
  }
}

}  // namespace
}  // namespace hamlet::testing
