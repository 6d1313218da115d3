#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/descriptor.h"

/// The results of a batch, a roster or a tournament, a line each, under `results` in its folder.
namespace hamlet {

/// A new file. Each writer has its own, so that a shared disk needs no locks. The methods throw
/// std::system_error.
class Journal {
 public:
  Journal(const std::string& folder, const std::string& prefix);
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  /// `line` has its ending.
  void append(const std::string& line);
  /// Call it often. It syncs what was appended, at most twice a second.
  void sync_if_due();

 private:
  std::string failure_;
  Descriptor file_;
  bool has_unsynced_ = false;
  std::chrono::steady_clock::time_point last_sync_;
};

/// Follows the journals whose names start with a prefix, which others may still be writing.
class JournalReader {
 public:
  struct Position {
    std::uint32_t journal = 0;
    std::int64_t offset = 0;
  };

  JournalReader(const std::string& folder, std::string prefix);

  /// Gives each line that is new since the last call, but not a last one that is cut short.
  void read_new(const std::function<void(const std::string&, Position)>& take);
  const std::string& path_of(std::uint32_t journal) const { return journals_[journal].path; }

 private:
  struct Source {
    std::string path;
    std::int64_t bytes_read = 0;
  };

  std::string results_;
  std::string prefix_;
  std::set<std::string> names_;
  std::vector<Source> journals_;
};

}  // namespace hamlet
