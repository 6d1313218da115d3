#include "engine/world/trial_run.h"

#include <fmt/core.h>

#include "engine/world/world.h"
#include "hamlet/proto/input_error.h"

namespace hamlet {
namespace {

constexpr Tick kTrialTicks = 40;

/// Some of them must fail, as those of any agent may.
std::vector<Command> commands_to_try(const WorldState& state, const Actor& actor,
                                     const std::string& other) {
  const Vec3 here = actor.body.location;
  const ItemId none = static_cast<ItemId>(state.items.size()) + 1;
  return {Act{"ANYTHING"}, Act{"ANYTHING", other}, Say{"Hello"}, PickUp{1},
          PickUp{none},    Give{1, other},         Drop{1},      Show{{{"mood", "calm"}}},
          Follow{other},   TurnTo{other},          Move{here},   GoTo{here},
          Stop{}};
}

}  // namespace

void try_rules(const WorldSpec& spec) {
  World world(spec, 1);
  Inputs inputs;
  std::vector<std::string> names = spec.cast_names();
  if (std::ssize(names) < spec.seats && spec.find_member("Guest") == nullptr) {
    names.emplace_back("Guest");
  }
  AgentId seat = 0;
  for (const std::string& name : names) inputs.arrivals.push_back({++seat, name});
  const WorldState& state = world.state();
  while (state.tick < kTrialTicks && state.display.ending.empty()) {
    world.step(inputs);
    inputs = {};
    for (const Actor& actor : state.actors) {
      const std::string& other = names[static_cast<std::size_t>(actor.body.id) % names.size()];
      const std::vector<Command> commands = commands_to_try(state, actor, other);
      inputs.orders.push_back(
          {actor.body.id, commands[static_cast<std::size_t>(state.tick - 1) % commands.size()]});
    }
  }
  if (state.error.empty()) return;
  throw InputError(
      fmt::format("{}\nThat was at tick {} of a trial, in which the cast and a guest "
                  "try all kinds of commands.",
                  state.error, state.tick));
}

}  // namespace hamlet
