#include "lab/analysis/findings.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet::analysis {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

constexpr const char* kAnyActionPair = "any suspicious action pair";
constexpr const char* kAnyScenePair = "any suspicious sub-scene pair";
constexpr const char* kAnyConflict = "any conflict";
constexpr const char* kRecovery = "recovery";
constexpr const char* kInstantForgiveness = "instant forgiveness";
constexpr const char* kGap = "gap with no sub-scene";

bool is_between_two(const Interaction& deed) {
  return deed.kind != InteractionKind::kTalk && !deed.whom.empty();
}

bool needs_story(const Condition& condition, const std::set<std::string>& unanswered) {
  const auto is_of_story = [&](const std::string& name) {
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    return has(".did.") || has(".felt.") || has(".scene.") || unanswered.contains(name);
  };
  return std::ranges::any_of(condition.lines, [&](const auto& tests) {
    return std::ranges::any_of(tests, [&](const Condition::Test& test) {
      return std::ranges::any_of(test.quantities(), is_of_story);
    });
  });
}

/// The values that made a condition hold.
std::string values_behind(const Condition& condition, const Quantities& quantities) {
  std::vector<std::string> values;
  for (const auto& tests : condition.lines) {
    if (!Condition{{tests}}.holds(quantities)) continue;
    for (const Condition::Test& test : tests) {
      for (const std::string& name : test.quantities()) {
        values.push_back(fmt::format("{} = {}", name, sum_of(quantities, name).value_or(0)));
      }
    }
    break;
  }
  return join(values, ", ");
}

/// When the character first stood about one spot for that long, between those ticks.
std::optional<Tick> first_standstill(const Life& life, Tick from, Tick to, Tick length) {
  constexpr std::int64_t kSpot = 3 * kCellSize / 2;
  auto step = std::ranges::upper_bound(life.trail, from, {}, &TrailStep::tick);
  if (step == life.trail.begin()) return std::nullopt;
  TrailStep anchor{from, std::prev(step)->location};
  for (; step != life.trail.end() && step->tick < std::min(to, anchor.tick + length); ++step) {
    if (!within(step->location, anchor.location, kSpot)) anchor = *step;
  }
  return anchor.tick + length <= to ? std::optional(anchor.tick) : std::nullopt;
}

class FindingCollector {
 public:
  FindingCollector(const Spec& spec, const Story& story, std::vector<Finding>& findings)
      : spec_(spec), story_(story), history_(story.history), findings_(findings) {}

  void examine() {
    for (const Life& life : history_.lives) examine_feelings(life);
    examine_deeds();
    for (std::size_t i = 0; i < history_.lives.size(); ++i) {
      const Life& life = history_.lives[i];
      if (spec_.with_scenes) examine_scenes(life, story_.scenes[i]);
      for (const SuspiciousPair& rule : spec_.changes) examine_changes(life, rule);
      for (const SuspiciousStretch& rule : spec_.stretches) examine_stretches(life, rule);
      for (const SuspiciousAppraisal& rule : spec_.appraisals) examine_appraisals(life, rule);
    }
  }

 private:
  /// Creates the finding if need be, so that the run counts in its rate even with no case.
  std::vector<Evidence>& cases(const std::string& name, Topic topic = Topic::kSuspicious) {
    const auto found = std::ranges::find(findings_, name, &Finding::name);
    if (found != findings_.end()) return found->cases;
    findings_.push_back({topic, name, {}, name == kAnyActionPair || name == kAnyScenePair});
    return findings_.back().cases;
  }

  void examine_feelings(const Life& life) {
    if (life.feelings().empty()) return;
    const std::string own_conflict = "conflict for " + life.name;
    for (const std::string name : {kAnyConflict, kRecovery, own_conflict.c_str()}) {
      cases(name, Topic::kConflict);
    }
    cases(kInstantForgiveness);
    for (const auto& [other, curve] : life.feelings()) {
      if (history_.find(other) == nullptr) continue;
      bool hurt = false;
      bool was_low = false;
      Tick rose_at = 0;
      for (const auto& [tick, feeling] : curve.points) {
        const bool low = feeling <= spec_.conflict;
        if (std::exchange(was_low, low) && !low) rose_at = tick;
        if (low && !std::exchange(hurt, true)) {
          const Evidence evidence{tick, life.name, "towards " + other};
          cases(own_conflict).push_back(evidence);
          cases(kAnyConflict).push_back(evidence);
        } else if (!low && hurt && feeling > spec_.recovery) {
          hurt = false;
          const Evidence evidence{
              rose_at, life.name,
              fmt::format("towards {}, in {} s", other, seconds_of(tick - rose_at))};
          cases(kRecovery).push_back(evidence);
          if (tick - rose_at <= spec_.too_fast) cases(kInstantForgiveness).push_back(evidence);
        }
      }
    }
  }

