// A world's rules in Lua. Input that starts with a byte of 128 or more spells calls of the
// bindings, since few mutations of text would get that far. Any other is the script itself.

#include <array>
#include <optional>

#include <fmt/core.h>

#include "engine/world/lua/api.h"
#include "engine/world/world.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"
#include "tests/fuzz/target.h"

namespace hamlet::fuzz {
namespace {

constexpr const char* kScriptedWorld = R"(map = 'map.txt'
places = {red = {from = [0, 0], to = [1, 1]}, blue = {at = [4, 2, 1]}}
items = [{kind = 'gem', at = [0, 0]}, {kind = 'key', at = [1, 0]}]
teams = {red = {start = 'red'}, blue = {}}
guests.team = ['red', 'blue']
rules.game.script = 'game.lua')";

constexpr std::array kArguments{"0",
                                "1",
                                "2",
                                "1",
                                "3",
                                "-1",
                                "0.5",
                                "1e9",
                                "math.mininteger",
                                "0/0",
                                "math.huge",
                                "nil",
                                "true",
                                "''",
                                "'red'",
                                "'blue'",
                                "'gem'",
                                "'.'",
                                "'#'",
                                "'~'",
                                "'H'",
                                "'>'",
                                "'held'",
                                "'dead'",
                                "'free'",
                                "'\\xff\\n'",
                                "('x'):rep(2000)",
                                "{}",
                                "{1, 1}",
                                "{4, 2, 1}",
                                "{x = 2, y = 0}",
                                "{a = {b = 1}}",
                                "{actor = agent, item = item, target = 'Bo'}",
                                "{at = item, attributes = {n = {1}}}",
                                "print",
                                "world",
                                "agent",
                                "item",
                                "percepts",
                                "'Bo'",
                                "world.memory",
                                "agent.memory",
                                "math",
                                "last"};
constexpr std::array kFunctions{"pairs",         "next",         "print",      "setmetatable",
                                "string.format", "string.gsub",  "string.rep", "table.sort",
                                "table.concat",  "table.insert", "table.move", "math.random",
                                "math.log"};

class CallWriter {
 public:
  explicit CallWriter(std::string_view bytes) : bytes_(bytes) {}

  std::string script() {
    std::array<std::string, 4> bodies;
    while (!bytes_.empty()) {
      std::string& body = bodies.at(take(bodies.size()));
      body += fmt::format("pcall(function() {} end)\n", statement());
    }
    return fmt::format(R"(
      local function any(world) return world:agents()[1], world:item(world.tick % 3 + 1) end
      return {{ step = function(world) local agent, item, last = any(world) {} end,
        act = function(world, agent) local _, item, last = any(world) {} end,
        forbids = function(world, agent, _, last) local item = last.item {} end,
        perceive = function(world, agent, percepts) local _, item, last = any(world) {} end }})",
                       bodies[0], bodies[1], bodies[2], bodies[3]);
  }

 private:
  std::size_t take(std::size_t choices) {
    if (bytes_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return byte % choices;
  }
  std::string argument() { return kArguments.at(take(kArguments.size())); }
  std::string arguments() {
    std::string list;
    for (std::size_t left = take(5); left > 0; --left) list += argument() + (left > 1 ? ", " : "");
    return list;
  }
  std::string statement() {
    constexpr std::array kObjects{
        std::pair("world", &lua::kWorldClass), std::pair("agent", &lua::kAgentClass),
        std::pair("item", &lua::kItemClass), std::pair("percepts", &lua::kPerceptsClass)};
    const std::size_t choice = take(kObjects.size() + 2);
    if (choice == kObjects.size()) {
      const std::string function = kFunctions.at(take(kFunctions.size()));
      return fmt::format("last = {}({})", function, arguments());
    }
    if (choice > kObjects.size()) {
      const std::string table = take(2) == 0 ? "percepts" : "world.memory";
      const std::string key = argument();
      return fmt::format("{}[{}] = {}", table, key, argument());
    }
    const auto [object, type] = kObjects.at(choice);
    const lua::Member& member = type->members[take(type->members.size())];
    if (member.call != nullptr)
      return fmt::format("last = {}:{}({})", object, member.name, arguments());
    return take(2) == 0 ? fmt::format("last = {}.{}", object, member.name)
                        : fmt::format("{}.{} = {}", object, member.name, argument());
  }

  std::string_view bytes_;
};

void require_whole(World& world) {
  const WorldState& state = world.state();
  for (const Actor& actor : state.actors) {
    require(world.map().is_open(cell_of(actor.body.location)), "nobody is in a wall");
    for (const ItemId item : actor.carried) {
      require(state.item(item).holder == actor.body.id, "an item has one holder");
    }
    Batch batch;
    world.perceive(actor.body.id, batch);
    for (const auto& [name, value] : batch.percepts) {
      require(std::holds_alternative<Field>(value) || !check(Attributes{{name, value}}),
              "a percept can be sent", name);
    }
    for (const Event& event : batch.events) {
      require(!check_name(event.kind) && is_valid_utf8(event.detail), "an event can be sent");
    }
  }
}

void run_scripts(std::string_view input) {
  const bool spells_calls = !input.empty() && static_cast<unsigned char>(input[0]) >= 128;
  WorldSource source(
      "in", "world.toml",
      {{"world.toml", kScriptedWorld},
       {"map.txt", "layer 0\n..H..\n..#..\n.....\nlayer 1\n~.H..\n.....\n.....\n"},
       {"game.lua", spells_calls ? CallWriter(input.substr(1)).script() : std::string(input)}});
  const WorldSpec spec = load_world_spec(source);
  std::optional<World> world;
  try {
    world.emplace(spec, 1);
  } catch (const InputError& error) {
    require(!spells_calls && std::string_view(error.what()).starts_with("in/"),
            "a fault has a place", error.what());
    return;
  }
  Inputs inputs{.arrivals = {{1, "Ada"}, {2, "Bo"}}};
  for (int tick = 0; tick < 5 && world->state().display.ending.empty(); ++tick) {
    World restored(spec, world->state());
    world->step(inputs);
    const std::string& error = world->state().error;
    require(error.empty() || error.starts_with("in/game.lua"), "an error has a place", error);
    if (error.find("budget") != std::string::npos) return;
    restored.step(inputs);
    require(restored.state() == world->state(), "a restored world plays the same");
    require_whole(*world);
    inputs = {.orders = {{1, Act{"DIG"}},
                         {1, GoTo{"blue"}},
                         {1, PickUp{1}},
                         {2, Follow{"Ada"}},
                         {2, Drop{1}},
                         {2, Act{"TAG", "Ada"}}}};
  }
}

std::vector<std::string> script_seeds() {
  std::vector<std::string> seeds = samples("worlds", ".lua");
  Random random(1);
  for (int seed = 0; seed < 200; ++seed) {
    std::string& calls = seeds.emplace_back("\x80");
    for (int i = 0; i < 4 * seed; ++i) calls += static_cast<char>(random.below(256));
  }
  return seeds;
}

}  // namespace

const Target kScripts{"scripts", run_scripts, script_seeds};

}  // namespace hamlet::fuzz
