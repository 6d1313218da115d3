#include "lab/export/export.h"

#include <algorithm>
#include <cstdio>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/jobs/progress.h"
#include "base/log.h"
#include "base/output/csv.h"
#include "engine/record/recording.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/export/tables.h"

namespace hamlet::lab {
namespace {

constexpr const char* kRunsTable = "runs";
constexpr std::size_t kMostOutcomeColumns = 1000;

/// Before each outcome's own.
Columns fixed_run_columns() {
  return {{"world"},
          {"seed", Column::kInteger},
          {"ticks", Column::kInteger, true},
          {"complete", Column::kFlag, true},
          {"reason"},
          {"recording", Column::kText, true}};
}

/// The type of a column whose values are known only as JSON.
class InferredType {
 public:
  void add(const Json& value) {
    const Column::Type own = value.is_boolean()          ? Column::kFlag
                             : value.is_number_integer() ? Column::kInteger
                             : value.is_number()         ? Column::kNumber
                                                         : Column::kText;
    const auto is_numeric = [](Column::Type type) { return type <= Column::kNumber; };
    const bool are_numbers = type_ && is_numeric(*type_) && is_numeric(own);
    type_ = type_.value_or(own) == own ? own : are_numbers ? Column::kNumber : Column::kText;
  }

  Column::Type type() const { return type_.value_or(Column::kText); }

  Value cell_of(const Json& value) const {
    switch (type()) {
      case Column::kFlag:
        return value.get<bool>();
      case Column::kInteger:
        return value.get<std::int64_t>();
      case Column::kNumber:
        return value.get<double>();
      default:
        return value.is_string() ? value.get<std::string>() : line_of(value);
    }
  }

 private:
  std::optional<Column::Type> type_;
};

/// Keeps users' names apart from the tables' own, in any letter case, as SQL needs.
class ColumnNames {
 public:
  ColumnNames() {
    for (const Column& column : fixed_run_columns()) taken_.insert(column.name);
  }

  void reserve(const std::string& name) { taken_.insert(name); }

  /// As in `runs.csv`, a name that is taken gets the prefix.
  std::string claim(std::string name, const std::string& prefix) {
    while (!taken_.insert(lower(name)).second) name.insert(0, prefix);
    return name;
  }

 private:
  std::set<std::string> taken_{"run"};
};

/// The columns that tell runs apart: `run`, and each varied key.
class RunLabels {
 public:
  explicit RunLabels(const RunList& list) : types_(list.varied.size()) {
    ColumnNames names;
    for (const TableKind& kind : table_kinds()) {
      for (const Column& column : kind.columns) names.reserve(column.name);
    }
    // The further members of events in JSON Lines.
    for (const char* name : {"addressed", "attributes", "before", "cells", "emotions", "heard_by",
                             "holds", "item", "values", "variables"}) {
      names.reserve(name);
    }
    for (std::size_t i = 0; i < types_.size(); ++i) {
      bool is_always_set = true;
      for (const ListedRun& run : list.runs) {
        is_always_set = is_always_set && !run.settings[i].empty();
        if (!run.settings[i].empty()) types_[i].add(parse(run.settings[i]));
      }
      columns_.push_back({names.claim(list.varied[i], "vary."), types_[i].type(), is_always_set});
    }
  }

  const Columns& columns() const { return columns_; }

  Row of(const ListedRun& run) const {
    Row row{run.name};
    for (std::size_t i = 0; i < types_.size(); ++i) {
      const std::string& text = run.settings[i];
      if (text.empty()) {
        row.emplace_back();
      } else {
        row.emplace_back(types_[i].type() == Column::kText ? text : types_[i].cell_of(parse(text)));
      }
    }
    return row;
  }

 private:
  /// What is no number or flag counts as text.
  static Json parse(const std::string& text) {
    Json value = Json::parse(text, nullptr, false);
    const std::optional<double> number = parse_number(text);
    // JSON lacks such spellings as `.5`.
    const bool is_fraction = number && text.find('.') != std::string::npos;
    return value.is_discarded() && is_fraction ? Json(*number) : value;
  }

