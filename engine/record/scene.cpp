#include "engine/record/scene.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "proto/limits.h"

namespace hamlet {
namespace {

bool removes(const Attribute& change) {
  const auto* text = std::get_if<std::string>(&change.value);
  return text != nullptr && text->empty();
}

ItemId id_of(const Prop& prop) { return prop.item.id; }

void set_level(std::vector<Level>& levels, const Level& level) {
  const auto key = [](const Level& entry) { return std::tie(entry.group, entry.name); };
  const auto at = std::ranges::lower_bound(levels, key(level), {}, key);
  if (at != levels.end() && key(*at) == key(level)) {
    at->value = level.value;
  } else if (levels.size() < MindState::kMostEntries) {
    levels.insert(at, level);
  }
}

/// `held` is the weight of all the notes. One that does not fit takes its old value with it.
void set_note(Attributes& notes, std::size_t& held, const Attribute& note) {
  constexpr std::size_t kMostWeight = 4 * limits::kReportBytes;
  const auto at = std::ranges::lower_bound(notes, note.name, {}, &Attribute::name);
  const bool known = at != notes.end() && at->name == note.name;
  if (known) held -= weight(Attributes{*at});
  const std::size_t with_it = held + weight(Attributes{note});
  if (removes(note) || with_it > kMostWeight) {
    if (known) notes.erase(at);
  } else if (known) {
    at->value = note.value;
    held = with_it;
  } else if (notes.size() < MindState::kMostEntries) {
    notes.insert(at, note);
    held = with_it;
  }
}

void update(MindState& mind, const Report& report, Tick tick) {
  if (!report.transitions.empty()) {
    mind.state = report.transitions.back();
    mind.state_since = tick;
  }
  for (const Level& level : report.levels) set_level(mind.levels, level);
  if (report.notes.empty()) return;
  std::size_t held = weight(mind.notes);
  for (const Attribute& note : report.notes) set_note(mind.notes, held, note);
}

}  // namespace

Scene::Scene(const RecordingHeader& header) : Scene(header, {}) {
  for (const Item& item : header.items) move_item(item, 0);
}

Scene::Scene(const RecordingHeader& header, SceneState state)
    : cells_(header.map.cells.size()), state_(std::move(state)) {
  for (const Figure& figure : state_.figures) {
    if (figure.present) present_[figure.name] = figure.id;
  }
}

Figure& Scene::seat(AgentId agent) {
  std::vector<Figure>& figures = state_.figures;
  while (std::ssize(figures) < agent) {
    figures.push_back({.id = static_cast<AgentId>(figures.size() + 1)});
  }
  return figures[static_cast<std::size_t>(agent - 1)];
}

AgentId Scene::seat_of(const std::string& name) const {
  const auto found = present_.find(name);
  return found == present_.end() ? 0 : found->second;
}

const Figure* Scene::find(const std::string& name) const {
  const AgentId agent = seat_of(name);
  return agent == 0 ? nullptr : &state_.figures[static_cast<std::size_t>(agent - 1)];
}

const std::string& Scene::name(AgentId agent) const {
  static const std::string nobody;
  if (agent < 1 || agent > std::ssize(state_.figures)) return nobody;
  return state_.figures[static_cast<std::size_t>(agent - 1)].name;
}

void Scene::move_item(const Item& item, AgentId holder) {
  std::vector<Prop>& props = state_.props;
  auto at = std::ranges::lower_bound(props, item.id, {}, id_of);
  if (at == props.end() || at->item.id != item.id) at = props.emplace(at);
  *at = {item, holder};
}

void Scene::apply(const Event& event) {
  if (event.item) {
    if (event.kind == event_kind::kPickUp) move_item(*event.item, seat_of(event.actor));
    if (event.kind == event_kind::kGive) move_item(*event.item, seat_of(event.target));
    if (event.kind == event_kind::kDrop || event.kind == event_kind::kAppear) {
      move_item(*event.item, 0);
    }
    if (event.kind == event_kind::kVanish) {
      const auto gone = std::ranges::equal_range(state_.props, event.item->id, {}, id_of);
      state_.props.erase(gone.begin(), gone.end());
    }
  }
  if (event.kind != event_kind::kJoin && event.kind != event_kind::kShow) return;
  const AgentId actor = seat_of(event.actor);
  if (actor == 0) return;
  Attributes& shown = seat(actor).shown;
  // No world lets a body show nearly so much.
  constexpr std::size_t kMostShown = 4 * limits::kAttributes;
  for (const auto& [name, value] : event.attributes) {
    if (shown.size() < kMostShown) set_attribute(shown, name, value);
  }
  std::erase_if(shown, removes);
  if (weight(shown) > 4 * limits::kAttributeBytes) shown.clear();
}

void Scene::take(const Frame& frame) {
  state_.tick = frame.tick;
  state_.hash = frame.results.hash;
  for (const Arrival& arrival : frame.inputs.arrivals) {
    seat(arrival.agent) = {.id = arrival.agent, .name = arrival.name, .present = true};
    present_[arrival.name] = arrival.agent;
  }
  for (const Event& event : frame.results.events) apply(event);
  for (const Pose& pose : frame.results.poses) {
    Figure& figure = seat(pose.agent);
    figure.location = pose.location;
    figure.yaw = pose.yaw;
  }
  for (const Score& score : frame.results.scores) seat(score.agent).score = score.points;
  state_.display.apply(frame.results.display, cells_);
  for (const auto& [index, kind] : frame.results.cells) {
    if (index < cells_) state_.cells[index] = kind;
  }
  for (const auto& [agent, report] : frame.reports) update(seat(agent).mind, report, frame.tick);
  for (const AgentId agent : frame.inputs.departures) {
    Figure& figure = seat(agent);
    present_.erase(figure.name);
    figure = {.id = agent, .name = figure.name};
  }
}

}  // namespace hamlet
