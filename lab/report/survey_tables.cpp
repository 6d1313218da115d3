#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "hamlet/proto/text.h"
#include "lab/report/differences.h"
#include "lab/report/tables.h"

namespace hamlet::report {
namespace {

using namespace analysis;

constexpr std::size_t kMostGroups = 200;
constexpr std::size_t kMostSeriesListed = 200;
constexpr std::ptrdiff_t kMostBoxOutliersOnPage = 10'000;
/// An outcome with more different texts than this gets no rate for each.
constexpr std::size_t kMostCategories = 20;

Row cells_of(const Key& key) { return {key.begin(), key.end()}; }

/// Of the means of that topic.
std::string unit_of(Topic topic) {
  if (topic == Topic::kFeeling) return "feeling";
  return topic == Topic::kKind ? "% of characters" : "";
}

template <class Entry>
std::vector<Entry> by_topic(std::vector<Entry> entries) {
  std::ranges::stable_sort(entries, {}, &Entry::topic);
  return entries;
}

std::int64_t sum_of(const std::map<std::size_t, std::int64_t>& counts) {
  std::int64_t sum = 0;
  for (const auto& [setting, count] : counts) sum += count;
  return sum;
}

struct BoxOutlier {
  std::size_t rank = 0;            ///< 0 is the furthest at its end of its box.
  std::shared_ptr<const Row> box;  ///< The table, who, the subject and whom.
  double value = 0;
  Occasion seen;
};

class SurveyTableBuilder {
 public:
  SurveyTableBuilder(const Survey& survey, const RunNaming& naming)
      : survey_(survey), naming_(naming) {}

  std::vector<Table> tables() && {
    add_rates();
    add_means();
    add_distinct_outcomes();
    add_joint_feelings();
    add_losses();
    add_totals("emotions", "emotion", "times a run", survey_.emotions, survey_.runs);
    add_totals("deed_counts", "deed", "times a run", survey_.deed_counts, survey_.stories);
    add_totals("scene_times", "scene", "seconds a run", survey_.scene_times, survey_.stories);
    const std::size_t first = survey_.runs.empty() ? 0 : survey_.runs.begin()->first;
    tables_.push_back(differences_table(figures_, first, naming_));
    add_curves();
    add_counts("actions", {"who", "action", "whom"}, survey_.actions);
    add_counts("proposals", {"who", "proposal", "whom", "answer"}, survey_.proposals);
    add_counts("action_pairs", {"who", "first", "second", "proposals", "suspicion"},
               survey_.action_pairs);
    add_counts("responses", {"who", "action", "whom", "response"}, survey_.responses);
    add_counts("scene_counts", {"who", "scene"}, survey_.scenes);
    add_counts("scene_actions", {"who", "scene", "action"}, survey_.scene_actions);
    add_counts("scene_pairs", {"who", "first", "second", "suspicion"}, survey_.scene_pairs);
    add_boxes("scene_durations", {"who", "scene"}, &SettingDetail::durations);
    add_boxes("scene_feeling_changes", {"who", "scene", "whom"}, &SettingDetail::scene_changes);
    add_boxes("scene_end_feelings", {"who", "scene", "whom"}, &SettingDetail::scene_feelings);
    add_boxes("event_feeling_changes", {"who", "event", "whom"}, &SettingDetail::event_changes);
    add_boxes("gaps", {"who"}, &SettingDetail::gaps);
    list_box_outliers();
    add_stories();
    add_outliers();
    return std::move(tables_);
  }

 private:
  std::vector<Row>& begin(std::string name, Columns columns) {
    return tables_.emplace_back(Table{std::move(name), std::move(columns)}).rows;
  }

  std::string label(std::size_t setting) const { return naming_.combination(setting).label; }
  std::string replay(Occasion seen, const std::string& who) const {
    return naming_.replay(seen.run, seen.tick, who == DistinctStories::kPlot ? "" : who);
  }

  /// The change from the first setting, or empty cells for that one.
  static Row change_from(std::optional<Estimate>& first, const Estimate& estimate) {
    if (first) return row_of(difference(estimate, *first));
    first = estimate;
    return Row(3);
  }

  bool is_only_counted(const std::string& outcome) const {
    return survey_.spec.distinct.matches(outcome) ||
           survey_.text_outcomes.at(outcome).entries().size() > kMostCategories;
  }

