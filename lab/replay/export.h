#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "engine/record/recording.h"

namespace hamlet::lab {

enum class ExportFormat { kJsonLines, kCsv };

struct ExportOptions {
  ExportFormat format = ExportFormat::kJsonLines;
  std::string table = "events";  ///< One of export_table_names().
};

std::vector<std::string> export_table_names();
/// As export_table_names() spells it. Throws InputError.
std::string parse_table_name(const std::string& text);

/// Writes one table of the whole recording; docs/reference/export.md lists them.
void export_table(Recording& recording, const ExportOptions& options, std::FILE* out);

}  // namespace hamlet::lab
