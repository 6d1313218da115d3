#pragma once

#include <string>
#include <vector>

namespace hamlet::lab {

struct ListedRun {
  /// The recording's file name without its ending. Where two are alike, its path without that.
  std::string name;
  std::string path;
  /// One for each of RunList::varied, as the user wrote it. Empty if its batch did not vary that.
  std::vector<std::string> settings;
};

struct RunList {
  std::vector<std::string> varied;  ///< Every key that any of the batches varies.
  std::vector<ListedRun> runs;      ///< Never empty. A file that is named twice is listed once.
  /// Of a batch's runs that failed, or that are not listed. The caller shows them.
  std::vector<std::string> warnings;
};

/// The runs in recordings, batches and plain folders of `*.hamlet` files, in the order given.
/// Throws InputError for a path that is none of those, and for a folder without recordings.
/// A `.hamlet` file is not opened here, so the caller must report one that is missing or damaged.
RunList list_runs(const std::vector<std::string>& paths);

}  // namespace hamlet::lab
