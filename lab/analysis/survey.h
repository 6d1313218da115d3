#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/statistics.h"
#include "lab/analysis/findings.h"
#include "lab/analysis/society.h"
#include "lab/batch/ledger.h"

namespace hamlet::analysis {

/// What a row of a table is about, such as a character, a deed and its target.
using Key = std::vector<std::string>;

/// The outcome that holds the reason for a run's end.
inline constexpr const char* kEndsBecause = "ends because";

struct Count {
  std::int64_t times = 0;
  std::int64_t runs = 0;
  Occasion first;
  std::size_t last_run = 0;

  /// Runs come in order.
  void add(Occasion seen);
};

struct Share {
  std::int64_t hits = 0;
  std::int64_t trials = 0;
};

/// A value for each figure and setting. Figures stay in the order of their first use, which is the
/// order of the world's files.
template <class Value>
class OrderedFigures {
 public:
  struct Entry {
    Topic topic;
    std::string name;
    std::map<std::size_t, Value> by_setting;
  };

  Value& at(Topic topic, const std::string& name, std::size_t setting) {
    const auto [index, is_new] = indices_.try_emplace({topic, name}, entries_.size());
    if (is_new) entries_.push_back({topic, name});
    return entries_[index->second].by_setting[setting];
  }
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::map<std::pair<Topic, std::string>, std::size_t> indices_;
  std::vector<Entry> entries_;
};

struct Outlier {
  std::size_t run = 0;
  std::string finding;
  Evidence evidence;
};

/// The stories of one teller: a character's sub-scenes, or the whole run's plot.
struct DistinctStories {
  static constexpr std::size_t kMostSteps = 200;
  static constexpr const char* kPlot = "(plot)";

  struct Occurrences {
    std::size_t first_run = 0;
    std::map<std::size_t, std::int64_t> runs_by_setting;
  };

  std::map<std::string, char32_t> numbers;
  std::vector<std::string> steps;  ///< By their numbers.
  std::map<Series, Occurrences> occurrences;

  void add(const std::vector<std::string>& story, std::size_t run, std::size_t setting);
};

/// The map from above, in squares of whole cells.
struct MapOverview {
  static constexpr std::int32_t kMostSquares = 100;  ///< Along a side.
  static constexpr std::int32_t kMostLayers = 6;     ///< More are drawn as one.

  Grid map;
  std::vector<Place> places;

  std::int32_t square() const;
  std::int32_t layer_of(Cell cell) const { return map.size.z > kMostLayers ? 0 : cell.z; }
};

/// One run's clusters and ties, to be drawn.
struct SocietySample {
  std::size_t run = 0;
  std::vector<Period> periods;
  std::vector<std::vector<Tie>> ties;  ///< For each of the spec's rules.
};

/// The averages and distributions of one setting that take much room.
struct SettingDetail {
  /// By the relations and bands that a run ends in, each as "who", "whom", "band".
  std::map<std::pair<Key, Key>, std::int64_t> joint_feelings;
  std::map<Key, BoxValues> durations;       ///< who, scene
  std::map<Key, BoxValues> gaps;            ///< who; the seconds in each run
  std::map<Key, BoxValues> event_changes;   ///< who, event, whom
  std::map<Key, BoxValues> scene_changes;   ///< who, scene, whom
  std::map<Key, BoxValues> scene_feelings;  ///< who, scene, whom
  /// By who, group and name: a value each `time_step`.
  std::map<Key, std::vector<Moments>> curves;
  /// By who: how many runs of that character last so long.
  std::map<std::string, std::vector<std::int64_t>> runs_over_time;
  std::int64_t stories_on_map = 0;
  std::map<std::string, std::map<std::array<std::int32_t, 3>, Tick>> heat;
  std::map<std::pair<std::string, std::size_t>, std::vector<TrailStep>>
      trails;                           ///< By who and run.
  std::optional<SocietySample> sample;  ///< Of its first run.
};

/// Adds up runs, which come in order. Memory grows only with the outliers and distinct stories.
struct Survey {
  static constexpr std::size_t kMostTrails = 20;  ///< Shared among the settings.
  static constexpr std::size_t kMostTrailSteps = 1500;
  /// A trail that skipped more steps than this would cut through walls, so a longer one ends early.
  static constexpr std::size_t kLongestTrailStride = 3;
  static constexpr std::size_t kMostRelations = 12;  ///< In the table of joint end feelings.
  static constexpr std::size_t kMostSettingsOverTime = 8;
  static constexpr std::size_t kMostDetailedSettings = 32;
  /// Among more characters than this, a deed's mean is not split by its target.
  static constexpr std::size_t kMostTargetsApart = 6;
  static constexpr Tick kMomentsOverTime = 40;
  static constexpr std::size_t kMostCasesOfAFinding = 20;  ///< In one run.

  /// `longest` is the most ticks that any run has.
  Survey(const Spec& rules, std::size_t setting_count, Tick longest);

  /// `story` is null for a run without a recording, and `on_same_map` false if its map is another.
  void add(const lab::RunRecord& record, std::size_t setting, const Story* story, bool on_same_map);
  /// Call after every add(). Lists as outliers the run's figures that lie more than three
  /// interquartile ranges beyond the quartiles.
  void add_far_figures(const lab::RunRecord& record, std::size_t setting);

  const Spec& spec;
  std::size_t settings;
  Tick time_step;
  std::optional<MapOverview> overview;

  std::map<std::size_t, std::int64_t> runs;  ///< By setting.
  std::int64_t stories_read = 0;
  std::map<std::size_t, std::int64_t> stories;  ///< By setting.
  std::vector<std::string> characters;
  std::int64_t runs_at_figure_limit = 0;
  std::set<std::string> unknown_quantities;  ///< Named by a condition, and found in no run.

  OrderedFigures<Share> rates;
  /// By outcome: in how many runs it has each text.
  std::map<std::string, OrderedFigures<std::int64_t>> text_outcomes;
  OrderedFigures<Distribution> means;
  // Each is then by setting, and leaves out the runs that have none of it.
  std::map<Key, std::map<std::size_t, Moments>> emotions;     ///< who, emotion
  std::map<Key, std::map<std::size_t, Moments>> deed_counts;  ///< who, deed
  std::map<Key, std::map<std::size_t, Moments>> scene_times;  ///< who, scene
  std::map<std::pair<std::size_t, MessageKind>, Share> losses_by_kind;
  std::map<std::pair<std::size_t, std::string>, Share> losses;  ///< By setting and message.
  std::set<std::pair<std::string, std::string>> relations;
  std::map<std::size_t, SettingDetail> details;  ///< By setting, for the first ones.

  // Counts alone add up over all settings. An average of several would be true of none.
  std::map<Key, Count> actions;        ///< who, deed, whom
  std::map<Key, Count> scene_actions;  ///< who, scene, deed
  std::map<Key, Count> proposals;      ///< who, proposal, whom, answer
  std::map<Key, Count> action_pairs;   ///< who, first, second, proposals, suspicion
  std::map<Key, Count> responses;      ///< who, deed, whom, response
  std::map<Key, Count> scene_pairs;    ///< who, first, second, suspicion
  std::map<Key, Count> scenes;         ///< who, scene
  std::map<std::string, DistinctStories> distinct_stories;  ///< By teller.
  std::vector<Outlier> outliers;
  /// For each figure of the clusters: by setting, and then by the end of the period.
  OrderedFigures<std::map<Tick, Moments>> cluster_curves;
};

}  // namespace hamlet::analysis