  /// Adds a rate for each text of an outcome, except a reason for ending that all runs share.
  std::vector<OrderedFigures<Share>::Entry> all_rates() const {
    std::vector<OrderedFigures<Share>::Entry> entries = survey_.rates.entries();
    for (const auto& [outcome, texts] : survey_.text_outcomes) {
      if (is_only_counted(outcome)) continue;
      for (const auto& [topic, text, hits] : texts.entries()) {
        if (outcome == kEndsBecause && sum_of(hits) == sum_of(survey_.runs)) continue;
        entries.push_back({topic, fmt::format("{}: {}", outcome, text)});
        for (const auto& [setting, runs] : survey_.runs) {
          entries.back().by_setting[setting] = {hits.contains(setting) ? hits.at(setting) : 0,
                                                runs};
        }
      }
    }
    return by_topic(std::move(entries));
  }

  void add_rates() {
    auto& rows = begin("rates", {"topic", "figure", "setting", "runs", "count", "percent", "low",
                                 "high", "change", "change_low", "change_high", "reference"});
    for (const auto& [topic, name, by_setting] : all_rates()) {
      const auto reference = survey_.spec.references.find(lower(name));
      const Row cited{reference == survey_.spec.references.end() ? Datum() : reference->second};
      std::optional<Estimate> first;
      figures_.push_back({std::string(name_of(topic)), name, "% of runs"});
      for (const auto& [setting, share] : by_setting) {
        const Estimate rate = percentage(share.hits, share.trials);
        figures_.back().by_setting[setting] = {rate, share.trials};
        rows.push_back(Row{name_of(topic), name, label(setting), share.trials, share.hits} +
                       row_of(rate) + change_from(first, rate) + cited);
      }
    }
  }

  void add_means() {
    auto& rows =
        begin("means", {"topic", "figure", "setting", "runs", "mean", "low", "high", "change",
                        "change_low", "change_high", "deviation", "least", "median", "most"});
    for (const auto& [topic, name, by_setting] : by_topic(survey_.means.entries())) {
      std::optional<Estimate> first;
      figures_.push_back({std::string(name_of(topic)), name, unit_of(topic)});
      for (const auto& [setting, values] : by_setting) {
        const Moments& moments = values.moments();
        figures_.back().by_setting[setting] = {moments.mean(), moments.count()};
        rows.push_back(Row{name_of(topic), name, label(setting), moments.count()} +
                       row_of(moments.mean()) + change_from(first, moments.mean()) +
                       Row{moments.deviation(), values.least().value, values.quantile(0.5),
                           values.most().value});
      }
    }
  }

  void add_distinct_outcomes() {
    auto& rows = begin("distinct_outcomes", {"figure", "setting", "runs", "distinct"});
    for (const auto& [outcome, texts] : survey_.text_outcomes) {
      if (!is_only_counted(outcome)) continue;
      std::map<std::size_t, std::pair<std::int64_t, std::int64_t>> counts;
      for (const auto& text : texts.entries()) {
        for (const auto& [setting, runs] : text.by_setting) {
          counts[setting].first += runs;
          ++counts[setting].second;
        }
      }
      for (const auto& [setting, count] : counts) {
        rows.push_back({outcome, label(setting), count.first, count.second});
      }
    }
  }

  void add_joint_feelings() {
    auto& rows = begin("end_feelings", {"who", "whom", "band", "and_who", "and_whom", "and_band",
                                        "setting", "runs", "count", "percent", "low", "high"});
    for (const auto& [setting, detail] : survey_.details) {
      const std::int64_t runs = survey_.runs.at(setting);
      for (const auto& [keys, count] : detail.joint_feelings) {
        rows.push_back(cells_of(keys.first + keys.second) + Row{label(setting), runs, count} +
                       row_of(percentage(count, runs)));
      }
    }
    const bool has_none = rows.empty();
    auto& bands = begin("bands", {"band", "feeling"});
    if (has_none) return;
    for (const Band& band : survey_.spec.bands) bands.push_back({band.name, band.bound.text()});
  }

  void add_losses() {
    const Columns figures{"sent", "lost", "percent", "low", "high"};
    const auto cells = [](const Share& share) {
      return Row{share.trials, share.hits} + row_of(percentage(share.hits, share.trials));
    };
    auto& by_kind = begin("message_loss_by_kind", Columns{"setting", "kind"} + figures);
    for (const auto& [key, share] : survey_.losses_by_kind) {
      if (share.trials == 0) continue;
      by_kind.push_back(Row{label(key.first), hamlet::name_of(key.second)} + cells(share));
    }
    auto& by_name = begin("message_loss", Columns{"setting", "message"} + figures);
    for (const auto& [key, share] : survey_.losses) {
      by_name.push_back(Row{label(key.first), key.second} + cells(share));
    }
  }

