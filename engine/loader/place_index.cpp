#include "engine/loader/place_index.h"

#include <algorithm>

namespace hamlet {

PlaceIndex::PlaceIndex(std::span<const Place> places) {
  std::int32_t farthest = 0;
  for (const Place& place : places) farthest = std::max({farthest, place.to.x, place.to.y});
  buckets_a_side_ = std::clamp<std::int64_t>(std::ssize(places) / 8, 1, kMostBucketsASide);
  bucket_cells_ = farthest / buckets_a_side_ + 1;
  buckets_.resize(static_cast<std::size_t>(buckets_a_side_ * buckets_a_side_));
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Place& place = places[i];
    for (std::int64_t y = bucket_of(place.from.y); y <= bucket_of(place.to.y); ++y) {
      for (std::int64_t x = bucket_of(place.from.x); x <= bucket_of(place.to.x); ++x) {
        buckets_[static_cast<std::size_t>(y * buckets_a_side_ + x)].push_back(i);
      }
    }
  }
}

std::int64_t PlaceIndex::bucket_of(std::int32_t coordinate) const {
  return std::clamp<std::int64_t>(coordinate / bucket_cells_, 0, buckets_a_side_ - 1);
}

std::span<const std::size_t> PlaceIndex::candidates(Vec3 location) const {
  if (buckets_a_side_ == 1) return buckets_.front();
  const Cell cell = cell_of(location);
  const std::int64_t bucket = bucket_of(cell.y) * buckets_a_side_ + bucket_of(cell.x);
  return buckets_[static_cast<std::size_t>(bucket)];
}

}  // namespace hamlet
