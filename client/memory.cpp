#include "hamlet/client/memory.h"

#include <algorithm>

namespace hamlet {
namespace {

std::string_view name_in(const Sighting& sighting) { return sighting.body.name; }

}  // namespace

void Memory::observe(const Batch& batch) {
  for (const Body& body : batch.agents) {
    auto known = std::ranges::lower_bound(sightings_, body.name, {}, name_in);
    if (known == sightings_.end() || known->body.name != body.name) {
      known = sightings_.insert(known, {.first_seen = batch.tick, .in_sight_since = batch.tick});
    } else if (known->last_seen != batch.tick - 1) {
      known->seen_before = known->last_seen;
      known->in_sight_since = batch.tick;
    }
    known->body = body;
    known->last_seen = batch.tick;
  }
  // Whoever is in sight can always be found, however great the crowd.
  while (sightings_.size() > std::max(kCapacity, batch.agents.size())) forget_oldest();
}

const Sighting* Memory::find(std::string_view name) const {
  const auto known = std::ranges::lower_bound(sightings_, name, {}, name_in);
  return known != sightings_.end() && known->body.name == name ? &*known : nullptr;
}

void Memory::forget_oldest() {
  sightings_.erase(std::ranges::min_element(sightings_, {}, &Sighting::last_seen));
}

}  // namespace hamlet