  void examine_deeds() {
    if (spec_.action_pairs.empty()) return;
    cases(kAnyActionPair);
    for (const SuspiciousActions& rule : spec_.action_pairs) cases(rule.name);
    std::set<const Interaction*> flagged;
    for (const bool with_proposals : {true, false}) {
      for (const DeedPair& pair : pairs_of(spec_, history_, with_proposals)) {
        const std::string rule = suspicion_of(spec_, pair);
        if (rule.empty() || !flagged.insert(pair.second).second) continue;
        const Evidence evidence{pair.first->tick, pair.first->who,
                                fmt::format("{}, then {}, to {}", pair.first->label(),
                                            pair.second->label(), pair.first->whom)};
        cases(rule).push_back(evidence);
        cases(kAnyActionPair).push_back(evidence);
      }
    }
  }

  void examine_scenes(const Life& life, const std::vector<SubScene>& scenes) {
    if (!spec_.scene_pairs.empty()) cases(kAnyScenePair);
    for (const SuspiciousPair& rule : spec_.scene_pairs) cases(rule.name);
    cases(kGap);
    const SubScene* last = nullptr;
    for (const SubScene& scene : scenes) {
      if (scene.name.empty()) {
        if (scene.length() < spec_.shortest_scene) continue;
        cases(kGap).push_back(
            {scene.from, life.name, fmt::format("for {} s", seconds_of(scene.length()))});
        continue;
      }
      const SubScene* first = std::exchange(last, &scene);
      const std::string rule = first == nullptr ? "" : suspicion_of(spec_, *first, scene);
      if (rule.empty()) continue;
      const Evidence evidence{scene.from, life.name, first->name + ", then " + scene.name};
      cases(rule).push_back(evidence);
      cases(kAnyScenePair).push_back(evidence);
    }
  }

  static std::string describe(const Stretch& stretch) {
    std::vector<std::string> facts;
    for (const auto& [name, value] : *stretch.facts) {
      if (name != "who") facts.push_back(fmt::format("{} = {}", name, value));
    }
    return join(facts, ", ");
  }

  void examine_changes(const Life& life, const SuspiciousPair& rule) {
    std::vector<Evidence>& found = cases(rule.name);
    for (std::size_t i = 1; i < life.stretches.size(); ++i) {
      const Facts& before = *life.stretches[i - 1].facts;
      const Stretch& after = life.stretches[i];
      if (rule.first.holds(before) && rule.second.holds(*after.facts, before)) {
        found.push_back({after.from, life.name, describe(after)});
      }
    }
  }

  void examine_stretches(const Life& life, const SuspiciousStretch& rule) {
    std::vector<Evidence>& found = cases(rule.name);
    const auto holds = [&](const Stretch& stretch) { return rule.when.holds(*stretch.facts); };
    for (auto next = life.stretches.begin(); next != life.stretches.end();) {
      const Stretch& first = *next++;
      if (!holds(first)) continue;
      Tick to = first.to;
      while (next != life.stretches.end() && next->from == to && holds(*next)) to = (next++)->to;
      if (to - first.from < rule.lasts) continue;
      const auto start = rule.standing ? first_standstill(life, first.from, to, rule.lasts)
                                       : std::optional(first.from);
      if (start) found.push_back({*start, life.name, describe(first)});
    }
  }

  bool follows_own_deed(const Life& life, const StoredAppraisal& felt,
                        const SuspiciousAppraisal& rule) const {
    const std::vector<Interaction>& deeds = history_.deeds;
    return std::any_of(
        std::ranges::lower_bound(deeds, felt.tick - rule.within, {}, &Interaction::tick),
        std::ranges::upper_bound(deeds, felt.tick, {}, &Interaction::tick),
        [&](const Interaction& deed) {
          return deed.who == life.name && deed.whom == felt.cause && deed.fits(rule.after);
        });
  }

  void examine_appraisals(const Life& life, const SuspiciousAppraisal& rule) {
    std::vector<Evidence>& found = cases(rule.name);
    const auto is_named = [&](const std::string& name) { return rule.emotions.matches(name); };
    for (const StoredAppraisal& felt : life.appraisals) {
      if (rule.event.matches(felt.event) &&
          (rule.emotions.alternatives.empty() ||
           std::ranges::any_of(*felt.emotion_names, is_named)) &&
          (rule.after.alternatives.empty() || follows_own_deed(life, felt, rule))) {
        found.push_back({felt.tick, life.name, fmt::format("{}, from {}", felt.event, felt.cause)});
      }
    }
  }

