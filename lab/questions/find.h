#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "lab/batch/run_list.h"
#include "lab/questions/search.h"

namespace hamlet::lab {

struct FindResult {
  std::size_t matches = 0;
  std::size_t runs_with_matches = 0;
  std::size_t unreadable = 0;  ///< Each is named in the log, as is a run that was cut.
};

/// Searches the runs in `jobs` threads. `format` is called in any of them, and `write` gets its
/// texts one call at a time, in the order of the runs. Throws InputError for a misspelt word.
FindResult find_in_runs(const RunList& list, const Query& query, int jobs,
                        const std::function<std::string(const ListedRun&, const Match&)>& format,
                        const std::function<void(const std::string&)>& write);

}  // namespace hamlet::lab
