#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hamlet/proto/space.h"

namespace hamlet {

/// Finds the places at a location without testing those that are far from it.
class PlaceIndex {
 public:
  PlaceIndex() : PlaceIndex(std::span<const Place>()) {}
  explicit PlaceIndex(std::span<const Place> places);

  /// Ascending positions in the list. Every place that holds the location is among them.
  std::span<const std::size_t> candidates(Vec3 location) const;

 private:
  /// Bounds the memory, since each place may be in every bucket.
  static constexpr std::int64_t kMostBucketsASide = 32;

  std::int64_t bucket_of(std::int32_t coordinate) const;

  std::int64_t bucket_cells_ = 1;  ///< The side of a bucket, which is square and has all layers.
  std::int64_t buckets_a_side_ = 0;
  std::vector<std::vector<std::size_t>> buckets_;
};

}  // namespace hamlet
