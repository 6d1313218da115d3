#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hamlet/proto/loss.h"
#include "hamlet/worlds/loader/source.h"

namespace hamlet {

/// The terms on which a stretch of a recording was played. Each fork begins a new one.
struct Era {
  Tick last_tick = 0;  ///< 0 if no fork has ended it.
  std::uint64_t seed = 0;
  LossRates loss;
  std::vector<std::string> overrides;

  bool operator==(const Era&) const = default;
};

/// What a recording says of itself. In a branch, the seed, losses and settings are the latest.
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

  bool operator==(const RecordingHeader&) const = default;

  WorldSource source() const { return {world, main_file, files, overrides}; }
  WorldSource source(const Era& era) const { return {world, main_file, files, era.overrides}; }

  Era era_at(Tick tick) const {
    for (const Era& era : past) {
      if (tick <= era.last_tick) return era;
    }
    return {0, seed, loss, overrides};
  }
};

}  // namespace hamlet
