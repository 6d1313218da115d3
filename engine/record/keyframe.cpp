#include "engine/record/codec.h"
#include "engine/record/payloads.h"

namespace hamlet::record {
namespace {

void put_figure(const Figure& figure, v1::Keyframe::Figure& to) {
  put(Body{.name = figure.name,
           .location = figure.location,
           .yaw = figure.yaw,
           .shown = figure.shown},
      *to.mutable_body());
  to.set_present(figure.present);
  const MindState& mind = figure.mind;
  Report report{.levels = mind.levels, .notes = mind.notes};
  if (mind.state_since != 0) report.transitions = {mind.state};
  if (!report.empty()) put(report, *to.mutable_mind());
  to.set_state_since(mind.state_since);
  if (figure.score) to.set_score(*figure.score);
}

Figure get_figure(const v1::Keyframe::Figure& from, AgentId seat) {
  Body body = get(from.body());
  Report report = get(from.mind());
  return {.id = seat,
          .name = std::move(body.name),
          .present = from.present(),
          .location = body.location,
          .yaw = body.yaw,
          .shown = std::move(body.shown),
          .mind = {.state = report.transitions.empty() ? Transition() : report.transitions.back(),
                   .state_since = from.state_since(),
                   .levels = std::move(report.levels),
                   .notes = std::move(report.notes)},
          .score = from.has_score() ? std::optional(from.score()) : std::nullopt};
}

}  // namespace

Block encode(const SceneState& scene) {
  v1::Keyframe to;
  to.set_hash(scene.hash);
  for (const Figure& figure : scene.figures) put_figure(figure, *to.add_figures());
  for (const Prop& prop : scene.props) {
    auto& entry = *to.add_props();
    put(prop.item, *entry.mutable_item());
    entry.set_holder(prop.holder);
  }
  put_display(scene.display.changes_since({}), *to.mutable_display());
  if (!scene.cells.empty()) put_cells(scene.cells, *to.mutable_cells());
  return {BlockKind::kKeyframe, scene.tick + 1, to.SerializeAsString()};
}

SceneState decode_keyframe(const Block& block, std::size_t cells) {
  v1::Keyframe from;
  parse(block.payload, from);
  return or_damage([&] {
    SceneState scene{.tick = block.first_tick - 1, .hash = from.hash()};
    for (const auto& entry : from.figures()) {
      scene.figures.push_back(get_figure(entry, checked_seat(std::ssize(scene.figures) + 1)));
    }
    for (const auto& entry : from.props()) {
      if (entry.holder() < 0 || entry.holder() > from.figures_size()) {
        throw Damage("an item's holder has no seat");
      }
      scene.props.push_back({get(entry.item()), entry.holder()});
    }
    scene.display.apply(get_display(from.display()), cells);
    for (const auto& [index, kind] : get_cells(from.cells())) {
      if (index < cells) scene.cells[index] = kind;
    }
    return scene;
  });
}

}  // namespace hamlet::record
