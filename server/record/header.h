#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hamlet/proto/loss.h"
#include "hamlet/worlds/loader/source.h"

namespace hamlet {

/// What a recording says of itself.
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

  bool operator==(const RecordingHeader&) const = default;

  WorldSource source() const { return {world, main_file, files, overrides}; }
};

}  // namespace hamlet
