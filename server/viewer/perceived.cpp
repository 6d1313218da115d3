#include "server/viewer/perceived.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "engine/session/session.h"
#include "engine/world/sight.h"
#include "hamlet/proto/text.h"
#include "proto/gamebots/server_lines.h"
#include "proto/limits.h"

namespace hamlet::web {
namespace {

/// They tell only where a door is: whether it is open follows from the cells that the agent knows,
/// and the names and labels of a script's marks are for watchers.
std::vector<Mark> doors_in_sight(const Body& self, const Session& session) {
  const WorldSpec& spec = session.spec();
  const ChangedMap map(session.simulation().map());
  std::optional<Sight> sight;
  std::vector<Mark> doors;
  for (const auto& [name, mark] : session.state().display.marks) {
    const Cell cell = cell_of(mark.location);
    if ((mark.kind != "door" && mark.kind != "open_door") || !map.grid().contains(cell) ||
        !within(self.location, centre_of(cell), spec.senses.sight + kCellSize)) {
      continue;
    }
    if (!sight) sight.emplace(spec.senses, map);
    if (cell != cell_of(self.location) && !sight->sees_cell(self, cell)) continue;
    doors.push_back({std::to_string(map.grid().index_of(cell)), "door", centre_of(cell),
                     find_named(spec.doors, mark.label) != nullptr ? mark.label : ""});
  }
  return doors;
}

}  // namespace

std::vector<CellChange> as_changes(const ChangedCells& cells) {
  std::vector<CellChange> changes;
  changes.reserve(cells.size());
  for (const auto& [index, kind] : cells) changes.push_back({index, kind});
  return changes;
}

std::vector<CellChange> cells_told(const Batch& batch, const Grid& map) {
  std::vector<CellChange> changes;
  for (const Event& event : batch.events) {
    if (event.kind != event_kind::kCell || event.detail.size() != 1) continue;
    const auto* at = find_attribute<Field>(event.attributes, "cell");
    if (at == nullptr || at->size() != 3) continue;
    const Cell cell{(*at)[0], (*at)[1], (*at)[2]};
    if (!map.contains(cell)) continue;
    changes.push_back({static_cast<std::uint32_t>(map.index_of(cell)), event.detail.front()});
  }
  return changes;
}

Perceived::Perceived(Batch sent, const Frame& whole, const Session& session)
    : batch(std::move(sent)), frame{.tick = batch.tick} {
  const AgentId self = batch.self.id;
  gamebots::encode(batch, batch_lines);
  bytes = sizeof(Perceived) + 3 * batch_lines.size();
  for (const auto& [speech, hearers] : whole.results.speech) {
    if (speech.from != batch.self.name) continue;
    frame.results.speech.push_back({speech});  // Without those who heard it.
    bytes += 2 * speech.text.size();
  }
  for (const Speech& speech : batch.speech) frame.results.speech.push_back({speech});
  std::ranges::remove_copy(batch.events, std::back_inserter(frame.results.events),
                           event_kind::kCell, &Event::kind);
  frame.results.cells = cells_told(batch, *session.spec().map);
  frame.results.display.marks = doors_in_sight(batch.self, session);
  bytes += frame.results.display.marks.size() * sizeof(Mark);
  std::ranges::copy(std::ranges::equal_range(whole.inputs.orders, self, {}, &Order::agent),
                    std::back_inserter(frame.inputs.orders));
  bytes += frame.inputs.orders.size() * sizeof(Order);
  for (const MindReport& mind :
       std::ranges::equal_range(whole.reports, self, {}, &MindReport::agent)) {
    frame.reports.push_back(mind);
    bytes += weight(mind.report);
  }
}

}  // namespace hamlet::web
