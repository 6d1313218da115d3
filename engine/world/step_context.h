#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/world/sight.h"
#include "engine/world/state.h"
#include "engine/world/tick.h"

namespace hamlet {

/// Who perceives an event whose kind does not say.
struct EventReach {
  enum class Kind { kActor, kWatchers, kEveryone };

  Kind kind = Kind::kActor;
  Vec3 spot;  ///< What the watchers see.
};

/// What the parts of a step share.
struct StepContext {
  StepContext(const WorldSpec& world, WorldState start)
      : spec(world), live_map(*world.map), sight(world.senses, live_map), state(std::move(start)) {
    for (const auto& [index, kind] : state.cells) live_map.set(index, kind);
  }
  StepContext(const StepContext&) = delete;
  StepContext& operator=(const StepContext&) = delete;

  const WorldSpec& spec;
  ChangedMap live_map;  ///< The spec's, with the state's changes.
  Sight sight;
  WorldState state;
  Results results;
  std::map<std::size_t, EventReach> reaches;  ///< By index into this tick's events.
  /// By agent, the changes of the map that it has learned of in this tick.
  std::map<AgentId, std::vector<CellChange>> learned;

  const Grid& map() const { return live_map.grid(); }

  /// Records an event, and returns it for the caller to fill in.
  Event& happen(std::string_view kind, const Actor& actor) {
    Event& event = results.events.emplace_back();
    event.kind.append(kind);
    event.actor.append(actor.body.name);
    return event;
  }

  /// The cause must tell the actor nothing that it cannot perceive.
  template <class Kind>
  void fail(const Actor& actor, std::string_view cause) {
    happen(event_kind::kFailed, actor).detail = failure_detail(Kind::kSpelling.name, cause);
  }

  /// The other agent of that name if the actor sees it. Otherwise the command fails.
  template <class Kind>
  const Actor* seen_or_fail(const Actor& actor, const std::string& name) {
    const Actor* other = state.find(name);
    if (other != nullptr && other != &actor && sight.sees(actor.body, other->body.location)) {
      return other;
    }
    fail<Kind>(actor, "nobody called " + name + " is in sight");
    return nullptr;
  }
};

}  // namespace hamlet