  const Spec& spec_;
  const Story& story_;
  const RunHistory& history_;
  std::vector<Finding>& findings_;
};

}  // namespace

std::string_view name_of(Topic topic) {
  constexpr std::array<std::string_view, 10> kNames{
      "ending",     "outcome",  "end feeling", "conflict", "key point",
      "suspicious", "clusters", "kind",        "ties",     "reported"};
  return kNames[static_cast<std::size_t>(topic)];
}

std::vector<DeedPair> pairs_of(const Spec& spec, const RunHistory& history, bool with_proposals) {
  std::vector<DeedPair> pairs;
  std::map<NamePair, const Interaction*> last;
  for (const Interaction& deed : history.deeds) {
    const bool counts = deed.kind == InteractionKind::kAction ||
                        (with_proposals && deed.kind == InteractionKind::kProposal);
    if (!counts || history.find(deed.who) == nullptr) continue;
    const Interaction* first = std::exchange(last[{deed.who, deed.whom}], &deed);
    if (first != nullptr && deed.tick - first->tick <= spec.pair_within) {
      pairs.push_back({first, &deed});
    }
  }
  return pairs;
}

std::vector<DeedPair> responses_of(const Spec& spec, const RunHistory& history) {
  std::vector<DeedPair> pairs;
  std::map<NamePair, std::size_t> open;
  for (const Interaction& deed : history.deeds) {
    if (!is_between_two(deed)) continue;
    if (const auto asked = open.find({deed.whom, deed.who}); asked != open.end()) {
      DeedPair& pair = pairs[asked->second];
      const Tick delay = deed.tick - pair.first->tick;
      if (pair.second == nullptr && delay > 0 && delay <= spec.pair_within) pair.second = &deed;
    }
    if (deed.kind == InteractionKind::kAnswer) continue;
    open[{deed.who, deed.whom}] = pairs.size();
    pairs.push_back({&deed, nullptr});
  }
  return pairs;
}

std::string suspicion_of(const Spec& spec, const DeedPair& pair) {
  for (const SuspiciousActions& rule : spec.action_pairs) {
    if (pair.first->fits(rule.first) && pair.second->fits(rule.second)) return rule.name;
  }
  return {};
}

std::string suspicion_of(const Spec& spec, const SubScene& first, const SubScene& second) {
  for (const SuspiciousPair& rule : spec.scene_pairs) {
    if (rule.first.holds(first.facts) && rule.second.holds(second.facts, first.facts)) {
      return rule.name;
    }
  }
  return {};
}

Story::Story(const Spec& spec, RunHistory told) : history(std::move(told)) {
  for (const Life& life : history.lives) {
    scenes.push_back(spec.with_scenes ? scenes_of(spec, life) : std::vector<SubScene>());
  }
}

void add_quantities(const Story& story, Quantities& quantities) {
  for (const Interaction& deed : story.history.deeds) {
    std::string name = deed.who + ".did." + deed.label();
    if (!deed.whom.empty()) name += '.' + deed.whom;
    ++quantities[lower(name)];
  }
  for (std::size_t i = 0; i < story.scenes.size(); ++i) {
    const Life& life = story.history.lives[i];
    for (const StoredAppraisal& felt : life.appraisals) {
      ++quantities[lower(fmt::format("{}.felt.{}", life.name, felt.event))];
    }
    for (const SubScene& scene : story.scenes[i]) {
      quantities[lower(life.name + ".scene." + scene.name)] += seconds_of(scene.length());
    }
  }
}

std::vector<Finding> examine(const Spec& spec, const Story* story, Tick ticks,
                             Quantities& quantities) {
  constexpr std::array kTopics{Topic::kEnding, Topic::kKeyPoint, Topic::kSuspicious};
  std::vector<Finding> findings;
  std::set<std::string> unanswered;
  for (const auto& [name, group, when] : spec.conditions) {
    if (story == nullptr && needs_story(when, unanswered)) {
      unanswered.insert(lower(name));
      continue;
    }
    Finding finding{kTopics[static_cast<std::size_t>(group)], name};
    if (when.holds(quantities))
      finding.cases.push_back({ticks, "", values_behind(when, quantities)});
    quantities[lower(name)] = finding.cases.empty() ? 0 : 1;
    findings.push_back(std::move(finding));
  }
  if (story != nullptr) FindingCollector(spec, *story, findings).examine();
  return findings;
}

}  // namespace hamlet::analysis
