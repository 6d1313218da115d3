#include "hamlet/lab/batch/slurm.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <sys/wait.h>

#include "hamlet/lab/batch/output.h"
#include "hamlet/lab/batch/progress.h"
#include "hamlet/lab/run/child.h"
#include "hamlet/proto/files.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet::lab {
namespace {

using namespace std::chrono_literals;

constexpr const char* kQueuedJobFile = "slurm/queued-job";
/// Slurm's default MaxArraySize allows no more.
constexpr std::size_t kMostTasks = 1000;
/// Starting a task costs Slurm about a second.
constexpr std::size_t kUsualRunsPerTask = 50;
constexpr std::size_t kMostListBytes = std::size_t{16} << 20U;
constexpr int kMostBarrenArrays = 2;
constexpr int kMostUnansweredPolls = 10;
constexpr std::chrono::milliseconds kLongestPause = 30s;

struct Reply {
  int status = 0;
  std::string text;  ///< Standard output and standard error.
};

Reply ask(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) line += shell_word(word) + ' ';
  // NOLINTNEXTLINE(bugprone-command-processor): each word is quoted.
  std::FILE* pipe = ::popen((line + "2>&1 </dev/null").c_str(), "re");
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command[0]);
  std::string text;
  std::array<char, 4096> buffer{};
  while (std::fgets(buffer.data(), buffer.size(), pipe) != nullptr) text += buffer.data();
  const int status = ::pclose(pipe);
  constexpr int kNotFound = 127;
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) {
    throw InputError(fmt::format("Slurm's {} is not on the PATH", command[0]));
  }
  return {status, std::string(trim(text))};
}

std::string list_of(const BatchFolder& folder, const std::string& task) {
  return folder.path("slurm/" + task + ".runs");
}

/// Writes each task's list of runs, and returns how many tasks there are.
std::size_t share_out(const BatchFolder& folder, int array, const std::vector<std::size_t>& runs,
                      std::size_t runs_per_task) {
  const std::size_t each = std::max(runs_per_task == 0 ? kUsualRunsPerTask : runs_per_task,
                                    (runs.size() + kMostTasks - 1) / kMostTasks);
  std::size_t tasks = 0;
  for (std::size_t first = 0; first < runs.size(); first += each) {
    std::string list;
    for (std::size_t i = first; i < std::min(first + each, runs.size()); ++i) {
      list += fmt::format("{}\n", runs[i]);
    }
    write_whole_file(list_of(folder, fmt::format("{}-{}", array, tasks++)), list);
  }
  return tasks;
}

void submit(const BatchFolder& folder, const SlurmOptions& options,
            const std::vector<std::size_t>& runs) {
  make_folder(folder.path("slurm"));
  const std::string top = absolute_path(folder.path());
  const auto script_of = [&](int array) { return fmt::format("{}/slurm/{}.sh", top, array); };
  int array = 1;
  while (path_exists(script_of(array))) ++array;
  const std::size_t tasks = share_out(folder, array, runs, options.runs_per_task);
  write_whole_file(script_of(array),
                   fmt::format("#!/bin/sh\nexec {} batch {} --task \"{}-$SLURM_ARRAY_TASK_ID\" "
                               "--jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
                               shell_word(own_program()), shell_word(top), array));

  std::vector<std::string> command{"sbatch", "--parsable", "--job-name=hamlet", "--chdir=" + top,
                                   fmt::format("--output=slurm/{}-%a.log", array)};
  command.insert(command.end(), options.sbatch.begin(), options.sbatch.end());
  command.insert(command.end(), {fmt::format("--array=0-{}", tasks - 1), script_of(array)});
  const Reply reply = ask(command);
  // Warnings may come first, and ";cluster" may follow.
  const std::string job(split(split(reply.text, '\n').back(), ';').front());
  if (reply.status != 0 || !parse_integer(job)) {
    throw std::runtime_error("sbatch refused the job array:\n" + reply.text);
  }
  write_whole_file(folder.path(kQueuedJobFile), job + '\n');
  std::fputs(
      fmt::format("Submitted job {}: {} runs in {} tasks\n", job, runs.size(), tasks).c_str(),
      stderr);
}

/// Nothing if Slurm does not say.
std::optional<bool> is_queued(const std::string& job) {
  const Reply reply = ask({"squeue", "--noheader", "--format=%i", "--jobs=" + job});
  if (reply.status == 0) return reply.text.find(job) != std::string::npos;
  if (reply.text.find("Invalid job id") != std::string::npos) return false;
  return std::nullopt;
}

}  // namespace

void await_slurm_job(const BatchFolder& folder, Ledger& ledger, Interruption& interruption) {
  const std::string note = folder.path(kQueuedJobFile);
  if (!path_exists(note)) return;
  const std::string job(trim(read_text_file(note, kMostListBytes)));
  Progress progress(ledger.complete() + ledger.failed(), folder.plan().runs());
  int unanswered = 0;
  for (auto pause = 250ms;; pause = std::min(pause * 5 / 4, kLongestPause)) {
    const std::optional<bool> queued = is_queued(job);
    ledger.refresh();
    if (queued == false) break;
    unanswered = queued ? 0 : unanswered + 1;
    if (unanswered == kMostUnansweredPolls) {
      throw std::runtime_error(fmt::format(
          "squeue does not answer about job {}; if that job is over, delete {}", job, note));
    }
    progress.show(ledger.complete() + ledger.failed(), ledger.failed());
    if (interruption.came(pause)) {
      progress.say(fmt::format("Job {0} goes on; 'scancel {0}' stops it", job));
      return;
    }
  }
  std::remove(note.c_str());
}

void play_on_slurm(const BatchFolder& folder, const SlurmOptions& options, Ledger& ledger,
                   Interruption& interruption) {
  for (int barren = 0; !interruption.came();) {
    const std::vector<std::size_t> missing = ledger.missing();
    if (missing.empty()) return;
    if (barren == kMostBarrenArrays) {
      throw std::runtime_error("Slurm's tasks end without results; their logs are in " +
                               folder.path("slurm"));
    }
    submit(folder, options, missing);
    await_slurm_job(folder, ledger, interruption);
    barren = ledger.missing().size() < missing.size() ? 0 : barren + 1;
  }
}

void play_slurm_task(const BatchFolder& folder, const std::string& task, int jobs,
                     Interruption& interruption) {
  const std::string list = read_text_file(list_of(folder, task), kMostListBytes);
  const std::string prefix = "slurm-" + task + '-';
  // Slurm may start a task again, after a node fails or a more urgent job takes it.
  const Ledger earlier(folder, prefix);
  std::vector<std::size_t> runs;
  for (const std::string_view line : split_lines(trim(list))) {
    const auto run = static_cast<std::size_t>(parse_integer(line).value_or(-1));
    if (run >= folder.plan().runs()) {
      throw InputError(fmt::format("{}: {} is not a run", list_of(folder, task), quote(line)));
    }
    if (!earlier.has(run)) runs.push_back(run);
  }
  Journal journal(folder, prefix);
  play_runs(folder, runs, jobs, journal, interruption);
}

}  // namespace hamlet::lab
