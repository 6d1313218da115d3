#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hamlet/agents/attention/focus.h"
#include "hamlet/proto/batch.h"

namespace hamlet::cast::fire {

/// What a filmgoer knows before the film: the room, and the way to each exit.
struct Cinema {
  struct Exit {
    std::string name;
    Cell spot;
    std::vector<float> walk;  ///< In cells, from each cell.
  };

  /// The map has one layer.
  Cinema(Grid room, const std::vector<Place>& doors);

  Grid map;
  std::vector<Exit> exits;
};

/// What each thing costs, in cells of walking.
struct Costs {
  float flames = 1;
  float smoke = 0.1F;
  float heat = 1;
  float crowd = 0.2F;
  float nearby = 8;  ///< For danger beside the step.
  float route = 1;   ///< For danger along the way from the step to the exit.
};

struct Option {
  Cell step;
  const Cinema::Exit* exit = nullptr;  ///< Null if none is in mind.
  float utility = 0;
};

struct Verdict {
  bool alarm = false;
  float threat = 0;  ///< The value of the worst danger, from 0 to 1.
  float pain = 0;    ///< The worst heat or smell.
  std::vector<Option> options;
};

/// A filmgoer's senses and its weighing of steps. It does not know whether a focus stands between
/// the two.
class Judgement {
 public:
  /// In the order of the interests.
  enum Aspect : std::uint8_t { kDanger = 1, kExits = 2, kAgents = 4 };

  Judgement(const Cinema& cinema, const Costs& costs);

  /// The span lasts until the next call.
  std::span<const attention::Element> perceive(const Batch& batch);
  /// Some or all of what was last perceived. `caution` multiplies the cost of danger.
  Verdict weigh(std::span<const attention::Element> elements, float caution) const;
  Cell cell_of_element(const attention::Element& element) const;

 private:
  enum Channel : std::uint8_t { kFlames, kSmoke, kHeat, kSmell, kCrowd, kExit, kAlarm };
  /// An element's id is its subject (a cell, or an exit) and then its channel.
  static constexpr std::uint32_t kChannels = 8;

  void add(Channel channel, std::size_t subject, float level, float nearness, AgentId source = 0);
  void add_cells(Channel channel, const Field* pairs);
  float nearness_of(std::size_t cell) const;

  const Cinema& cinema_;
  Costs costs_;
  std::vector<Cell> cells_;
  Cell here_;
  std::vector<attention::Element> elements_;
  std::vector<float> levels_;  ///< By id: the value before distance dims it.
};

}  // namespace hamlet::cast::fire
