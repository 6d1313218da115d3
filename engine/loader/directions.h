#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/loader/world_spec.h"
#include "engine/match/moment.h"
#include "proto/interventions.h"

// The `[director.NAME]` tables of a world; see docs/reference/director.md. In a condition, an empty
// name stands for anyone.
namespace hamlet {

namespace condition {

/// So long has passed since the start, or since another direction last fired.
struct Time {
  Tick least = 0;
  Tick most = 0;  ///< The time is drawn once in each run.
  std::optional<std::size_t> after;
};

struct InPlace {
  std::string agent;
  Place place;
};

/// Holds in the tick of the speech, whether or not anyone gets it.
struct Spoken {
  MomentPattern line;
  std::string to;  ///< A line for everyone is for them too.
};

struct Happened {
  MomentPattern event;
};

/// By the agent's latest report.
struct Feeling {
  std::string agent;
  std::string towards;
  double above = 0;
  double below = 0;
};

}  // namespace condition

using Trigger = std::variant<condition::Time, condition::InPlace, condition::Spoken,
                             condition::Happened, condition::Feeling>;

struct Direction {
  std::string name;
  std::vector<Trigger> when;  ///< All must hold in one tick.
  Tick every = 0;             ///< How soon it may fire again; 0 is never.
  std::vector<Intervention> steps;
};

struct Directions {
  static constexpr std::size_t kMost = 256;

  std::vector<Direction> all;
};

/// Faults go to the section's reader.
Directions read_directions(const Section& root, const WorldSpec& world);

/// The tables of a direction's `when` or `do`, which holds one table or a list of them.
std::vector<Section> one_or_many(const Section& direction, std::string_view key);
/// A step that has the key `cue`. Its other keys, `agent` aside, are the attributes.
Cue read_cue(const Section& step);

}  // namespace hamlet
