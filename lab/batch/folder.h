#pragma once

#include <map>
#include <string>

#include "base/output/ownership.h"
#include "lab/batch/plan.h"

namespace hamlet::lab {

/// A batch on disk. docs/reference/batches.md describes the format, which every later release must
/// open.
class BatchFolder {
 public:
  static constexpr int kVersion = 1;

  static bool is_at(const std::string& path);
  /// Throws InputError.
  static BatchFolder open(const std::string& path);
  /// Checks every combination, then makes the folder or takes up the same batch in it, perhaps
  /// with more seeds. Throws InputError if it holds anything else.
  static BatchFolder prepare(const std::string& path, const std::string& world, BatchPlan plan);
  /// As prepare(), from this folder's copies of the world and the programs.
  BatchFolder prepare_again(const std::string& path, std::size_t seeds) const;

  const std::string& path() const { return path_; }
  std::string path(const std::string& name) const { return path_ + '/' + name; }
  const BatchPlan& plan() const { return plan_; }
  /// The folder's own copy of the world, as a WORLD argument.
  std::string world() const { return path(world_file_); }
  /// The plan's, with each AgentSpeak program as the absolute path of the folder's own copy.
  std::vector<Casting> castings() const;
  static constexpr const char* kTable = "runs.csv";
  std::string table() const { return path(kTable); }
  /// Throws InputError if the user has changed the table. The caller holds the folder's lock.
  OwnedFiles own_table() const;
  /// Where the user's programs were started from.
  const std::string& working_directory() const { return working_directory_; }
  /// From the folder's top.
  std::string recording_of(std::size_t run) const {
    return "runs/" + plan_.name_of_run(run) + ".hamlet";
  }

  /// Throws InputError unless new runs would be played as the old ones were.
  void check_unchanged() const;

 private:
  struct KeptProgram {
    std::string file;  ///< From the folder's top.
    std::map<std::string, std::string> digests;

    bool operator==(const KeptProgram&) const = default;
  };

  /// `castings` say where the plan's programs are to be read.
  static BatchFolder prepare(const std::string& path, const std::string& world, BatchPlan plan,
                             const std::vector<Casting>& castings);
  std::string manifest() const;
  void refuse_unless_extended_by(const BatchFolder& wanted) const;

  std::string path_;
  BatchPlan plan_;
  std::string world_file_;
  /// By file. A built-in world brings all its files, of which its copy may read only some.
  std::map<std::string, std::string> digests_;
  std::map<std::string, KeptProgram> programs_;  ///< By seat.
  std::string working_directory_;
  std::string hamlet_version_;
  std::int32_t rules_version_ = 0;
};

}  // namespace hamlet::lab