  /// `runs` counts, by setting, the runs in which there could have been any.
  void add_totals(std::string name, const std::string& what, const std::string& unit,
                  const std::map<Key, std::map<std::size_t, Moments>>& totals,
                  const std::map<std::size_t, std::int64_t>& runs) {
    auto& rows = begin(std::move(name), {"who", what, "setting", "runs", "mean", "low", "high"});
    for (const auto& [key, by_setting] : totals) {
      figures_.push_back({what, join(key, ": "), unit});
      for (const auto& [setting, count] : runs) {
        const Moments some = by_setting.contains(setting) ? by_setting.at(setting) : Moments();
        const Estimate mean = some.padded_to(count).mean();
        figures_.back().by_setting[setting] = {mean, count};
        rows.push_back(cells_of(key) + Row{label(setting), count} + row_of(mean));
      }
    }
  }

  void add_curves() {
    auto& rows = begin("levels_over_time",
                       {"who", "group", "name", "setting", "time", "runs", "mean", "low", "high"});
    if (survey_.stories_read < 2) return;
    std::set<Key> levels;
    for (const auto& [setting, detail] : survey_.details) {
      for (const auto& [key, values] : detail.curves) levels.insert(key);
    }
    for (const auto& [setting, detail] : survey_.details) {
      for (const Key& key : levels) {
        const auto running = detail.runs_over_time.find(key[0]);
        if (running == detail.runs_over_time.end()) continue;
        std::vector<Moments> values;
        if (detail.curves.contains(key)) values = detail.curves.at(key);
        values.resize(running->second.size());
        const Row subject = cells_of(key) + Row{label(setting)};
        for (std::size_t i = 0; i < values.size(); ++i) {
          const std::int64_t runs = running->second[i];
          rows.push_back(subject + Row{seconds_of(static_cast<Tick>(i) * survey_.time_step), runs} +
                         row_of(values[i].padded_to(runs).mean()));
        }
      }
    }
  }

  void add_counts(std::string name, const Columns& keys, const std::map<Key, Count>& counts) {
    auto& rows = begin(std::move(name), keys + Columns{"count", "runs", "example"});
    for (const auto& [key, count] : counts) {
      rows.push_back(cells_of(key) + Row{count.times, count.runs, replay(count.first, key[0])});
    }
  }

  void add_boxes(const std::string& name, const Columns& keys,
                 std::map<Key, BoxValues> SettingDetail::* boxes) {
    auto& rows = begin(name, keys + Columns{"setting", "count", "mean", "least", "low_whisker",
                                            "q1", "median", "q3", "high_whisker", "most",
                                            "beyond_whiskers", "least_at", "most_at"});
    for (const auto& [setting, detail] : survey_.details) {
      for (const auto& [key, kept] : detail.*boxes) {
        add_box_outliers(name, key, kept);
        rows.push_back(cells_of(key) + Row{label(setting)} + box_cells(kept.all(), key[0]));
      }
    }
  }

  Row box_cells(const Distribution& values, const std::string& who) const {
    const Box box = values.box();
    return Row{values.moments().count(), values.moments().mean().value, values.least().value} +
           Row{box.low_whisker, box.first_quartile, box.median, box.third_quartile,
               box.high_whisker} +
           Row{values.most().value, box.beyond, replay(values.least().seen, who),
               replay(values.most().seen, who)};
  }

  void add_box_outliers(const std::string& table, const Key& key, const BoxValues& values) {
    Row subject = cells_of(key);
    subject.resize(3);
    const auto box = std::make_shared<const Row>(Row{table} + subject);
    const auto outliers = values.outliers();
    const double median = values.all().quantile(0.5);
    for (std::size_t i = 0; i < outliers.size(); ++i) {
      const auto& [value, seen] = outliers[i];
      box_outliers_.push_back({value < median ? i : outliers.size() - 1 - i, box, value, seen});
    }
  }

  /// A batch has hundreds for each run, so their rows are made only as they are written.
  void list_box_outliers() {
    begin("box_outliers",
          {"table", "who", "subject", "whom", "value", "setting", "seed", "time", "command"});
    std::ranges::stable_sort(box_outliers_, {}, &BoxOutlier::rank);
    const auto all = std::make_shared<const std::vector<BoxOutlier>>(std::move(box_outliers_));
    const auto first = [&](std::ptrdiff_t count) -> RowSource {
      return [all, count, naming = naming_](const RowSink& write) {
        for (const auto& [rank, box, value, seen] : *all | std::views::take(count)) {
          const auto& who = std::get<std::string>((*box)[1].value);
          write(*box + Row{value, naming.combination(naming.setting_of(seen.run)).label,
                           naming.seed_of(seen.run), seconds_of(seen.tick),
                           naming.replay(seen.run, seen.tick, who)});
        }
      };
    };
    Table& table = tables_.back();
    table.make_rows = first(std::ssize(*all));
    if (std::ssize(*all) > kMostBoxOutliersOnPage)
      table.make_page_rows = first(kMostBoxOutliersOnPage);
  }

