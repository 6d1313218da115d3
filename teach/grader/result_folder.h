#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/jobs/journal.h"
#include "base/output/ownership.h"
#include "lab/run/json.h"
#include "teach/grader/kit.h"

namespace hamlet::course {

/// Nobody can guess it.
std::uint64_t fresh_seed();
/// Of a world's files and of any further text.
std::string world_digest(const WorldSource& world, std::string_view more);

/// The folder of a roster or a tournament. As in a batch's, a manifest has the plan, journals have
/// each result as it came, and the tables are made from those. So the same command goes on from
/// wherever it was stopped. docs/reference/grading.md describes the files.
class ResultFolder {
 public:
  static constexpr int kVersion = 1;

  struct Table {
    std::string name;
    std::function<std::string()> make;
  };

  struct Work {
    std::function<std::optional<std::size_t>()> next;
    /// Runs in a worker. If that dies, or it throws TaskAbandoned, it is tried again.
    std::function<lab::Json(std::size_t)> play;
    std::function<void(const lab::Json&)> take;
    /// Such as "Ada's mark".
    std::function<std::string(std::size_t)> describe;
  };

  /// Locks it. `kind` is "roster" or "tournament". A task of a Slurm array takes no lock, writes
  /// no tables, and reads only its own journals. Throws InputError.
  ResultFolder(fs::path path, std::string kind, const std::string& command,
               std::vector<Table> tables, std::string slurm_task = "");

  /// The manifest, or null if the folder has none. It needs no lock. Throws InputError.
  static lab::Json read_plan(const fs::path& path, const std::string& kind,
                             const std::string& command);

  const fs::path& path() const { return path_; }
  /// The manifest, or null if the folder has none yet.
  const lab::Json& plan() const { return plan_; }
  /// Whether a file of that name would be in the way of the folder's own.
  bool is_reserved(const std::string& name) const;

  /// Throws InputError if there are any, or if another version of Hamlet began the folder.
  void refuse_differences(std::vector<std::string> differences) const;
  /// Throws InputError if there is something of that name.
  void refuse_if_taken(const std::string& name) const;
  void keep_plan(const lab::Json& plan);

  /// Gives the lines that are new since the last call. One that `take` cannot read is passed over.
  void read_results(const std::function<void(const lab::Json&)>& take);
  /// Keeps the tables up to date meanwhile. Gives why some work is left undone, or nothing.
  std::string run(const Work& work, int jobs);
  void write_tables();
  /// Call it often. It writes them a while after a result has come.
  void write_tables_if_due();

 private:
  using Clock = std::chrono::steady_clock;

  void note_result();
  std::string manifest_name() const { return kind_ + ".json"; }
  std::string journal_prefix() const;

  fs::path path_;
  std::string kind_;
  std::vector<Table> tables_;
  std::string slurm_task_;
  std::optional<FolderLock> lock_;
  std::optional<OwnedFiles> files_;
  lab::Json plan_;
  std::optional<JournalReader> reader_;
  std::optional<Clock::time_point> tables_due_;
  Clock::duration tables_pause_ = std::chrono::seconds(1);
};

}  // namespace hamlet::course
