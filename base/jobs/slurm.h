#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "base/process/interruption.h"

/// Playing numbered runs as Slurm job arrays, whose tasks write journals into a shared folder.
namespace hamlet {

struct SlurmOptions {
  bool is_wanted = false;
  std::vector<std::string> sbatch;  ///< Passed on as they are.
  std::size_t runs_per_task = 0;
  std::string task;  ///< In a task of an array: ARRAY-INDEX, such as "1-17".
};

struct RunCounts {
  std::size_t done = 0;
  std::size_t failed = 0;  ///< Among those done.
  std::size_t total = 0;
};

struct SlurmWork {
  std::string folder;
  /// A task runs this program with this subcommand, the folder, these options, `--task` and
  /// `--jobs`.
  std::string subcommand;
  std::vector<std::string> task_options;
  std::string noun;  ///< What the user calls the runs, such as "matches".
  /// Reads what the tasks have added to their journals.
  std::function<RunCounts()> refresh;
  /// The runs that have no result, and can be played now.
  std::function<std::vector<std::size_t>()> missing;
};

/// Waits for the job array that an earlier command left in the queue, if there is one.
void await_slurm_job(const SlurmWork& work, Interruption& interruption);

/// Submits the missing runs as a job array and waits, then again for what is missing then, until
/// two arrays in a row have added nothing. An interruption leaves the array running.
void play_on_slurm(const SlurmWork& work, const SlurmOptions& options, Interruption& interruption);

/// The runs that a task was given, each below `total`. Slurm may start a task again, after a node
/// fails or a more urgent job takes it, so its own journals may hold some. Throws InputError.
std::vector<std::size_t> runs_of_slurm_task(const std::string& folder, const std::string& task,
                                            std::size_t total);

}  // namespace hamlet
