#include "lab/analysis/scenes.h"

#include <algorithm>
#include <span>

#include "engine/story/retelling.h"
#include "hamlet/proto/text.h"

namespace hamlet::analysis {
namespace {

void append_word(std::string& text, const std::string& word) {
  if (!text.empty() && !word.empty() && !word.starts_with(',')) text += ' ';
  text += word;
}

SubScene name_stretch(const Spec& spec, const Stretch& stretch) {
  const auto fact = [&](std::string_view name) { return fact_of(*stretch.facts, name); };
  const std::string who = fact("who");
  const auto word = [&](std::string_view name) {
    return in_own_words(spec.words, fact(name), who);
  };
  SubScene scene{stretch.from, stretch.to, {{"who", who}}};
  for (const ScenePart& part : spec.parts) {
    const auto rule = std::ranges::find_if(
        part.rules, [&](const ScenePart::Rule& each) { return each.when.holds(*stretch.facts); });
    if (rule == part.rules.end()) return {stretch.from, stretch.to};
    append_word(scene.name, scene.facts[part.name] = expand(rule->is, fact));
    append_word(scene.sentence, expand(rule->tell, word));
  }
  if (scene.name.empty()) scene.name = "elsewhere";
  return scene;
}

void extend_or_add(std::vector<SubScene>& scenes, SubScene scene) {
  if (!scenes.empty() && scenes.back().to == scene.from && scenes.back().name == scene.name) {
    scenes.back().to = scene.to;
  } else {
    scenes.push_back(std::move(scene));
  }
}

bool in_one_episode(const Spec& spec, const SubScene& first, const SubScene& second) {
  return first.to == second.from && first.name.empty() == second.name.empty() &&
         std::ranges::all_of(spec.parts, [&](const ScenePart& part) {
           return !part.kept || fact_of(first.facts, part.name) == fact_of(second.facts, part.name);
         });
}

/// The short stretches join their neighbours. If all are short, the longest names the sub-scene.
void add_episode(const Spec& spec, std::span<const SubScene> episode,
                 std::vector<SubScene>& scenes) {
  const Tick longest = std::ranges::max_element(episode, {}, &SubScene::length)->length();
  const std::size_t before = scenes.size();
  for (const SubScene& stretch : episode) {
    const bool opens = scenes.size() == before;
    if (stretch.length() >= spec.shortest_scene || (opens && stretch.length() == longest)) {
      SubScene scene = stretch;
      if (opens) scene.from = episode.front().from;
      extend_or_add(scenes, std::move(scene));
    } else if (!opens) {
      scenes.back().to = stretch.to;
    }
  }
}

/// The ticks from which deeds belong to a sub-scene.
struct SceneBoundary {
  Tick commanded = 0;
  Tick by_rules = 0;

  bool precedes(const Interaction& deed) const {
    return deed.tick >= (deed.by_rules ? by_rules : commanded);
  }
};

/// In a tick, commands come first, then movement, then the rules, and last the minds' reports. What
/// a mind commands as it changes its state, such as a farewell, goes with the state that it leaves.
SceneBoundary boundary_at(const Life& life, Tick start) {
  const auto stretch = std::ranges::lower_bound(life.stretches, start, {}, &Stretch::from);
  const bool goes_on = stretch != life.stretches.begin() && stretch != life.stretches.end() &&
                       std::prev(stretch)->to == stretch->from;
  if (goes_on && fact_of(*stretch->facts, "place") == fact_of(*std::prev(stretch)->facts, "place"))
    return {start + 2, start + 1};
  const bool is_leaving = stretch == life.stretches.end() || stretch->from != start;
  return {is_leaving ? start : start + 1, start};
}

std::string tell_deeds(const Spec& spec, const RunHistory& history, const Life& life,
                       const SubScene& scene) {
  std::vector<PastDeed> deeds;
  for (const Interaction* each : deeds_during(history, life, scene)) {
    const Interaction& deed = *each;
    const bool mine = deed.who == life.name;
    const bool to_me = deed.whom == life.name && deed.heard && !deed.lost;
    if (deed.kind == InteractionKind::kTalk || deed.name == "accept" || (!mine && !to_me)) continue;
    deeds.push_back(
        {deed.who, deed.whom, deed.name, deed.subject, deed.kind == InteractionKind::kProposal});
  }
  return retell_deeds(spec.words, life.name, deeds);
}

const Band* told_band(const Spec& spec, double feeling) {
  for (const Band& band : spec.bands) {
    if (!band.tell.empty() && band.bound.holds(feeling)) return &band;
  }
  return nullptr;
}

std::string tell_feelings(const Spec& spec, const Life& life, const SubScene& scene) {
  std::vector<std::string> changes;
  for (const auto& feeling : life.feelings()) {
    const Band* band = told_band(spec, feeling.second.at(scene.to - 1));
    if (band == nullptr || band == told_band(spec, feeling.second.at(scene.from - 1))) continue;
    changes.push_back(expand(band->tell, [&](std::string_view) { return feeling.first; }));
  }
  return changes.empty() ? "" : " By then " + join(changes, ", and ") + '.';
}

}  // namespace

std::vector<SubScene> scenes_of(const Spec& spec, const Life& life) {
  std::vector<SubScene> stretches;
  for (const Stretch& stretch : life.stretches) {
    extend_or_add(stretches, name_stretch(spec, stretch));
  }
  const auto has_state = [](const Stretch& stretch) { return stretch.facts->contains("state"); };
  if (spec.keeps_all_parts_if_stateless && std::ranges::none_of(life.stretches, has_state)) {
    return stretches;
  }
  std::vector<SubScene> scenes;
  for (std::size_t first = 0, end = 1; first < stretches.size(); first = end++) {
    while (end < stretches.size() && in_one_episode(spec, stretches[end - 1], stretches[end]))
      ++end;
    add_episode(spec, std::span(stretches).subspan(first, end - first), scenes);
  }
  return scenes;
}

std::vector<const Interaction*> deeds_during(const RunHistory& history, const Life& life,
                                             const SubScene& scene) {
  const SceneBoundary own = boundary_at(life, scene.from);
  const SceneBoundary next = boundary_at(life, scene.to);
  std::vector<const Interaction*> deeds;
  for (auto deed = std::ranges::lower_bound(history.deeds, scene.from, {}, &Interaction::tick);
       deed != history.deeds.end() && deed->tick < next.commanded; ++deed) {
    if (own.precedes(*deed) && !next.precedes(*deed)) deeds.push_back(&*deed);
  }
  return deeds;
}

std::string retell(const Spec& spec, const RunHistory& history, const Life& life,
                   const SubScene& scene) {
  return (scene.sentence.empty() ? "Time passed" : scene.sentence) + '.' +
         tell_deeds(spec, history, life, scene) + tell_feelings(spec, life, scene);
}

}  // namespace hamlet::analysis
