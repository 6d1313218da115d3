// A script gives the same results everywhere, and all its state is the world's.

#include "tests/lua/game.h"

namespace hamlet::testing {
namespace {

TEST(Determinism, KeysComeInOrderAndNothingShowsAnAddress) {
  EXPECT_THAT(
      output_of(stepping(R"(
    local t, keys = {b = 1, a = 1, [10] = 1, [2.5] = 1, [true] = 1, [-1] = 1, [world:agent('Ada')] = 1}, {}
    for key in pairs(t) do keys[#keys + 1] = tostring(key) t.b = nil end
    print(table.concat(keys, ' '))
    print(next({z = 1, y = 2}), next({z = 1, y = 2}, 'y'))
    print({}, print, ('%s %5s %d%%'):format({}, 'a', 3), 0/0, -(0/0), pcall(string.format, '%p', {}))
    print(pcall(pairs, {[{}] = 1})))")),
      ElementsAre("true -1 2.5 10 a an agent", "y z 1",
                  "table function table     a 3% nan nan false '%p' differs from run to run",
                  StartsWith("false tables and functions have no fixed order")));
}

TEST(Determinism, SortingIsStable) {
  EXPECT_THAT(output_of(stepping(R"(
    for size = 0, 40 do
      local list = {}
      for i = 1, size do list[i] = {math.random(5), i} end
      table.sort(list, function(a, b) return a[1] < b[1] end)
      assert(#list == size)
      for i = 2, size do assert(list[i - 1][1] * 100 + list[i - 1][2] < list[i][1] * 100 + list[i][2]) end
    end
    local words = {'pear', 'Fig', 'apple'} table.sort(words) print(table.unpack(words)))")),
              ElementsAre("Fig apple pear"));
}

/// Every kind of plain data, with holes in a list, and chance.
constexpr const char* kHoarder = R"(return { step = function(world)
  local m = world.memory
  m.list = m.list or {}
  table.insert(m.list, {n = math.random(1 << 40) - (1 << 39), f = math.random(), s = 'é\0' .. world.tick})
  m.list[math.random(#m.list + 1)] = nil
  m[world.tick], m[''], m.flag, m.far = -world.tick, {}, not m.flag, math.huge
  local sum = #m.list
  for _, entry in pairs(m.list) do sum = sum + entry.n + entry.f + #entry.s end
  world:figure('sum', sum)
  for _, agent in ipairs(world:agents()) do agent.memory = {before = {agent.memory.at}, at = agent.x} end
end })";

TEST(Memory, IsSavedRestoredAndHashed) {
  const WorldSpec spec = game_of(kHoarder);
  World whole(spec, 7);
  whole.step({.arrivals = {{1, "Ada"}}});
  for (int tick = 0; tick < 30; ++tick) {
    World restored(spec, whole.state());
    whole.step({});
    restored.step({});
    ASSERT_EQ(whole.state().error, "");
    ASSERT_TRUE(restored.state() == whole.state()) << tick;
  }
  const auto hash_of = [](const std::string& body, std::uint64_t seed = 1) {
    return Playground(game_of(stepping(body)), seed).step().hash;
  };
  EXPECT_NE(hash_of("world.memory.a = {b = {1}}"), hash_of("world.memory.a = {b = {1.0}}"));
  EXPECT_EQ(hash_of("world.memory.a = math.random()"), hash_of("world.memory.a = math.random()"));
  EXPECT_NE(hash_of("world.memory.a = math.random()"),
            hash_of("world.memory.a = math.random()", 2));
}

TEST(Memory, GivesBackWhatWasPutIn) {
  EXPECT_THAT(output_of(stepping(R"(local m = world.memory
    if m.t then print(m.t.a[1], m.t.a[2], #m.t.s, m.t.no, m.t[-3], m[5], m.top) end
    m.t, m[5], m.top = {a = {math.mininteger, 0.5}, s = 'a\0\xff', no = false, [-3] = 2.0}, 'five', 1)"),
                        2),
              ElementsAre("-9223372036854775808 0.5 3 false 2.0 five 1"));
}

TEST(Memory, HoldsOnlyPlainData) {
  for (const auto& [body, cause] : std::vector<std::pair<const char*, const char*>>{
           {"world.memory.a = {b = print}", "world.memory.a.b is a function"},
           {"world.memory.it = world:agent('Ada')",
            "is an agent, and must be plain data; keep its"},
           {"world:agent('Ada').memory[{}] = 1", "the keys in Ada.memory must be text or whole"},
           {"world.memory.me = world.memory", "holds itself"},
           {"world.memory.a = setmetatable({}, {})", "world.memory.a has a metatable"},
           {"world.memory.a = 0/0", "world.memory.a is not a number"}}) {
    EXPECT_THAT(output_of(stepping(body)),
                ElementsAre(AllOf(StartsWith("test/game.lua:1: "), HasSubstr(cause))));
  }
}

TEST(StateElsewhere, IsAnErrorThatSaysWhereToKeepIt) {
  for (const auto& [top, body, name] : std::vector<std::array<const char*, 3>>{
           {"", "count = 1", ":2: the global 'count'"},
           {"count = 0", "count = count + 1", ":2: the global 'count'"},
           {"local count = 0", "count = count + 1", "'count'"},
           {"local count = 1", "count = 1.0", "'count'"},
           {"local seen = {}", "seen.Ada = true", "'seen.Ada'"},
           {"Seen = {list = {1, 2}}", "table.remove(Seen.list)", "Seen.list'"},
           {"local t = {}", "setmetatable(t, {})", "'t'"},
           {"local t = setmetatable({}, {n = 0})", "getmetatable(t).n = 1", "n'"},
           {"local t = {[{}] = 1} local k = {} t = {[k] = 1}", "k.x = t", "x'"},
           {"local tick = (function() local n = 0 return function() n = n + 1 end end)()", "tick()",
            "'n'"},
           {"local words = ('a b'):gmatch('%a')", "words()", "'calls'"},
           {"local keys = pairs({1, 2})", "keys()", "'i'"},
           {"", "rawset(_G, 'x', 1)", "x'"},
           {"", "world.settings.x = 1", "'world.settings.x'"}}) {
    EXPECT_THAT(output_of(top + (' ' + stepping(body))),
                ElementsAre(AllOf(StartsWith("test/game.lua"), HasSubstr(name),
                                  HasSubstr("in world.memory"))))
        << top << body;
  }
  EXPECT_THAT(output_of(stepping("math.pi = 3")), ElementsAre(HasSubstr("cannot be changed")));
  EXPECT_THAT(output_of("local n = 0 return { perceive = function() n = n + 1 end }"),
              ElementsAre(HasSubstr("'n' changed")));
  EXPECT_THAT(output_of("local nan = 0/0 SIZES = {2} function size() return SIZES[1] end " +
                            stepping("print(size(), nan)"),
                        2),
              ElementsAre("2 nan", "2 nan"));
}

}  // namespace
}  // namespace hamlet::testing
