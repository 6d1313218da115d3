#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/jobs/journal.h"
#include "lab/batch/figures.h"
#include "lab/batch/folder.h"

namespace hamlet::lab {

/// What a batch keeps of one run beside its recording.
struct RunRecord {
  std::size_t run = 0;
  Summary summary;  ///< Of the agents, only their names and emotions.
  Figures figures;
  std::int64_t recording_bytes = 0;  ///< 0 if there is no recording.
};

/// One line of a journal, with its ending.
std::string journal_line(const BatchPlan& plan, const RunRecord& record);

/// Which runs the journals hold. A line that is cut short, or whose recording is, does not count.
class Ledger {
 public:
  enum class Recordings { kChecked, kUnchecked };

  /// Reads the journals whose names start with `prefix`.
  explicit Ledger(const BatchFolder& folder, std::string prefix = "",
                  Recordings recordings = Recordings::kChecked);

  /// Reads what has been added since.
  void refresh();
  /// Counts the failed runs as missing until they are written anew.
  void forget_failures();

  bool has(std::size_t run) const { return entries_[run].offset >= 0; }
  std::vector<std::size_t> missing() const;
  std::size_t complete() const;
  std::size_t failed() const;

  /// In the order of their runs.
  void for_each(const std::function<void(const RunRecord&)>& visit) const;

 private:
  struct Entry {
    std::int64_t offset = -1;
    std::uint32_t journal = 0;
    bool complete = false;
  };

  const BatchFolder& folder_;
  Recordings recordings_;
  JournalReader journals_;
  std::vector<Entry> entries_;
};

}  // namespace hamlet::lab
