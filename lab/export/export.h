#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lab/batch/run_list.h"

namespace hamlet::lab {

enum class ExportFormat { kJsonLines, kCsv, kSqlite };

struct ExportOptions {
  ExportFormat format = ExportFormat::kJsonLines;
  std::vector<std::string> tables;  ///< Of export_table_names(). Only SQLite holds several.
  std::string out;                  ///< SQLite's file. Empty for standard output.
  bool names_runs = false;  ///< Rows start with `run` and the varied settings. SQLite's must.
  bool bom = false;
};

std::vector<std::string> export_table_names();
/// From a list with commas, as export_table_names() spells them. Throws InputError.
std::vector<std::string> parse_table_names(const std::string& text);

/// Writes the tables that docs/reference/export.md lists, a run after another. Logs each recording
/// that is cut, damaged or unreadable, and returns how many were damaged or unreadable. Throws
/// InputError, before it writes anything, if there is only one and it cannot be opened.
std::size_t export_runs(const RunList& list, const ExportOptions& options);

}  // namespace hamlet::lab
