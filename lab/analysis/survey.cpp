#include "lab/analysis/survey.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "hamlet/proto/text.h"

namespace hamlet::analysis {
namespace {

/// With fewer values than this, the quartiles are too uncertain to find outliers by.
constexpr std::int64_t kFewestForFences = 20;

std::optional<double> number_of(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

/// Levels come in thousandths, and their differences should too.
double change(double before, double after) { return std::round((after - before) * 1000) / 1000; }

/// An empty name matches anyone.
bool is_from_to(const Interaction& deed, std::string_view from, std::string_view to) {
  return (from.empty() || equals_any_case(deed.who, from)) &&
         (to.empty() || equals_any_case(deed.whom, to));
}

/// The world's own, and then `ticks`. As in `runs.csv`, one whose name is taken gets a prefix.
Attributes outcomes_of(const Summary& summary) {
  Attributes outcomes = summary.ending.outcome;
  for (Attribute& outcome : outcomes) {
    if (outcome.name == "ticks") outcome.name = "outcome.ticks";
  }
  outcomes.push_back({"ticks", summary.ticks});
  return outcomes;
}

/// Adds one run to a survey.
class RunAdder {
 public:
  RunAdder(Survey& survey, const lab::RunRecord& record, std::size_t setting)
      : survey_(survey), spec_(survey.spec), record_(record), setting_(setting) {
    if (survey.details.size() < Survey::kMostDetailedSettings || survey.details.contains(setting)) {
      detail_ = &survey.details[setting];
    }
  }

  void add_figures() {
    const Summary& summary = record_.summary;
    ++survey_.runs[setting_];
    if (is_at_figure_limit()) ++survey_.runs_at_figure_limit;
    for (const Attribute& outcome : outcomes_of(summary)) add_outcome(outcome);
    add_outcome({kEndsBecause, summary.ending.reason});
    for (const auto& [name, value] : record_.figures.values) {
      quantities_[lower(name)] = value;
      if (name.find(kFeelingInfix) != std::string::npos) continue;
      add_mean(Topic::kReported, name, value);
    }
    for (const MessageKind kind : kMessageKinds) {
      Share& share = survey_.losses_by_kind[{setting_, kind}];
      share.hits += summary.messages[static_cast<std::size_t>(kind)].lost;
      share.trials += summary.messages[static_cast<std::size_t>(kind)].sent;
    }
    for (const auto& [who, agent] : summary.agents) {
      if (!is_character(who)) continue;
      for (const auto& [emotion, times] : agent.emotions) {
        survey_.emotions[{who, emotion}][setting_].add(static_cast<double>(times));
      }
    }
    if (spec_.with_feelings) add_end_feelings();
  }

  void add_findings(const Story* story) {
    if (story != nullptr) add_quantities(*story, quantities_);
    for (Finding& finding : examine(spec_, story, record_.summary.ticks, quantities_)) {
      add_rate(finding.topic, finding.name, !finding.cases.empty());
      if (finding.topic != Topic::kSuspicious || finding.repeats_others) continue;
      finding.cases.resize(std::min(finding.cases.size(), Survey::kMostCasesOfAFinding));
      for (Evidence& evidence : finding.cases) {
        survey_.outliers.push_back({record_.run, finding.name, std::move(evidence)});
      }
    }
    std::erase_if(survey_.unknown_quantities,
                  [&](const std::string& name) { return sum_of(quantities_, name).has_value(); });
  }

  void add_story(const Story& story, bool on_same_map) {
    const RunHistory& history = story.history;
    ++survey_.stories_read;
    ++survey_.stories[setting_];
    add_deeds(history);
    add_totals(story);
    add_society(history);
    add_pairs(history);
    for (std::size_t i = 0; spec_.with_scenes && i < history.lives.size(); ++i) {
      add_scenes(history, history.lives[i], story.scenes[i]);
    }
    if (detail_ == nullptr) return;
    if (on_same_map) ++detail_->stories_on_map;
    for (std::size_t i = 0; i < history.lives.size(); ++i) {
      const Life& life = history.lives[i];
      add_events(life);
      if (survey_.details.size() <= Survey::kMostSettingsOverTime) add_curves(life, history.ticks);
      if (spec_.with_scenes) add_scene_boxes(life, story.scenes[i]);
      if (on_same_map) add_movement(life);
    }
  }

 private:
  Occasion at(Tick tick) const { return {record_.run, tick}; }

  bool is_at_figure_limit() const { return record_.figures.values.size() >= lab::Figures::kMost; }

  bool is_character(const std::string& name) const {
    return std::ranges::count(survey_.characters, name) != 0;
  }

  void add_rate(Topic topic, const std::string& name, bool holds) {
    Share& share = survey_.rates.at(topic, name, setting_);
    share.hits += holds ? 1 : 0;
    ++share.trials;
  }

  void add_outcome(const Attribute& outcome) {
    const auto& [name, value] = outcome;
    if (const auto number = number_of(value)) {
      quantities_[lower(name)] = *number;
      add_mean(Topic::kOutcome, name, *number);
    } else if (const auto* flag = std::get_if<bool>(&value)) {
      quantities_[lower(name)] = *flag ? 1 : 0;
      add_rate(Topic::kOutcome, name, *flag);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      quantities_[lower(name + '.' + *text)] = 1;
      ++survey_.text_outcomes[name].at(Topic::kOutcome, *text, setting_);
    }
  }

  /// Among characters who report any feeling, one that is never reported is 0.
  void add_end_feelings() {
    std::vector<Key> bands_reached;
    for (const std::string& who : survey_.characters) {
      const std::string stem = who + std::string(kFeelingInfix);
      const auto any = record_.figures.values.lower_bound(stem);
      if (any == record_.figures.values.end() || !any->first.starts_with(stem)) continue;
      for (const std::string& whom : survey_.characters) {
        if (whom == who || !record_.summary.agents.contains(whom)) continue;
        if (is_at_figure_limit() && !quantities_.contains(lower(stem + whom))) continue;
        const double feeling = quantities_[lower(stem + whom)];
        const std::string relation = fmt::format("{} to {}", who, whom);
        add_mean(Topic::kFeeling, relation, feeling);
        if (survey_.relations.size() < Survey::kMostRelations) survey_.relations.emplace(who, whom);
        for (const Band& band : spec_.bands) {
          const bool holds = band.bound.holds(feeling);
          add_rate(Topic::kFeeling, relation + ' ' + band.bound.text(), holds);
          if (holds && survey_.relations.contains({who, whom})) {
            bands_reached.push_back({who, whom, band.name});
          }
        }
      }
    }
    if (detail_ == nullptr) return;
    for (const Key& first : bands_reached) {
      for (const Key& second : bands_reached) ++detail_->joint_feelings[{first, second}];
    }
  }

  void add_deeds(const RunHistory& history) {
    std::vector<std::string> plot;
    for (auto deed = history.deeds.begin(); deed != history.deeds.end(); ++deed) {
      if (history.find(deed->who) == nullptr) continue;
      if (deed->spoken && deed->heard && history.find(deed->whom) != nullptr) {
        const bool bargains =
            deed->kind == InteractionKind::kProposal || deed->kind == InteractionKind::kAnswer;
        Share& share = survey_.losses[{setting_, bargains ? "proposals and answers" : deed->name}];
        share.hits += deed->lost ? 1 : 0;
        ++share.trials;
      }
      if (deed->kind == InteractionKind::kAnswer) continue;
      survey_.actions[{deed->who, deed->name, deed->whom}].add(at(deed->tick));
      if (deed->kind == InteractionKind::kProposal) {
        survey_.proposals[{deed->who, deed->subject, deed->whom, answer_to(deed, history)}].add(
            at(deed->tick));
      }
      if (deed->kind == InteractionKind::kTalk || !spec_.plot.matches(deed->label())) continue;
      std::string step(trim(fmt::format("{} {} {}", deed->who, deed->label(), deed->whom)));
      if (plot.empty() || plot.back() != step) plot.push_back(std::move(step));
    }
    if (spec_.with_scenes)
      survey_.distinct_stories[DistinctStories::kPlot].add(plot, record_.run, setting_);
  }

  void add_totals(const Story& story) {
    const RunHistory& history = story.history;
    std::map<Key, double> deeds;
    for (const Interaction& deed : history.deeds) {
      if (history.find(deed.who) == nullptr) continue;
      const bool apart = history.lives.size() <= Survey::kMostTargetsApart && !deed.whom.empty();
      ++deeds[{deed.who, apart ? deed.label() + " to " + deed.whom : deed.name}];
    }
    for (const auto& [key, times] : deeds) survey_.deed_counts[key][setting_].add(times);
    std::map<Key, double> scenes;
    for (std::size_t i = 0; i < history.lives.size(); ++i) {
      for (const SubScene& scene : story.scenes[i]) {
        if (scene.name.empty()) continue;
        scenes[{history.lives[i].name, scene.name}] += seconds_of(scene.length());
      }
    }
    for (const auto& [key, seconds] : scenes) survey_.scene_times[key][setting_].add(seconds);
  }

  void add_mean(Topic topic, const std::string& name, double value) {
    survey_.means.at(topic, name, setting_).add(value, at(record_.summary.ticks));
  }

  void add_society(const RunHistory& history) {
    SocietySample sample{record_.run, periods_of(spec_.clustering, history)};
    for (const Period& period : sample.periods) {
      add_period(period, &period == &sample.periods.back());
    }
    for (const TieRule& rule : spec_.ties) {
      const std::vector<Tie>& ties = sample.ties.emplace_back(ties_of(rule, history));
      const auto has_none = [&](const Life& life) {
        return std::ranges::none_of(
            ties, [&](const Tie& tie) { return tie.who == life.name || tie.whom == life.name; });
      };
      add_mean(Topic::kTies, rule.name, static_cast<double>(ties.size()));
      add_mean(Topic::kTies, "characters with no " + rule.name,
               static_cast<double>(std::ranges::count_if(history.lives, has_none)));
    }
    if (detail_ != nullptr && !detail_->sample) detail_->sample = std::move(sample);
  }

  void add_period(const Period& period, bool is_last) {
    const auto add = [&](const std::string& name, double value) {
      survey_.cluster_curves.at(Topic::kClusters, name, setting_)[period.to].add(value);
      if (is_last) add_mean(Topic::kClusters, name, value);
    };
    add("number of clusters", static_cast<double>(period.kinds.size()));
    add("silhouette", period.silhouette);
    add("% in the largest", period.percent_in_largest());
    if (period.stability) add("stability", *period.stability);
    if (!is_last) return;
    for (const std::string& kind : spec_.clustering.deeds) {
      add_mean(Topic::kKind, kind, period.percent_of_kind(kind));
    }
    add_mean(Topic::kKind, kMixed, period.percent_of_kind(kMixed));
  }

  std::string answer_to(std::vector<Interaction>::const_iterator asked,
                        const RunHistory& history) const {
    for (auto deed = std::next(asked);
         deed != history.deeds.end() && deed->tick - asked->tick <= spec_.pair_within; ++deed) {
      if (deed->subject != asked->subject) continue;
      if (deed->kind == InteractionKind::kProposal && is_from_to(*deed, asked->who, asked->whom))
        break;
      if (deed->kind != InteractionKind::kAnswer || !is_from_to(*deed, asked->whom, asked->who))
        continue;
      if (deed->lost) return "answer lost";
      return deed->name == "accept" ? "accepted" : "rejected";
    }
    if (!asked->heard) return "out of earshot";
    return asked->lost ? "lost" : "ignored";
  }

  void add_pairs(const RunHistory& history) {
    for (const bool with_proposals : {false, true}) {
      for (const DeedPair& pair : pairs_of(spec_, history, with_proposals)) {
        const Key key{pair.first->who, pair.first->name, pair.second->name,
                      with_proposals ? "counted" : "passed over", suspicion_of(spec_, pair)};
        survey_.action_pairs[key].add(at(pair.first->tick));
      }
    }
    for (const auto& [deed, response] : responses_of(spec_, history)) {
      if (history.find(deed->who) == nullptr || history.find(deed->whom) == nullptr) continue;
      const Key key{deed->who, deed->name, deed->whom,
                    response != nullptr ? response->name : "nothing"};
      survey_.responses[key].add(at(deed->tick));
    }
  }

  /// The change from just before the event to a second after it, towards those who were part of it.
  void add_events(const Life& life) {
    // An event is appraised once for each of its emotions, in any order, and counts once.
    std::set<std::tuple<Tick, std::string_view, std::string_view, std::string_view>> counted;
    for (const StoredAppraisal& felt : life.appraisals) {
      if (!counted.empty() && std::get<Tick>(*counted.begin()) != felt.tick) counted.clear();
      for (const auto& [whom, curve] : life.feelings()) {
        if (!felt.cause.empty() && whom != felt.cause && whom != felt.target) continue;
        if (!counted.emplace(felt.tick, felt.event, felt.cause, whom).second) continue;
        detail_->event_changes[{life.name, std::string(felt.event), whom}].add(
            change(curve.at(felt.tick - 1), curve.at(felt.tick + kTicksPerSecond)), at(felt.tick));
      }
    }
  }

  void add_scene_boxes(const Life& life, const std::vector<SubScene>& scenes) {
    Tick blank = 0;
    Tick first_gap = 0;
    for (const SubScene& scene : scenes) {
      if (scene.name.empty()) {
        if (blank == 0) first_gap = scene.from;
        blank += scene.length();
        continue;
      }
      const Occasion seen = at(scene.from);
      detail_->durations[{life.name, scene.name}].add(seconds_of(scene.length()), seen);
      for (const auto& [whom, curve] : life.feelings()) {
        const Key key{life.name, scene.name, whom};
        const double after = curve.at(scene.to - 1);
        detail_->scene_changes[key].add(change(curve.at(scene.from - 1), after), seen);
        detail_->scene_feelings[key].add(after, at(scene.to - 1));
      }
    }
    detail_->gaps[{life.name}].add(seconds_of(blank), at(first_gap));
  }

  void add_scenes(const RunHistory& history, const Life& life,
                  const std::vector<SubScene>& scenes) {
    std::vector<std::string> series;
    const SubScene* last = nullptr;
    for (const SubScene& scene : scenes) {
      if (scene.name.empty()) continue;
      const Occasion seen = at(scene.from);
      survey_.scenes[{life.name, scene.name}].add(seen);
      for (const Interaction* deed : deeds_during(history, life, scene)) {
        if (deed->who != life.name || deed->kind == InteractionKind::kAnswer) continue;
        survey_.scene_actions[{life.name, scene.name, deed->name}].add(at(deed->tick));
      }
      const SubScene* first = std::exchange(last, &scene);
      if (first != nullptr && first->name == scene.name) continue;
      series.push_back(scene.name);
      if (first == nullptr) continue;
      survey_.scene_pairs[{life.name, first->name, scene.name, suspicion_of(spec_, *first, scene)}]
          .add(seen);
    }
    survey_.distinct_stories[life.name].add(series, record_.run, setting_);
  }

  void add_curves(const Life& life, Tick ticks) {
    const auto moments = static_cast<std::size_t>(ticks / survey_.time_step) + 1;
    std::vector<std::int64_t>& running = detail_->runs_over_time[life.name];
    running.resize(std::max(running.size(), moments));
    for (std::size_t i = 0; i < moments; ++i) ++running[i];
    for (const auto& [group, levels] : life.levels) {
      if (group == level_group::kPersonality) continue;
      for (const auto& [name, curve] : levels) {
        if (curve.points.size() == 1 && curve.points[0].second == 0) continue;
        std::vector<Moments>& values = detail_->curves[{life.name, group, name}];
        values.resize(std::max(values.size(), moments));
        for (std::size_t i = 0; i < moments; ++i) {
          values[i].add(curve.at(static_cast<Tick>(i) * survey_.time_step));
        }
      }
    }
  }

  void add_movement(const Life& life) {
    const MapOverview& overview = *survey_.overview;
    const std::int32_t square = overview.square();
    const std::vector<TrailStep>& trail = life.trail;
    auto& heat = detail_->heat[life.name];
    // By the stretches, since a character who has left the world stands nowhere.
    for (const Stretch& stretch : life.stretches) {
      auto step = std::ranges::upper_bound(trail, stretch.from, {}, &TrailStep::tick);
      if (step != trail.begin()) --step;
      for (; step != trail.end() && step->tick < stretch.to; ++step) {
        const Tick until =
            step + 1 == trail.end() ? stretch.to : std::min(step[1].tick, stretch.to);
        const Cell cell = cell_of(step->location);
        heat[{cell.x / square, cell.y / square, overview.layer_of(cell)}] +=
            until - std::max(step->tick, stretch.from);
      }
    }
    const std::size_t most = std::max<std::size_t>(Survey::kMostTrails / survey_.settings, 1);
    if (std::cmp_greater(detail_->stories_on_map, most) || trail.empty()) return;
    std::vector<TrailStep>& kept = detail_->trails[{life.name, record_.run}];
    const std::size_t steps =
        std::min(trail.size(), (Survey::kMostTrailSteps * Survey::kLongestTrailStride) - 1);
    const std::size_t stride = (steps / Survey::kMostTrailSteps) + 1;
    for (std::size_t i = 0; i + 1 < steps; i += stride) kept.push_back(trail[i]);
    kept.push_back(trail[steps - 1]);
  }

  Survey& survey_;
  const Spec& spec_;
  const lab::RunRecord& record_;
  std::size_t setting_;
  SettingDetail* detail_ = nullptr;
  Quantities quantities_;
};

void add_character(Survey& survey, const std::string& name) {
  if (is_listed(survey.characters, name)) return;
  if (survey.spec.follows(name, survey.characters.size())) survey.characters.push_back(name);
}

}  // namespace

void Count::add(Occasion seen) {
  if (times++ == 0) first = seen;
  if (runs == 0 || last_run != seen.run) ++runs;
  last_run = seen.run;
}

void DistinctStories::add(const std::vector<std::string>& story, std::size_t run,
                          std::size_t setting) {
  Series series;
  for (const std::string& step : story) {
    if (series.size() == kMostSteps) break;
    const auto [number, is_new] = numbers.try_emplace(step, static_cast<char32_t>(steps.size()));
    if (is_new) steps.push_back(step);
    series += number->second;
  }
  ++occurrences.try_emplace(series, Occurrences{run}).first->second.runs_by_setting[setting];
}

std::int32_t MapOverview::square() const {
  return std::max(1, (std::max(map.size.x, map.size.y) + kMostSquares - 1) / kMostSquares);
}

Survey::Survey(const Spec& rules, std::size_t setting_count, Tick longest)
    : spec(rules),
      settings(setting_count),
      time_step(std::max<Tick>(std::min(longest, RunHistory::kMostTicks) / kMomentsOverTime, 1)) {
  for (const NamedCondition& condition : spec.conditions) {
    for (const auto& tests : condition.when.lines) {
      for (const Condition::Test& test : tests) {
        for (const std::string& name : test.quantities()) unknown_quantities.insert(name);
      }
    }
  }
}

void Survey::add(const lab::RunRecord& record, std::size_t setting, const Story* story,
                 bool on_same_map) {
  if (story != nullptr) {
    for (const Life& life : story->history.lives) add_character(*this, life.name);
  } else {
    for (const auto& [name, agent] : record.summary.agents) add_character(*this, name);
  }
  RunAdder adder(*this, record, setting);
  adder.add_figures();
  adder.add_findings(story);
  if (story != nullptr) adder.add_story(*story, on_same_map && overview && spec.with_movement);
}

void Survey::add_far_figures(const lab::RunRecord& record, std::size_t setting) {
  const auto check = [&](Topic topic, const std::string& name, double value) {
    const Distribution& values = means.at(topic, name, setting);
    if (values.moments().count() < kFewestForFences) return;
    const double first = values.quantile(0.25);
    const double third = values.quantile(0.75);
    const double reach = 3 * (third - first);
    if (reach == 0 || (value >= first - reach && value <= third + reach)) return;
    const std::string detail =
        fmt::format("{:g}, where half of the runs have {:g} to {:g}", value, first, third);
    const std::string who(topic == Topic::kReported ? lab::owner_of(name, record.summary) : "");
    outliers.push_back({record.run, "far-out " + name, {record.summary.ticks, who, detail}});
  };
  for (const auto& [name, value] : outcomes_of(record.summary)) {
    if (const auto number = number_of(value)) check(Topic::kOutcome, name, *number);
  }
  for (const auto& [name, value] : record.figures.values) {
    if (name.find(kFeelingInfix) == std::string::npos) check(Topic::kReported, name, value);
  }
}

}  // namespace hamlet::analysis
