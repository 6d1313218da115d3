#pragma once

#include <cstdio>
#include <string>

#include "hamlet/server/record/recording.h"

namespace hamlet::lab {

enum class ExportFormat { kJsonLines, kCsv };

/// Writes a row for each event in the rest of the recording. docs/recordings.md lists them.
void export_events(Recording& recording, ExportFormat format, std::FILE* out);

}  // namespace hamlet::lab
