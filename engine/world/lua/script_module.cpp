#include "engine/world/lua/script_module.h"

#include <array>

#include <fmt/core.h>

#include "engine/world/lua/api.h"
#include "engine/world/lua/constants.h"
#include "engine/world/lua/interpreter.h"
#include "engine/world/lua/memory.h"
#include "engine/world/lua/settings.h"
#include "hamlet/proto/text.h"
#include "proto/limits.h"

namespace hamlet::lua {
namespace {

enum Hook : std::size_t {
  kStartHook,
  kAdmitHook,
  kForbidsHook,
  kActHook,
  kStepHook,
  kPerceiveHook
};
constexpr std::array kHookNames{"start", "admit", "forbids", "act", "step", "perceive"};

/// A loaded script. Between ticks it holds nothing that a fresh one would not.
class LoadedScript {
 public:
  LoadedScript(const Script& script, const Section& section, const WorldSpec& world)
      : context_{.name = lower(script.name)},
        interpreter_(script, bound<print_line>, bound<random_number>),
        lua_(interpreter_.lua()),
        constants_(interpreter_) {
    attach(lua_, context_);
    interpreter_.load(script.text);
    const int globals = lua_gettop(lua_);
    const int returned = globals - 1;
    try {
      read_hooks(returned);
      push_field(lua_, returned, "settings");
      push_settings(lua_, lua_gettop(lua_), section, world);
    } catch (const ScriptError& error) {
      throw ScriptError(fmt::format("{}: {}", interpreter_.place_of(0), error.what()));
    }
    constants_.add(-1, "world.settings");
    context_.settings = luaL_ref(lua_, LUA_REGISTRYINDEX);
    constants_.add(returned, "");
    constants_.add(globals, "");
  }

  bool keeps_score() const { return keeps_score_; }
  const std::vector<BatchEdits>& edits() const { return context_.edits; }

  /// `push_arguments` pushes those after the world. Returns the cause of a refusal.
  template <class PushArguments>
  std::string call(Hook hook, Referee& referee, PushArguments push_arguments) {
    if (hooks_[hook] == 0 || !referee.state().error.empty()) return {};
    if (context_.referee == nullptr) begin_tick(referee);
    context_.read_only_hook =
        hook == kForbidsHook || hook == kPerceiveHook ? kHookNames[hook] : nullptr;
    const int top = lua_gettop(lua_);
    std::string cause;
    try {
      lua_pushvalue(lua_, hooks_[hook]);
      push_object(lua_, kWorldClass, 0);
      push_arguments(lua_);
      interpreter_.call(lua_gettop(lua_) - top - 1, 1);
      cause = read_cause(hook);
    } catch (const ScriptError& error) {
      referee.fail(error.what());
      cause = referee.state().display.ending;
    }
    lua_settop(lua_, top);
    return cause;
  }

  /// `perceive` runs here, so that it is part of the step whether or not anyone wants a batch.
  void finish_tick(Referee& referee) {
    if (hooks_[kPerceiveHook] != 0) {
      context_.edits.assign(referee.state().actors.size(), {});
      for (const Actor& actor : referee.state().actors) {
        if (!actor.present()) continue;
        call(kPerceiveHook, referee, [&](lua_State* lua) {
          push_agent(lua, &actor);
          push_object(lua, kPerceptsClass, actor.body.id);
        });
      }
    }
    if (context_.referee == nullptr) return;
    const int top = lua_gettop(lua_);
    try {
      if (referee.state().error.empty()) {
        constants_.check();
        store_memories(referee);
      }
    } catch (const ScriptError& error) {
      referee.fail(error.what());
    }
    lua_settop(lua_, top);
    end_tick();
  }

 private:
  void read_hooks(int returned) {
    if (!lua_istable(lua_, returned)) {
      throw ScriptError("a script must end with 'return { ... }', a table of its hooks");
    }
    std::vector<std::string> known(kHookNames.begin(), kHookNames.end());
    known.insert(known.end(), {"settings", "keeps_score"});
    for (const Key& key : sorted_keys(lua_, returned, "the table that a script returns")) {
      const std::string name = to_string(key).substr(0, 64);
      if (std::ranges::count(known, name) != 0) continue;
      throw ScriptError(fmt::format("it returns {}, which is not one of [{}]{}", quote(name),
                                    join(known, ", "), did_you_mean(name, known)));
    }
    for (std::size_t hook = 0; hook < hooks_.size(); ++hook) {
      const int type = push_field(lua_, returned, kHookNames[hook]);
      if (type == LUA_TNIL) continue;
      if (type != LUA_TFUNCTION) refuse(lua_, -1, quote(kHookNames[hook]), "a function");
      hooks_[hook] = lua_gettop(lua_);
    }
    push_field(lua_, returned, "keeps_score");
    keeps_score_ = lua_toboolean(lua_, -1) != 0;
  }

  std::string place_of(Hook hook) const {
    lua_pushvalue(lua_, hooks_[hook]);
    const int line = first_line_of_function(lua_);
    lua_pop(lua_, 1);
    return interpreter_.place_of(line);
  }

  std::string read_cause(Hook hook) const {
    if (lua_toboolean(lua_, -1) == 0) return {};
    try {
      if (hook == kPerceiveHook && lua_istable(lua_, -1)) {
        throw ScriptError("'perceive' returns nothing; it sets percepts.NAME, its third argument");
      }
      if (hook != kForbidsHook && hook != kActHook) return {};
      if (lua_isboolean(lua_, -1)) return hook == kForbidsHook ? "the rules forbid it" : "";
      return read_text(lua_, -1, fmt::format("what '{}' returns", kHookNames[hook]));
    } catch (const ScriptError& error) {
      throw ScriptError(fmt::format("{}: {}", place_of(hook), error.what()));
    }
  }

