#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/record/header.h"
#include "engine/session/frame.h"

namespace hamlet {

/// What an agent has reported of itself, as it stands.
struct MindState {
  /// Of levels, and of notes. A new name past this many is left out.
  static constexpr std::size_t kMostEntries = 1024;

  Transition state;  ///< The latest.
  Tick state_since = 0;
  std::vector<Level> levels;  ///< By group, then name.
  Attributes notes;           ///< By name. Empty text removes one.

  bool operator==(const MindState&) const = default;
};

/// Whoever sits in a seat. One who has left keeps only its id and name, until the seat is taken.
struct Figure {
  AgentId id = 0;
  std::string name;
  bool present = false;
  Vec3 location;
  std::int32_t yaw = 0;
  Attributes shown;
  MindState mind;
  std::optional<std::int64_t> score;  ///< Only in a world that keeps score.

  bool operator==(const Figure&) const = default;
};

struct Prop {
  Item item;           ///< While it is carried, its location is where it last changed hands.
  AgentId holder = 0;  ///< 0 while it lies on the ground.

  bool operator==(const Prop&) const = default;
};

/// All that can be shown of one moment. A keyframe stores it.
struct SceneState {
  Tick tick = 0;
  std::uint64_t hash = 0;
  std::vector<Figure> figures;  ///< By seat, from seat 1.
  std::vector<Prop> props;      ///< By id.
  Display display;              ///< What rule modules show.
  ChangedCells cells;           ///< Of the header's map.

  bool operator==(const SceneState&) const = default;
};

/// The scene so far. It follows from frames alone, so it needs no rules, and its memory does not
/// grow with time.
class Scene : public FrameSink {
 public:
  /// Before the first tick.
  explicit Scene(const RecordingHeader& header);
  Scene(const RecordingHeader& header, SceneState state);

  void take(const Frame& frame) override;

  const SceneState& state() const { return state_; }
  Tick tick() const { return state_.tick; }
  /// Null unless someone who is present has exactly that name.
  const Figure* find(const std::string& name) const;
  /// Empty for a seat that was never taken.
  const std::string& name(AgentId agent) const;

 private:
  Figure& seat(AgentId agent);
  AgentId seat_of(const std::string& name) const;
  void apply(const Event& event);
  void move_item(const Item& item, AgentId holder);

  std::size_t cells_;
  SceneState state_;
  std::map<std::string, AgentId> present_;
};

}  // namespace hamlet
