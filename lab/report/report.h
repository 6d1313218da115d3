#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/record/header.h"
#include "lab/report/tables.h"

namespace hamlet::report {

struct Request {
  std::string source;                 ///< A batch's folder or a recording.
  std::string analysis_file;          ///< If given, its `[analysis]` replaces the world's.
  std::vector<std::string> settings;  ///< `analysis.key=value`, laid over either.
  std::vector<std::string> only;      ///< `key=value` of a varied key; others are left out.
  std::optional<Tick> tick;           ///< From which the page shows one run moment by moment.
  int jobs = 1;
};

/// A row's place in `rates`, `means` or `distinct_outcomes`.
struct FigureName {
  std::string table;
  std::string topic;
  std::string figure;

  bool operator==(const FigureName&) const = default;
};

struct Report {
  std::string world;
  std::string source;
  bool is_batch = false;
  bool one_at_a_time = false;  ///< Each later setting differs from the first in one key.
  double seconds = 0;          ///< Of world time, in the longest run.
  std::int64_t runs = 0;       ///< Those that the figures count.
  std::int64_t failed = 0;
  std::int64_t missing = 0;
  /// The terms on which it was played: one, or a branch's in order. Of a batch, the first seed,
  /// and what its settings vary from.
  std::vector<Era> terms;
  std::size_t seeds = 1;
  // Of one run: when and why it ended, and how much of it the page shows moment by moment.
  Tick ticks = 0;
  std::string reason;
  TickRange on_page;
  analysis::Lead lead;
  std::vector<FigureName> lead_figures;
  std::vector<std::string> characters;
  std::vector<std::string> varied;
  std::vector<Combination> settings;
  std::string reference_source;
  std::vector<std::string> warnings;
  std::vector<Table> tables;  ///< Every report has the same ones, though many may be empty.
};

/// Reads the recordings, a few at a time. Throws InputError.
Report make_report(const Request& request);

}  // namespace hamlet::report