  void begin_tick(Referee& referee) {
    context_.referee = &referee;
    interpreter_.budget().renew(Budget::kBytesATick);
  }

  void store_memories(Referee& referee) {
    const std::string prefix = context_.memory_prefix();
    try {
      for (const auto& [owner, table] : context_.memories) {
        lua_rawgeti(lua_, LUA_REGISTRYINDEX, table);
        store_memory(lua_, context_.notes_of(owner), prefix,
                     (owner == 0 ? "world" : referee.actor(owner).body.name) + ".memory");
        lua_pop(lua_, 1);
      }
      if (context_.memories.empty()) return;
      std::size_t bytes = memory_bytes(referee.notes(), prefix);
      for (const Actor& actor : referee.state().actors) bytes += memory_bytes(actor.notes, prefix);
      if (bytes > kMostMemoryBytes) {
        throw ScriptError(
            "the script is over its budget of memory: world.memory and all "
            "agent.memory may hold 4 MiB");
      }
    } catch (const ScriptError& error) {
      throw ScriptError(fmt::format("{}: {}", place_of(last_hook_with_changes()), error.what()));
    }
  }

  /// Memory is checked after the tick, so the line that made it invalid is not known.
  Hook last_hook_with_changes() const {
    for (const Hook hook : {kStepHook, kActHook, kAdmitHook, kStartHook, kForbidsHook}) {
      if (hooks_[hook] != 0) return hook;
    }
    return kPerceiveHook;
  }

  void end_tick() {
    for (const auto& [owner, table] : context_.memories) luaL_unref(lua_, LUA_REGISTRYINDEX, table);
    context_.memories.clear();
    context_.generators.clear();
    context_.referee = nullptr;
    constexpr std::size_t kMostGarbageKept = std::size_t{1} << 20U;
    if (interpreter_.budget().bytes_spent() > kMostGarbageKept) lua_gc(lua_, LUA_GCCOLLECT);
  }

  Context context_;
  Interpreter interpreter_;
  lua_State* lua_;
  Constants constants_;
  std::array<int, kHookNames.size()> hooks_{};  ///< On the stack; 0 for none.
  bool keeps_score_ = false;
};

class ScriptModule : public RuleModule {
 public:
  explicit ScriptModule(std::unique_ptr<LoadedScript> script) : script_(std::move(script)) {}

  bool keeps_score() const override { return script_->keeps_score(); }

  void start(Referee& referee) const override {
    script_->call(kStartHook, referee, [](lua_State*) {});
  }

  void admit(Referee& referee, Actor& actor) const override {
    script_->call(kAdmitHook, referee, [&](lua_State* lua) { push_agent(lua, &actor); });
  }

  std::string forbids(const Referee& referee, const Actor& actor,
                      const Command& command) const override {
    // NOLINTNEXTLINE(*-const-cast): the bindings allow no change here, but for print and errors.
    return script_->call(kForbidsHook, const_cast<Referee&>(referee), [&](lua_State* lua) {
      push_agent(lua, &actor);
      push(lua, kCommandNames[command.index()]);
      push_command(lua, command);
    });
  }

  std::string act(Referee& referee, Actor& actor, const Act& act, Actor* target) const override {
    return script_->call(kActHook, referee, [&](lua_State* lua) {
      push_agent(lua, &actor);
      push(lua, upper(act.name));
      push_agent(lua, target);
      push_attributes(lua, act.attributes);
    });
  }

  void step(Referee& referee) const override {
    script_->call(kStepHook, referee, [](lua_State*) {});
  }

  void finish(Referee& referee) const override { script_->finish_tick(referee); }

  void perceive(const Referee& /*referee*/, const Actor& actor, Batch& batch) const override {
    if (actor.body.id > std::ssize(script_->edits())) return;
    const BatchEdits& edits = script_->edits()[static_cast<std::size_t>(actor.body.id - 1)];
    for (const auto& [name, value] : edits.percepts) set_attribute(batch.percepts, name, value);
    std::erase_if(batch.agents,
                  [&](const Body& body) { return edits.hidden_agents.contains(body.name); });
    std::erase_if(batch.items,
                  [&](const Item& item) { return edits.hidden_items.contains(item.id); });
    std::erase_if(batch.speech,
                  [&](const Speech& speech) { return edits.muted_agents.contains(speech.from); });
    std::erase_if(batch.events, [&](const Event& event) {
      const bool is_party = event.actor == actor.body.name || event.target == actor.body.name;
      return !is_party && (edits.hidden_agents.contains(event.actor) ||
                           (event.item && edits.hidden_items.contains(event.item->id)));
    });
  }

 private:
  std::unique_ptr<LoadedScript> script_;
};

}  // namespace
}  // namespace hamlet::lua

namespace hamlet {

std::unique_ptr<RuleModule> read_script(const Script& script, const Section& section,
                                        const WorldSpec& world) {
  // The name starts those of its notes, which must not be another module's.
  if (check_name(script.name) || script.name.find('.') != std::string::npos ||
      equals_any_case(script.name, "scores")) {
    section.fault("", "choose a name of letters, digits, '_' or '-', other than 'scores'");
  }
  try {
    return std::make_unique<lua::ScriptModule>(
        std::make_unique<lua::LoadedScript>(script, section, world));
  } catch (const lua::ScriptError& error) {
    section.add_located_faults(error.what());
    for (const std::string& key : section.keys()) section.raw(key);  // Marks them as read.
    return nullptr;
  }
}

}  // namespace hamlet
