#include <algorithm>

#include "hamlet/lab/report/tables.h"
#include "hamlet/proto/text.h"

namespace hamlet::report {
namespace {

using namespace analysis;
using Columns = std::vector<std::string>;

constexpr std::size_t kMostGroups = 200;
constexpr std::size_t kMostSeriesListed = 200;

template <class Item>
std::vector<Item> operator+(std::vector<Item> first, const std::vector<Item>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Row row_of(const Key& key) { return {key.begin(), key.end()}; }
Row row_of(const Estimate& estimate) { return {estimate.value, estimate.low, estimate.high}; }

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

class Tabulator {
 public:
  Tabulator(const Survey& survey, const Catalogue& catalogue)
      : survey_(survey), catalogue_(catalogue) {}

  std::vector<Table> tables() && {
    add_rates();
    add_means();
    add_joint_feelings();
    add_losses();
    add_emotions();
    add_courses();
    add_counts("actions", {"who", "action", "whom"}, survey_.actions);
    add_counts("proposals", {"who", "proposal", "whom", "answer"}, survey_.proposals);
    add_counts("action_pairs", {"who", "first", "second", "proposals", "suspicion"},
               survey_.action_pairs);
    add_counts("responses", {"who", "action", "whom", "response"}, survey_.responses);
    add_counts("scene_counts", {"who", "scene"}, survey_.scenes);
    add_counts("scene_actions", {"who", "scene", "action"}, survey_.scene_actions);
    add_counts("scene_pairs", {"who", "first", "second", "suspicion"}, survey_.scene_pairs);
    add_boxes("scene_durations", {"who", "scene"}, survey_.durations);
    add_boxes("scene_feeling_changes", {"who", "scene", "whom"}, survey_.scene_changes);
    add_boxes("scene_end_feelings", {"who", "scene", "whom"}, survey_.scene_feelings);
    add_boxes("event_feeling_changes", {"who", "event", "whom"}, survey_.event_changes);
    add_boxes("gaps", {"who"}, survey_.gaps);
    add_stories();
    add_outliers();
    return std::move(tables_);
  }

 private:
  std::vector<Row>& begin(std::string name, Columns columns) {
    return tables_.emplace_back(Table{std::move(name), std::move(columns)}).rows;
  }

  std::string label(std::size_t setting) const { return catalogue_.combination(setting).label; }
  std::string replay(Occasion seen) const { return catalogue_.replay(seen.run, seen.tick); }

  /// The change from the first setting, or empty cells for that one.
  static Row change_from(std::optional<Estimate>& first, const Estimate& estimate) {
    if (first) return row_of(difference(estimate, *first));
    first = estimate;
    return Row(3);
  }

  /// Outcomes that are texts count as rates, unless every run has the same.
  std::vector<Listing<Share>::Entry> all_rates() const {
    std::vector<Listing<Share>::Entry> entries = survey_.rates.entries();
    for (const auto& [topic, name, hits] : survey_.categories.entries()) {
      if (name.starts_with("ends because") && sum_of(hits) == sum_of(survey_.runs)) continue;
      entries.push_back({topic, name});
      for (const auto& [setting, runs] : survey_.runs) {
        entries.back().by_setting[setting] = {hits.contains(setting) ? hits.at(setting) : 0, runs};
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
      for (const auto& [setting, share] : by_setting) {
        const Estimate rate = percentage(share.hits, share.trials);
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
      for (const auto& [setting, values] : by_setting) {
        const Moments& moments = values.moments();
        rows.push_back(Row{name_of(topic), name, label(setting), moments.count()} +
                       row_of(moments.mean()) + change_from(first, moments.mean()) +
                       Row{moments.deviation(), values.least().value, values.quantile(0.5),
                           values.most().value});
      }
    }
  }

  void add_joint_feelings() {
    auto& rows = begin("end_feelings", {"who", "whom", "band", "and_who", "and_whom", "and_band",
                                        "count", "percent", "low", "high"});
    const std::int64_t runs = sum_of(survey_.runs);
    for (const auto& [keys, count] : survey_.joint_feelings) {
      rows.push_back(row_of(keys.first + keys.second) + Row{count} +
                     row_of(percentage(count, runs)));
    }
    if (rows.empty()) return;
    auto& bands = begin("bands", {"band", "feeling"});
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
    auto& by_name = begin("message_loss", Columns{"message"} + figures);
    for (const auto& [key, share] : survey_.losses) by_name.push_back(row_of(key) + cells(share));
  }

  void add_emotions() {
    auto& rows = begin("emotions", {"who", "emotion", "setting", "mean", "low", "high"});
    for (const auto& [key, times] : survey_.emotions) {
      rows.push_back(row_of(key.second) + Row{label(key.first)} +
                     row_of(times.padded_to(survey_.runs.at(key.first)).mean()));
    }
  }

  void add_courses() {
    if (survey_.stories_read < 2) return;
    auto& rows = begin("levels_over_time",
                       {"who", "group", "name", "setting", "time", "runs", "mean", "low", "high"});
    const bool pooled = survey_.settings > Survey::kMostSettingsOverTime;
    for (const auto& [key, values] : survey_.courses) {
      const std::vector<std::int64_t>& running = survey_.runs_over_time.at(key.first);
      const Row subject = row_of(key.second) + Row{pooled ? "" : label(key.first)};
      for (std::size_t i = 0; i < values.size(); ++i) {
        rows.push_back(subject +
                       Row{seconds_of(static_cast<Tick>(i) * survey_.time_step), running[i]} +
                       row_of(values[i].padded_to(running[i]).mean()));
      }
    }
  }

  void add_counts(std::string name, const Columns& keys, const std::map<Key, Count>& counts) {
    auto& rows = begin(std::move(name), keys + Columns{"count", "runs", "example"});
    for (const auto& [key, count] : counts) {
      rows.push_back(row_of(key) + Row{count.times, count.runs, replay(count.first)});
    }
  }

  void add_boxes(std::string name, const Columns& keys, const std::map<Key, Distribution>& boxes) {
    auto& rows = begin(std::move(name), keys + Columns{"count", "mean", "least", "low_whisker",
                                                       "q1", "median", "q3", "high_whisker", "most",
                                                       "beyond_whiskers", "least_at", "most_at"});
    for (const auto& [key, values] : boxes) {
      const Box box = values.box();
      rows.push_back(row_of(key) + Row{values.moments().count(), values.moments().mean().value,
                                       values.least().value, box.low_whisker, box.first_quartile,
                                       box.median, box.third_quartile, box.high_whisker,
                                       values.most().value, box.beyond, replay(values.least().seen),
                                       replay(values.most().seen)});
    }
  }

  void add_stories() {
    Table counts{"story_counts", {"who", "setting", "runs", "distinct", "groups", "ungrouped"}};
    Table groups{"story_groups", {"who", "group", "runs", "distinct", "story", "example"}};
    Table series{"stories", {"who", "group", "runs", "story", "example"}};
    for (const auto& [who, repertoire] : survey_.repertoires) {
      if (!repertoire.steps.empty()) add_repertoire(who, repertoire, counts, groups, series);
    }
    tables_.insert(tables_.end(), {std::move(counts), std::move(groups), std::move(series)});
  }

  void add_repertoire(const std::string& who, const Repertoire& repertoire, Table& counts,
                      Table& groups, Table& listed) const {
    // The commonest come first, so that they lead the groups.
    std::vector<const Series*> series;
    series.reserve(repertoire.tellings.size());
    for (const auto& [steps, telling] : repertoire.tellings) series.push_back(&steps);
    const auto telling_of = [&](std::size_t index) -> const Repertoire::Telling& {
      return repertoire.tellings.at(*series[index]);
    };
    std::ranges::sort(series, {}, [&](const Series* steps) {
      const Repertoire::Telling& telling = repertoire.tellings.at(*steps);
      return std::pair(-sum_of(telling.runs_by_setting), telling.first_run);
    });
    const auto leaders = group_similar(series, survey_.spec.similar, kMostGroups);
    const auto story_cells = [&](std::size_t index) {
      std::vector<std::string> steps;
      for (const char32_t number : *series[index]) steps.push_back(repertoire.steps[number]);
      return Row{join(steps, " > "), replay({telling_of(index).first_run, 1})};
    };

    struct Tally {
      std::int64_t runs = 0;
      std::int64_t distinct = 0;
      std::int64_t ungrouped = 0;
      std::set<std::size_t> groups;
    };
    std::map<std::size_t, Tally> by_setting;
    std::map<std::size_t, Tally> by_leader;
    for (std::size_t i = 0; i < series.size(); ++i) {
      const bool grouped = leaders[i] < series.size();
      for (const auto& [setting, runs] : telling_of(i).runs_by_setting) {
        Tally& tally = by_setting[setting];
        tally.runs += runs;
        ++tally.distinct;
        tally.ungrouped += grouped ? 0 : runs;
        if (grouped) tally.groups.insert(leaders[i]);
      }
      if (!grouped) continue;
      by_leader[leaders[i]].runs += sum_of(telling_of(i).runs_by_setting);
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
      listed.rows.push_back(Row{who, numbers[leaders[i]], sum_of(telling_of(i).runs_by_setting)} +
                            story_cells(i));
    }
  }

  void add_outliers() {
    auto& rows =
        begin("outliers", {"finding", "setting", "seed", "who", "time", "detail", "command"});
    for (const auto& [run, finding, evidence] : survey_.outliers) {
      rows.push_back({finding, label(catalogue_.setting_of(run)), catalogue_.seed_of(run),
                      evidence.who, seconds_of(evidence.tick), evidence.detail,
                      replay({run, evidence.tick})});
    }
    std::ranges::stable_sort(rows, {}, [](const Row& row) -> const auto& { return row[0].value; });
  }

  const Survey& survey_;
  const Catalogue& catalogue_;
  std::vector<Table> tables_;
};

}  // namespace

std::vector<Table> survey_tables(const Survey& survey, const Catalogue& catalogue) {
  return Tabulator(survey, catalogue).tables();
}

}  // namespace hamlet::report
