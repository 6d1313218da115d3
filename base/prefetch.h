#pragma once

#include <cstddef>

namespace hamlet {

/// Starts to load memory into the processor's cache. A crowd does not fit there, and neighbours are
/// scattered in memory, so prefetching them all overlaps the cache misses.
inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  const auto* const first = static_cast<const char*>(start);
  for (std::size_t at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(first + at);
  __builtin_prefetch(first + bytes);
}

}  // namespace hamlet