  void add_stories() {
    Table counts{"story_counts", {"who", "setting", "runs", "distinct", "groups", "ungrouped"}};
    Table groups{"story_groups", {"who", "group", "runs", "distinct", "story", "example"}};
    Table series{"stories", {"who", "group", "runs", "story", "example"}};
    for (const auto& [who, stories] : survey_.distinct_stories) {
      if (!stories.steps.empty()) add_teller(who, stories, counts, groups, series);
    }
    tables_.insert(tables_.end(), {std::move(counts), std::move(groups), std::move(series)});
  }

  void add_teller(const std::string& who, const DistinctStories& stories, Table& counts,
                  Table& groups, Table& listed) const {
    // The commonest come first, so that they lead the groups.
    std::vector<const Series*> series;
    series.reserve(stories.occurrences.size());
    for (const auto& [steps, occurrences] : stories.occurrences) series.push_back(&steps);
    const auto occurrences_of = [&](std::size_t index) -> const DistinctStories::Occurrences& {
      return stories.occurrences.at(*series[index]);
    };
    std::ranges::sort(series, {}, [&](const Series* steps) {
      const DistinctStories::Occurrences& occurrences = stories.occurrences.at(*steps);
      return std::pair(-sum_of(occurrences.runs_by_setting), occurrences.first_run);
    });
    const auto leaders = group_similar(series, survey_.spec.similar, kMostGroups);
    const auto story_cells = [&](std::size_t index) {
      std::vector<std::string> steps;
      for (const char32_t number : *series[index]) steps.push_back(stories.steps[number]);
      return Row{join(steps, " > "), replay({occurrences_of(index).first_run, 1}, who)};
    };

    struct StoryCounts {
      std::int64_t runs = 0;
      std::int64_t distinct = 0;
      std::int64_t ungrouped = 0;
      std::set<std::size_t> groups;
    };
    std::map<std::size_t, StoryCounts> by_setting;
    std::map<std::size_t, StoryCounts> by_leader;
    for (std::size_t i = 0; i < series.size(); ++i) {
      const bool grouped = leaders[i] < series.size();
      for (const auto& [setting, runs] : occurrences_of(i).runs_by_setting) {
        StoryCounts& tally = by_setting[setting];
        tally.runs += runs;
        ++tally.distinct;
        tally.ungrouped += grouped ? 0 : runs;
        if (grouped) tally.groups.insert(leaders[i]);
      }
      if (!grouped) continue;
      by_leader[leaders[i]].runs += sum_of(occurrences_of(i).runs_by_setting);
      ++by_leader[leaders[i]].distinct;
    }
    for (const auto& [setting, tally] : by_setting) {
      counts.rows.push_back(
          {who, label(setting), tally.runs, tally.distinct, tally.groups.size(), tally.ungrouped});
    }

    std::vector<std::pair<std::int64_t, std::size_t>> ranking;
    ranking.reserve(by_leader.size());
    for (const auto& [leader, tally] : by_leader) ranking.emplace_back(-tally.runs, leader);
    std::ranges::sort(ranking);
    std::map<std::size_t, Datum> numbers;
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
      const std::size_t leader = ranking[rank].second;
      numbers[leader] = rank + 1;
      groups.rows.push_back(Row{who, rank + 1, by_leader[leader].runs, by_leader[leader].distinct} +
                            story_cells(leader));
    }
    for (std::size_t i = 0; i < std::min(series.size(), kMostSeriesListed); ++i) {
      listed.rows.push_back(
          Row{who, numbers[leaders[i]], sum_of(occurrences_of(i).runs_by_setting)} +
          story_cells(i));
    }
  }

  void add_outliers() {
    auto& rows =
        begin("outliers", {"finding", "setting", "seed", "who", "time", "detail", "command"});
    for (const auto& [run, finding, evidence] : survey_.outliers) {
      rows.push_back({finding, label(naming_.setting_of(run)), naming_.seed_of(run), evidence.who,
                      seconds_of(evidence.tick), evidence.detail,
                      replay({run, evidence.tick}, evidence.who)});
    }
    std::ranges::stable_sort(rows, {}, [](const Row& row) -> const auto& { return row[0].value; });
  }

  const Survey& survey_;
  const RunNaming& naming_;
  std::vector<Table> tables_;
  std::vector<ComparedFigure> figures_;
  std::vector<BoxOutlier> box_outliers_;
};

}  // namespace

std::vector<Table> survey_tables(const Survey& survey, const RunNaming& naming) {
  return SurveyTableBuilder(survey, naming).tables();
}

}  // namespace hamlet::report
