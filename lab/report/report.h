#pragma once

#include <string>
#include <vector>

#include "hamlet/lab/report/table.h"

namespace hamlet::report {

struct Request {
  std::string source;                 ///< A batch's folder or a recording.
  std::string analysis_file;          ///< If given, its `[analysis]` replaces the world's.
  std::vector<std::string> settings;  ///< `analysis.key=value`, laid over either.
  std::vector<std::string> only;      ///< `key=value` of a varied key; others are left out.
  int jobs = 1;
};

/// Reads the recordings, a few at a time. Throws InputError.
Report make_report(const Request& request);

}  // namespace hamlet::report
