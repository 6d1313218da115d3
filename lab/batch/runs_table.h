#pragma once

#include "hamlet/lab/batch/ledger.h"

namespace hamlet::lab {

/// Writes `runs.csv`: a row for each run in the ledger.
void write_runs_table(const BatchFolder& folder, const Ledger& ledger);

}  // namespace hamlet::lab
