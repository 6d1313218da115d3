// What a stranger's script cannot do, and what its errors say.

#include "tests/lua/game.h"

namespace hamlet::testing {
namespace {

TEST(Sandbox, HasNothingThatReachesOutside) {
  EXPECT_THAT(output_of(stepping("print(io, os, debug, package, require, load, loadfile, dofile, "
                                 "coroutine, collectgarbage, warn, string.dump, ('').dump)")),
              ElementsAre("nil nil nil nil nil nil nil nil nil nil nil nil nil"));
  EXPECT_THAT(output_of(stepping("os.exit()")),
              ElementsAre(AllOf(StartsWith("test/game.lua:2:"), HasSubstr("do not have that"))));
  EXPECT_THAT([] { Playground(game_of("\x1bLuaT")); },
              ThrowsMessage<InputError>(HasSubstr("binary chunk")));
  EXPECT_THAT(
      [] { spec_of(".", "rules.x.script = 'map.txt'"); },
      ThrowsMessage<InputError>(HasSubstr("rules.x.script: name a file that ends in .lua")));
}

TEST(Sandbox, NothingEscapesTheBudgets) {
  for (const char* body : {
           "while true do end",
           "while true do pcall(function() while true do end end) end",
           "xpcall(function() while true do end end, function() while true do end end)",
           "local x <close> = setmetatable({}, {__close = function() ::a:: goto a end}) error()",
           "pcall(string.find, ('a'):rep(40), ('a*'):rep(40) .. 'b')",
           "('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))",
           "for _ in ('a'):rep(9000):gmatch('.-.-.-b') do end",
           "string.gsub(('('):rep(900000), '%b()', '')",
           "string.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)",
           "string.find(']['.. ('a'):rep(40), '[]%b]%[' .. ('a*'):rep(40) .. 'b')",
           ("local t = {} for _ = 1, 1900 do t = setmetatable({}, {__index = t}) end "
            "table.move(t, 1, 4e6, 1, {})"),
           "string.rep('', 1e18)",
           "string.rep('x', 1e12)",
           "local s = 'x' while true do s = s .. s end",
           "local s = ('x'):rep(1e6) pcall(table.concat, {s, s, s, s, s, s}, s)",
           "local t = {} while true do t[#t + 1] = {} end",
           "table.move({}, 1, 1e15, 2)",
           "table.concat(setmetatable({}, {__index = type}), '', 1, 1e15)",
           "local t = {} for i = 1, 1e5 do t[i] = i end while true do table.insert(t, 1, 0) end",
           "table.sort({3, 2, 1}, function() while true do end end)",
           "local t = {} for i = 1, 1e4 do t[i] = i end while true do next(t) end",
           "while true do world:announce('hello') end",
           "local t = {} for i = 1, 30 do t = {t, t} end world.memory.tree = t",
           "local s = ('x'):rep(1e6) for i = 1, 5 do world.memory['k' .. i] = s end",
       }) {
    const std::string call = body[0] == '(' ? std::string("local _ = ") + body : body;
    EXPECT_THAT(output_of(stepping(call)),
                ElementsAre(AllOf(StartsWith("test/game.lua:"), HasSubstr("over its budget"))))
        << body;
  }
  EXPECT_THAT([] { Playground(game_of("\nrepeat until false")); },
              ThrowsMessage<InputError>(HasSubstr("game.lua:2: the script is over its budget")));
}

TEST(Sandbox, BudgetsAreRenewedEachTick) {
  EXPECT_THAT(output_of(stepping("for i = 1, 2e5 do local _ = {i} end"), 12), IsEmpty());
}

TEST(Sandbox, OrdinaryPatternsAreAffordableOnTheLongestSpeech) {
  EXPECT_THAT(output_of(stepping(R"(local line, words = ('word '):rep(200), 0
    for _ in line:gmatch('%S+') do words = words + 1 end
    print(words, #line:gsub('%s+', ''), ('go 12 34'):match('^(%a+) (%d+) (%d+)$')))")),
              ElementsAre("200 800 go 12 34"));
}

TEST(Sandbox, RefusesWhatWouldShowTheCollectorOrCheatACharge) {
  for (const char* name : {"__gc", "__mode", "__len", "__call"}) {
    EXPECT_THAT(output_of(stepping(std::string("setmetatable({}, {") + name + " = {}})")),
                ElementsAre(HasSubstr(name)));
  }
  EXPECT_THAT(output_of(stepping(R"(local class = {} class.__index = class
    local thing = setmetatable({1}, class)
    function class.greet() return 'hi' end
    class.__len = function() return 9 end
    print(thing.greet(), #thing, getmetatable(thing) == class, getmetatable(''), getmetatable(world)))")),
              ElementsAre("hi 1 true false false"));
}

TEST(Errors, GiveTheFileTheLineAndATraceback) {
  const char* script =
      "local function inner(x)\n  return x.y\nend\n"
      "return { step = function()\n  inner(nil)\nend }";
  EXPECT_THAT(output_of(script),
              ElementsAre("test/game.lua:2: attempt to index a nil value (local 'x')\n"
                          "stack traceback:\n"
                          "  test/game.lua:2: in 'inner'\n"
                          "  test/game.lua:5: in the function of line 4"));
  for (const auto& [body, cause] : std::vector<std::pair<const char*, const char*>>{
           {"world:figur('a', 1)",
            "the world has no 'figur' (data of your own goes in its 'memory'); did you mean "
            "'figure'?"},
           {"world.figure('a', 1)", "call 'figure' on the world with a colon"},
           {"world.tick = 3", "'tick' of the world cannot be set"},
           {"world:agent('ada').lives = 3", "an agent has no 'lives' (data of your own goes in"},
           {"world:add_item('gem', 3, 1)", "add_item: [3, 1] is inside a wall"},
           {"world:set_cell(9, 1, 0, '.')", "set_cell: [9, 1] is outside the map"},
           {"world:set_cell(1, 1, 0, 'x')", "set_cell: the cell must be one of"},
           {"world:agents('wets')", "agents: the world has no place 'wets'; did you mean 'west'?"},
           {"world:figure('a', 0/0)", "figure: the value must be true, false, a finite number"},
           {"world:announce('\\xff')", "announce: the announcement must be UTF-8"},
           {"world:event('pick_up')", "event: 'pick_up' is Hamlet's own kind"},
           {"for _ in pairs(nil) do end", "what 'pairs' goes through must be a table, not nil"},
           {"error({})", "a table was raised as an error"},
           {"local function f() return 1 + f() end f()",
            "the script is over its budget: its calls are"},
           {"while true do end",
            "the script is over its budget of 10 million steps a tick; is a loop endless?\nstack "
            "traceback:"}}) {
    EXPECT_THAT(output_of(stepping(body)),
                ElementsAre(StartsWith(std::string("test/game.lua:2: ") + cause)));
  }
}

TEST(Errors, EndTheWorldWithoutTellingAgentsTheCause) {
  Playground play(game_of("return { act = function() error('the secret') end }"));
  const Batch batch = play.obey(play.join("Ada"), Act{"TRY"});
  EXPECT_THAT(told(batch), ElementsAre("failed: act: TRY: the world's rules have an error",
                                       "ending: the world's rules have an error"));
  EXPECT_THAT(play.world->state().error, HasSubstr("the secret"));
}

TEST(Errors, InLoadingAreFaultsOfTheWorld) {
  for (const auto& [script, cause] : std::vector<std::pair<const char*, const char*>>{
           {"\nreturn {", "test/game.lua:2: unexpected symbol"},
           {"", "test/game.lua: a script must end with 'return { ... }'"},
           {"return { stpe = print }", "did you mean 'step'?"},
           {"return { step = 1 }", "'step' must be a function, not 1"},
           {"\nlocal x = math.random()", "game.lua:2: there is no game yet"}}) {
    EXPECT_THAT([script = script] { Playground(game_of(script)); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
  EXPECT_THAT(output_of("\xEF\xBB\xBF-- saved on Windows\r\n" + stepping("print(1)\r")),
              ElementsAre("1"));
}

}  // namespace
}  // namespace hamlet::testing