  std::vector<InferredType> types_;
  Columns columns_{{"run", Column::kText, true}};
};

/// The table `runs`. Its columns are known only once the last run has been read.
class RunSummaries {
 public:
  void add(const RecordingHeader& header, Tick ticks, const Ending& ending) {
    RunRow& run = add_unread(ending.reason);
    run.world = header.world;
    run.seed = static_cast<std::int64_t>(header.seed);
    run.ticks = ticks;
    run.complete = ending.complete;
    // Half a run's figures would slip into a mean unnoticed.
    if (!ending.complete) return;
    const Json outcomes = json_of(ending.outcome);
    run.outcomes = line_of(outcomes);
    const Json stored = Json::parse(run.outcomes);
    for (const auto& outcome : stored.items()) {
      if (!outcome.value().is_null()) note_outcome(outcome.key(), outcome.value());
    }
  }

  struct RunRow {
    std::string reason;
    std::optional<Value> world;
    std::optional<Value> seed;
    Tick ticks = 0;
    bool complete = false;
    std::string outcomes = "{}";  ///< As JSON, which takes the least room.
  };

  RunRow& add_unread(const std::string& reason) { return runs_.emplace_back(RunRow{reason}); }

  void write(const RunList& list, const RunLabels& labels, TableWriter& writer) const {
    ColumnNames names;
    Columns columns = labels.columns();
    for (const Column& column : columns) names.reserve(lower(column.name));
    for (const Column& column : fixed_run_columns()) columns.push_back(column);
    for (const auto& [name, type] : outcomes_) {
      columns.push_back({names.claim(name, "outcome."), type.type()});
    }
    if (has_too_many_) log::warning("runs has only the first {} outcomes", kMostOutcomeColumns);
    const RowSink sink = writer.begin(kRunsTable, columns);
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const RunRow& run = runs_[i];
      Row row = labels.of(list.runs[i]);
      row.insert(row.end(),
                 {run.world, run.seed, run.ticks, run.complete, run.reason, list.runs[i].path});
      const Json outcomes = Json::parse(run.outcomes);
      for (const auto& [name, type] : outcomes_) {
        const Json value = outcomes.value(name, Json());
        row.push_back(value.is_null() ? std::nullopt : std::optional(type.cell_of(value)));
      }
      sink(row);
    }
  }

 private:
  struct OutcomeColumn {
    std::string name;
    InferredType type;
  };

  void note_outcome(const std::string& name, const Json& value) {
    const auto known = std::ranges::find(outcomes_, name, &OutcomeColumn::name);
    if (known != outcomes_.end()) {
      known->type.add(value);
    } else if (outcomes_.size() < kMostOutcomeColumns) {
      outcomes_.emplace_back(OutcomeColumn{name}).type.add(value);
    } else {
      has_too_many_ = true;
    }
  }

  std::vector<RunRow> runs_;
  std::vector<OutcomeColumn> outcomes_;
  bool has_too_many_ = false;
};

class Exporter {
 public:
  Exporter(const RunList& list, const ExportOptions& options)
      : list_(list), options_(options), labels_(list) {}

  std::size_t run() && {
    // A pipe can be opened only once.
    std::optional<Recording> recording;
    if (list_.runs.size() == 1) recording.emplace(list_.runs[0].path);
    begin_tables();
    {
      // Rows on a terminal show progress by themselves.
      std::optional<Progress> progress;
      if (!options_.out.empty() && !recording) progress.emplace(0, list_.runs.size());
      std::size_t done = 0;
      for (const ListedRun& run : list_.runs) {
        if (std::ferror(stdout) != 0) break;
        if (recording || open(run, recording)) read(run, *recording);
        recording.reset();
        if (progress) progress->show(++done, errors_);
      }
    }
    if (summaries_) summaries_->write(list_, labels_, *writer_);
    writer_->finish();
    return errors_;
  }

 private:
  using TableMaker = std::function<std::unique_ptr<TableBuilder>(const RecordingHeader&)>;

  void begin_tables() {
    const ExportFormat format = options_.format;
    writer_ = format == ExportFormat::kSqlite ? sqlite_writer(options_.out)
              : format == ExportFormat::kCsv  ? csv_writer(stdout)
                                              : json_lines_writer(stdout);
    if (options_.bom) std::fwrite(kByteOrderMark.data(), 1, kByteOrderMark.size(), stdout);
    if (is_listed(options_.tables, kRunsTable)) summaries_.emplace();
    for (const TableKind& kind : table_kinds()) {
      if (!is_listed(options_.tables, kind.name)) continue;
      const bool is_free_form = format == ExportFormat::kJsonLines && kind.name == "events";
      makers_.push_back(is_free_form ? begin_event_objects() : begin_table(kind));
    }
  }

