#pragma once

#include <string>

#include "hamlet/lab/report/report.h"

namespace hamlet::report {

/// Each throws std::runtime_error if it cannot write.
void write_page(const Report& report, const std::string& path);
void write_csv_files(const Report& report, const std::string& folder);
/// One line, in which each row is an object.
void print_json(const Report& report);

}  // namespace hamlet::report
