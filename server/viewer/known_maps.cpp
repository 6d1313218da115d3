#include "server/viewer/known_maps.h"

#include <algorithm>

#include "engine/world/state.h"
#include "server/viewer/page_data.h"

namespace hamlet::web {

bool has_changed_cells(const Segment& segment) {
  return !segment.opening->cells.empty() || std::ranges::any_of(segment.frames, [](const auto& s) {
    return !s->frame().results.cells.empty();
  });
}

std::vector<std::string> known_maps(Archive& archive, const Segment& segment, AgentId first,
                                    AgentId last) {
  std::vector<KnownMap> maps(static_cast<std::size_t>(std::max(last - first + 1, 0)));
  archive.relive(segment, [&](const Batch& batch, const WorldState& state) {
    const AgentId agent = batch.self.id;
    if (agent < first || agent > last) return;
    KnownMap& map = maps[static_cast<std::size_t>(agent - first)];
    map.last = batch.tick;
    const Frame& frame =
        segment.frames[static_cast<std::size_t>(batch.tick - segment.first())]->frame();
    if (map.steps.empty() ||
        std::ranges::binary_search(frame.inputs.arrivals, agent, {}, &Arrival::agent)) {
      map.steps.push_back({batch.tick, true, as_changes(state.actor(agent).known_cells)});
    } else if (auto cells = cells_told(batch, archive.header().map); !cells.empty()) {
      map.steps.push_back({batch.tick, false, std::move(cells)});
    }
  });
  std::vector<std::string> documents;
  documents.reserve(maps.size());
  for (const KnownMap& map : maps) documents.push_back(to_json(map));
  return documents;
}

}  // namespace hamlet::web