  TableMaker begin_table(const TableKind& kind) {
    Columns columns = options_.names_runs ? labels_.columns() : Columns();
    columns.insert(columns.end(), kind.columns.begin(), kind.columns.end());
    return [this, &kind, sink = writer_->begin(kind.name, columns)](const RecordingHeader& header) {
      return kind.make(header, [this, &sink, row = run_labels_](const Row& cells) mutable {
        row.resize(run_labels_.size() + cells.size());
        std::ranges::copy(cells, row.begin() + std::ssize(run_labels_));
        sink(row);
      });
    };
  }

  TableMaker begin_event_objects() {
    return [this](const RecordingHeader&) {
      Json labels = Json::object();
      for (std::size_t i = 0; i < run_labels_.size(); ++i) {
        const std::optional<Value>& label = run_labels_[i];
        labels[labels_.columns()[i].name] = label ? json_of(*label) : Json();
      }
      std::string start = line_of(labels);
      start.pop_back();
      if (!labels.empty()) start += ',';
      return make_event_objects([start](const Json& row) {
        std::fputs((line_of(row).replace(0, 1, start) + '\n').c_str(), stdout);
      });
    };
  }

  bool open(const ListedRun& run, std::optional<Recording>& recording) {
    try {
      recording.emplace(run.path);
    } catch (const InputError& error) {
      ++errors_;
      log::error("{}", error.what());
      if (summaries_) summaries_->add_unread(error.what());
    }
    return recording.has_value();
  }

  void read(const ListedRun& run, Recording& recording) {
    if (options_.names_runs) run_labels_ = labels_.of(run);
    std::vector<std::unique_ptr<TableBuilder>> tables;
    tables.reserve(makers_.size());
    for (const TableMaker& make : makers_) tables.push_back(make(recording.header()));
    Tick ticks = 0;
    for (Frame frame; std::ferror(stdout) == 0 && recording.next(frame); ticks = frame.tick) {
      for (const auto& table : tables) table->take(frame);
    }
    for (const auto& table : tables) table->finish();
    if (std::ferror(stdout) != 0) return;

    Ending ending = recording.ending().value_or(Ending{false, "the recording is incomplete"});
    if (!recording.damage().empty()) {
      ++errors_;
      ending.reason = recording.damage();
      log::error("{}: {}", run.path, ending.reason);
    } else if (!recording.ending()) {
      log::warning("{} is incomplete, and was exported up to tick {}", run.path, ticks);
    } else if (!ending.complete && list_.runs.size() > 1) {
      log::warning("{}: the run was cut short at tick {}: {}", run.path, ticks, ending.reason);
    }
    if (summaries_) summaries_->add(recording.header(), ticks, ending);
  }

  const RunList& list_;
  const ExportOptions& options_;
  RunLabels labels_;
  std::unique_ptr<TableWriter> writer_;
  std::vector<TableMaker> makers_;
  std::optional<RunSummaries> summaries_;
  Row run_labels_;  ///< Of the run that is being read.
  std::size_t errors_ = 0;
};

}  // namespace

std::vector<std::string> export_table_names() {
  std::vector<std::string> names;
  for (const TableKind& kind : table_kinds()) names.push_back(kind.name);
  names.emplace_back(kRunsTable);
  return names;
}

std::vector<std::string> parse_table_names(const std::string& text) {
  const std::vector<std::string> names = export_table_names();
  std::vector<std::string> chosen;
  for (const std::string_view piece : split(text, ',')) {
    const std::string name = lower(trim(piece));
    if (!is_listed(names, name)) {
      throw InputError(fmt::format("expected one of {}, got {}{}", join(names, ", "), quote(piece),
                                   did_you_mean(name, names)));
    }
    if (!is_listed(chosen, name)) chosen.push_back(name);
  }
  return chosen;
}

std::size_t export_runs(const RunList& list, const ExportOptions& options) {
  return Exporter(list, options).run();
}

}  // namespace hamlet::lab
