#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/loader/source.h"
#include "hamlet/proto/loss.h"

namespace hamlet {

/// Who was given the seat of a cast member or of an invited guest.
struct Player {
  std::string name;
  std::string program;             ///< In a few words. Empty for the built-in mind.
  std::uint32_t command_hash = 0;  ///< Tells commands apart, without giving them away.

  bool operator==(const Player&) const = default;

  bool is_built_in() const { return program.empty(); }
};

/// Nothing if they are not known: release 0.1.0 did not store them, and an Engine cannot tell.
using Players = std::optional<std::vector<Player>>;

/// The terms on which a stretch of a recording was played. Each fork begins a new one.
struct Era {
  Tick last_tick = 0;  ///< 0 if no fork has ended it.
  std::uint64_t seed = 0;
  LossRates loss;
  std::vector<std::string> overrides;
  Players players;

  bool operator==(const Era&) const = default;
};

/// What a recording says of itself. In a branch, the terms of an era are the latest one's.
struct RecordingHeader {
  std::string hamlet_version;
  std::int32_t rules_version = 0;
  std::string world;
  std::uint64_t seed = 0;
  LossRates loss;
  // What rebuilds the world.
  std::string main_file;
  WorldSource::Files files;
  std::vector<std::string> overrides;
  // What those gave, so that showing a recording needs no loader.
  Grid map;
  std::vector<Place> places;
  std::vector<Item> items;
  Tick ticks = 0;         ///< The time limit, or 0.
  std::vector<Era> past;  ///< Of a branch, in order.
  Players players;
  bool has_doors = false;

  bool operator==(const RecordingHeader&) const = default;

  WorldSource source() const { return source({.overrides = overrides}); }
  WorldSource source(const Era& era) const {
    WorldSource source(world, main_file, files, era.overrides);
    source.keep_layout({map, places, items, overrides, has_doors});
    return source;
  }

  Era era_at(Tick tick) const {
    for (const Era& era : past) {
      if (tick <= era.last_tick) return era;
    }
    return {0, seed, loss, overrides, players};
  }
};

}  // namespace hamlet
