#pragma once

#include <cstddef>
#include <vector>

#include "engine/loader/place_index.h"
#include "engine/world/neighbourhood.h"
#include "engine/world/step_context.h"

namespace hamlet {

/// Decides who perceives what, from where everyone stands at the end of a tick.
class Perception {
 public:
  explicit Perception(StepContext& context);

  /// Distributes the tick's speech and events, and fills in who heard each utterance.
  void spread();
  /// Whether the tick has any speech or event for the agent.
  bool has_news(AgentId agent) const;
  // Together they overwrite the world's part of the batch, reusing its memory.
  /// Its own body, and the speech and events.
  void take_news(AgentId agent, Batch& batch);
  /// Where it is, and what it carries and sees.
  void look(AgentId agent, Batch& batch);

 private:
  /// Indices into the tick's results.
  struct Inbox {
    std::vector<std::size_t> speech;
    std::vector<std::size_t> events;
  };

  Inbox& inbox(AgentId agent) { return inboxes_[static_cast<std::size_t>(agent - 1)]; }
  /// Once a tick, and only if someone looks or listens.
  void index_positions();
  std::string_view place_at(Vec3 location) const;
  /// Leaves in found_ those who see the spot, other than `except`.
  void find_onlookers(Vec3 spot, AgentId except);
  void find_everyone();
  void find_listeners(const Actor& speaker);
  void spread_event(std::size_t index);

  StepContext& context_;
  const WorldState& state_;
  PlaceIndex places_;
  bool is_indexed_ = false;
  Neighbourhood in_sight_;
  Neighbourhood in_earshot_;
  Neighbourhood items_;
  std::vector<Inbox> inboxes_;
  std::vector<std::int32_t> found_;
};

}  // namespace hamlet
