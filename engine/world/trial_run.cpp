#include "engine/world/trial_run.h"

#include <set>

#include <fmt/core.h>

#include "engine/world/world.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet {
namespace {

constexpr std::size_t kTrialTicks = 40;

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

/// A script compares acts with words in capitals, so those are the ones that it may know.
std::set<std::string> acts_to_try(const WorldSpec& spec) {
  constexpr std::size_t kMostActs = 64;
  std::set<std::string> acts;
  for (const Script& script : spec.scripts) {
    std::string word;
    for (const char c : script.text + ' ') {
      if (c == '_' || (c >= '0' && c <= '9') || (lower(c) >= 'a' && lower(c) <= 'z')) {
        word += c;
        continue;
      }
      const bool in_capitals = word == upper(word) && word != lower(word);
      if (in_capitals && !check_name(word) && acts.size() < kMostActs) acts.insert(word);
      word.clear();
    }
  }
  return acts;
}

/// A world in which the cast and a guest have had their first tick.
class TrialRun {
 public:
  explicit TrialRun(const WorldSpec& spec) : world_(spec, 1), names_(spec.cast_names()) {
    if (std::ssize(names_) < spec.seats && spec.find_member("Guest") == nullptr) {
      names_.emplace_back("Guest");
    }
    Inputs inputs;
    AgentId seat = 0;
    for (const std::string& name : names_) inputs.arrivals.push_back({++seat, name});
    step(inputs, "as the cast and a guest came in");
  }

  void try_commands() {
    const WorldState& state = world_.state();
    for (std::size_t turn = 0; turn + 1 < kTrialTicks; ++turn) {
      Inputs inputs;
      for (const Actor& actor : state.actors) {
        const std::string& other = names_[static_cast<std::size_t>(actor.body.id) % names_.size()];
        const std::vector<Command> commands = commands_to_try(state, actor, other);
        inputs.orders.push_back({actor.body.id, commands[turn % commands.size()]});
      }
      step(inputs, "as the cast and a guest tried all kinds of commands");
    }
  }

  /// The first and last few, who are seldom all of one team, try it on nobody and on each other.
  void try_act(const std::string& act) {
    constexpr std::size_t kAtEachEnd = 4;
    std::vector<Body> few;
    const std::vector<Actor>& actors = world_.state().actors;
    for (std::size_t i = 0; i < actors.size(); ++i) {
      if (i < kAtEachEnd || i + kAtEachEnd >= actors.size()) few.push_back(actors[i].body);
    }
    for (std::size_t turn = 0; turn <= few.size(); ++turn) {
      Inputs inputs;
      for (std::size_t i = 0; i < few.size(); ++i) {
        const std::string target = turn == 0 ? "" : few[(i + turn) % few.size()].name;
        inputs.orders.push_back({few[i].id, Act{act, target}});
        inputs.interventions.emplace_back(Respawn{few[i].name, few[0].location});
      }
      step(inputs, fmt::format("as the cast and a guest tried the act {} {}", act,
                               turn == 0 ? "with no target" : "on each other"));
    }
  }

 private:
  void step(const Inputs& inputs, std::string_view occasion) {
    const WorldState& state = world_.state();
    if (!state.display.ending.empty()) return;
    world_.step(inputs);
    if (state.error.empty()) return;
    throw InputError(
        fmt::format("{}\nThat was at tick {} of a trial, {}.", state.error, state.tick, occasion));
  }

  World world_;
  std::vector<std::string> names_;
};

}  // namespace

void try_rules(const WorldSpec& spec) {
  TrialRun(spec).try_commands();
  // Each in a fresh world, since one act may leave nobody able to do the next.
  for (const std::string& act : acts_to_try(spec)) TrialRun(spec).try_act(act);
}

}  // namespace hamlet
