#include "lab/batch/runs_table.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/output/csv.h"
#include "lab/run/json.h"

namespace hamlet::lab {
namespace {

std::string cell_of(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : line_of(json_of(value));
}

/// The columns that depend on what the runs gave.
struct ResultColumns {
  std::vector<std::string> outcomes;
  std::set<std::string> figures;
  RunningTotals totals;

  void add(const RunRecord& record) {
    for (const Attribute& outcome : record.summary.ending.outcome) {
      if (std::ranges::count(outcomes, outcome.name) == 0) outcomes.push_back(outcome.name);
    }
    for (const auto& [name, value] : record.figures.values) {
      if (figures.size() < Figures::kMost) figures.insert(name);
    }
    if (record.summary.ending.complete) totals.add(record.figures);
  }
};

std::vector<std::string> header_of(const BatchPlan& plan, const ResultColumns& columns) {
  std::vector<std::string> header{"seed", "hash"};
  const std::vector<std::string> last{"complete", "ticks", "failure", "recording"};
  // A world may have a setting or an outcome called `ticks`, say.
  const auto add = [&](const std::string& name, const std::string& family) {
    const bool taken = std::ranges::count(header, name) + std::ranges::count(last, name) != 0;
    header.push_back(taken ? family + '.' + name : name);
  };
  for (const Sweep& sweep : plan.sweeps) add(sweep.key, "vary");
  for (const std::string& name : columns.outcomes) add(name, "outcome");
  for (const std::string& name : columns.figures) add(name, "figure");
  for (const MessageKind kind : kMessageKinds) {
    for (const char* count : {"sent", "lost"}) {
      add(fmt::format("{}.{}", count, name_of(kind)), "messages");
    }
  }
  header.insert(header.end(), last.begin(), last.end());
  return header;
}

std::vector<std::string> row_of(const BatchFolder& folder, const ResultColumns& columns,
                                const RunRecord& record) {
  const Summary& summary = record.summary;
  const Ending& ending = summary.ending;
  std::vector<std::string> row = folder.plan().values(folder.plan().combination_of(record.run));
  row.insert(row.begin(), {std::to_string(summary.seed), fmt::format("{:016x}", summary.hash)});
  const std::size_t first_result = row.size();
  for (const std::string& name : columns.outcomes) {
    const auto found = std::ranges::find(ending.outcome, name, &Attribute::name);
    row.push_back(found == ending.outcome.end() ? "" : cell_of(found->value));
  }
  Figures figures = record.figures;
  columns.totals.fill_in(figures, summary);
  for (const std::string& name : columns.figures) {
    const auto found = figures.values.find(name);
    row.push_back(found == figures.values.end() ? "" : fmt::format("{}", found->second));
  }
  for (const auto& [sent, lost] : summary.messages) {
    row.insert(row.end(), {std::to_string(sent), std::to_string(lost)});
  }
  if (!ending.complete) {
    // Half a run's figures would slip into a mean unnoticed.
    row[1].clear();
    std::fill(row.begin() + static_cast<std::ptrdiff_t>(first_result), row.end(), "");
  }
  row.insert(row.end(), {ending.complete ? "true" : "false", std::to_string(summary.ticks),
                         ending.complete ? "" : ending.reason,
                         record.recording_bytes == 0 ? "" : folder.recording_of(record.run)});
  return row;
}

/// So that a table of some of the runs cannot pass for all of them.
std::vector<std::string> row_of_missing(const BatchPlan& plan, std::size_t run, std::size_t width) {
  std::vector<std::string> row = plan.values(plan.combination_of(run));
  row.insert(row.begin(), {std::to_string(plan.seed_of(run)), ""});
  const std::vector<std::string> last{"false", "", "no result yet", ""};
  row.resize(width - last.size());
  row.insert(row.end(), last.begin(), last.end());
  return row;
}

void write_rows(const BatchFolder& folder, const Ledger& ledger, const OwnedFiles::Sink& write) {
  ResultColumns columns;
  ledger.for_each([&](const RunRecord& record) { columns.add(record); });
  const std::vector<std::string> header = header_of(folder.plan(), columns);
  write(csv_line(header));
  std::size_t next = 0;
  const auto write_missing_before = [&](std::size_t run) {
    for (; next < run; ++next) {
      write(csv_line(row_of_missing(folder.plan(), next, header.size())));
    }
  };
  ledger.for_each([&](const RunRecord& record) {
    write_missing_before(record.run);
    write(csv_line(row_of(folder, columns, record)));
    ++next;
  });
  write_missing_before(folder.plan().runs());
}

}  // namespace

void write_runs_table(const BatchFolder& folder, const Ledger& ledger) {
  folder.own_table().write(BatchFolder::kTable,
                           [&](const auto& write) { write_rows(folder, ledger, write); });
}

}  // namespace hamlet::lab
