#include "base/jobs/slurm.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/core.h>
#include <sys/wait.h>

#include "base/files.h"
#include "base/jobs/progress.h"
#include "base/output/files.h"
#include "base/output/shell.h"
#include "base/process/child.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

using namespace std::literals;

constexpr const char* kQueuedJobFile = "/slurm/queued-job";
/// What Slurm's default MaxArraySize allows. A cluster may allow less.
constexpr std::size_t kMostTasks = 1000;
constexpr std::size_t kMostListBytes = std::size_t{16} << 20U;
constexpr int kMaxArraysWithoutResults = 2;
constexpr int kMostUnansweredPolls = 10;
constexpr std::chrono::milliseconds kLongestPause = 30s;

/// Prefixes of Slurm's reasons for waiting that never clear unless the job's options change.
constexpr std::array<std::string_view, 10> kLastingReasons{
    "AccountNotAllowed",  "BadConstraints",     "DependencyNeverSatisfied",
    "InvalidAccount",     "InvalidQOS",         "MaxMemPerLimit",
    "PartitionNodeLimit", "PartitionTimeLimit", "QOSMin",
    "QOSNotAllowed"};

struct CommandOutput {
  int status = 0;
  std::string text;  ///< Standard output and standard error.
};

CommandOutput run_command(const std::vector<std::string>& command, std::string_view preamble = "") {
  std::string line(preamble);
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

/// A job is named as `sbatch --parsable` prints it: its number, and `;cluster` if it went
/// elsewhere.
std::string number_of(const std::string& job) { return job.substr(0, job.find(';')); }

std::string cluster_flag_of(const std::string& job) {
  const std::size_t at = job.find(';');
  return at == std::string::npos ? "" : "--clusters=" + job.substr(at + 1);
}

std::string list_of(const std::string& folder, const std::string& task) {
  return folder + "/slurm/" + task + ".runs";
}

/// The number that follows that name in Slurm's settings.
std::optional<std::size_t> setting_in(std::string_view settings, std::string_view name) {
  const std::size_t at = settings.find(name);
  if (at == std::string_view::npos) return std::nullopt;
  settings.remove_prefix(at + name.size());
  const auto number =
      parse_integer(split(settings.substr(0, settings.find_first_of(",\n")), '=').back());
  return number && *number >= 0 ? std::optional<std::size_t>(*number) : std::nullopt;
}

std::size_t most_tasks() {
  // With no scontrol, the default holds.
  const CommandOutput output = run_command({"/bin/sh", "-c", "scontrol show config; exit 0"});
  std::size_t most = kMostTasks;
  for (const std::string_view name : {"MaxArraySize", "max_array_tasks"}) {
    most = std::min(most, setting_in(output.text, name).value_or(most));
  }
  if (most == 0) throw InputError("this cluster takes no job arrays: its MaxArraySize is 0");
  return most;
}

/// Writes each task's list of runs, and returns how many tasks there are.
std::size_t write_task_lists(const std::string& folder, int array,
                             const std::vector<std::size_t>& runs, std::size_t runs_per_task) {
  const std::size_t most = most_tasks();
  const std::size_t each = std::max(runs_per_task, (runs.size() + most - 1) / most);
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

/// With `--quiet`, sbatch would not name the job. It takes any unambiguous start of an option.
bool is_quiet(const std::string& option) {
  return option == "-Q" || (option.starts_with("--qu") && "--quiet"sv.starts_with(option));
}

void submit(const SlurmWork& work, const SlurmOptions& options,
            const std::vector<std::size_t>& runs) {
  make_folder(work.folder + "/slurm");
  const std::string top = absolute_path(work.folder);
  const auto script_of = [&](int array) { return fmt::format("{}/slurm/{}.sh", top, array); };
  int array = 1;
  while (path_exists(script_of(array))) ++array;
  const std::size_t tasks = write_task_lists(work.folder, array, runs, options.runs_per_task);
  std::string start = shell_word(own_program()) + ' ' + work.subcommand + ' ' + shell_word(top);
  for (const std::string& option : work.task_options) start += ' ' + shell_word(option);
  write_whole_file(script_of(array),
                   fmt::format("#!/bin/sh\nexec {} --task \"{}-$SLURM_ARRAY_TASK_ID\" "
                               "--jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
                               start, array));

  std::vector<std::string> command{"sbatch", "--parsable", "--job-name=hamlet", "--chdir=" + top,
                                   fmt::format("--output=slurm/{}-%a.log", array)};
  std::ranges::remove_copy_if(options.sbatch, std::back_inserter(command), is_quiet);
  command.insert(command.end(), {fmt::format("--array=0-{}", tasks - 1), script_of(array)});
  const CommandOutput output = run_command(command);
  if (output.status != 0) {
    const bool too_many = output.text.find("MaxSubmit") != std::string::npos;
    throw std::runtime_error(
        "sbatch refused the job array:\n" + output.text +
        (too_many ? "\neach task counts as a job, so raise --runs-per-task" : ""));
  }
  // Warnings may come before and after it.
  std::string job;
  for (const std::string_view line : split_lines(output.text)) {
    if (parse_integer(number_of(std::string(line)))) job = line;
  }
  if (job.empty()) {
    throw std::runtime_error("sbatch named no job, so see with squeue whether it queued one\n" +
                             output.text);
  }
  write_whole_file(work.folder + kQueuedJobFile, job + '\n');
  std::fputs(fmt::format("Submitted job {}: {} {} in {} tasks\n", number_of(job), runs.size(),
                         work.noun, tasks)
                 .c_str(),
             stderr);
}

std::vector<std::string> on_cluster_of(const std::string& job, std::vector<std::string> command) {
  if (const std::string flag = cluster_flag_of(job); !flag.empty()) command.push_back(flag);
  return command;
}

struct JobState {
  bool queued = false;
  std::string reason;  ///< Why it waits, if none of its tasks has started.
};

/// Nothing if Slurm does not say.
std::optional<JobState> state_of(const std::string& job) {
  const auto command =
      on_cluster_of(job, {"squeue", "--noheader", "--format=%i|%T|%r", "--jobs=" + number_of(job)});
  // The user's own filters for squeue would hide the job, and its runs would be submitted again.
  const CommandOutput output =
      run_command(command,
                  "unset SQUEUE_ACCOUNT SQUEUE_FORMAT2 SQUEUE_LICENSES SQUEUE_NAMES "
                  "SQUEUE_PARTITION SQUEUE_QOS SQUEUE_STATES SQUEUE_USERS; ");
  if (output.status != 0) {
    if (output.text.find("Invalid job id") != std::string::npos) return JobState();
    return std::nullopt;
  }
  JobState state;
  for (const std::string_view line : split_lines(output.text)) {
    if (!line.starts_with(number_of(job))) continue;
    const auto fields = split(line, '|');
    if (fields.size() != 3 || fields[1] != "PENDING") return JobState{.queued = true};
    state = {true, std::string(fields[2])};
  }
  return state;
}

bool is_usual_wait(std::string_view reason) {
  return reason.empty() || reason == "None" || reason == "Priority" || reason == "Resources";
}

bool can_never_start(std::string_view reason) {
  // Such as QOSMaxWallDurationPerJobLimit. A limit for a user frees up as other jobs end.
  return reason.find("PerJob") != std::string_view::npos ||
         std::ranges::any_of(kLastingReasons,
                             [&](std::string_view start) { return reason.starts_with(start); });
}

/// Takes the job out of the queue, so that the next command submits its runs afresh.
[[noreturn]] void give_up(const SlurmWork& work, const std::string& job,
                          const std::string& reason) {
  const CommandOutput output = run_command(on_cluster_of(job, {"scancel", number_of(job)}));
  if (output.status == 0) std::remove((work.folder + kQueuedJobFile).c_str());
  throw std::runtime_error(fmt::format(
      "job {} can never start ({}), {}\ngo on with 'hamlet {} {} --slurm' and other --sbatch "
      "options",
      number_of(job), reason,
      output.status == 0 ? "so it is cancelled" : "and scancel failed: " + output.text,
      work.subcommand, shell_word(work.folder)));
}

}  // namespace

void await_slurm_job(const SlurmWork& work, Interruption& interruption) {
  const std::string note = work.folder + kQueuedJobFile;
  if (!path_exists(note)) return;
  const std::string job(trim(read_text_file(note, kMostListBytes)));
  RunCounts counts = work.refresh();
  Progress progress(counts.done, counts.total, work.noun);
  int unanswered = 0;
  std::string reason_told;
  for (auto pause = 250ms;; pause = std::min(pause * 5 / 4, kLongestPause)) {
    const std::optional<JobState> state = state_of(job);
    counts = work.refresh();
    if (state && !state->queued) break;
    const std::string reason = state ? state->reason : "";
    if (can_never_start(reason)) give_up(work, job, reason);
    if (!is_usual_wait(reason) && std::exchange(reason_told, reason) != reason) {
      progress.say(printable(fmt::format("Job {} waits: {}", number_of(job), reason)));
    }
    unanswered = state ? 0 : unanswered + 1;
    if (unanswered == kMostUnansweredPolls) {
      throw std::runtime_error(fmt::format(
          "squeue does not answer about job {}; if that job is over, delete {}", job, note));
    }
    progress.show(counts.done, counts.failed);
    if (interruption.came(pause)) {
      progress.say(fmt::format("Job {} goes on; 'scancel {}' stops it", number_of(job),
                               trim(cluster_flag_of(job) + ' ' + number_of(job))));
      return;
    }
  }
  std::remove(note.c_str());
}

void play_on_slurm(const SlurmWork& work, const SlurmOptions& options, Interruption& interruption) {
  for (int without_results = 0; !interruption.came();) {
    const std::size_t done = work.refresh().done;
    const std::vector<std::size_t> missing = work.missing();
    if (missing.empty()) return;
    if (without_results == kMaxArraysWithoutResults) {
      throw std::runtime_error(fmt::format(
          "Slurm's tasks end without results; their logs are in {}/slurm", work.folder));
    }
    submit(work, options, missing);
    await_slurm_job(work, interruption);
    without_results = work.refresh().done > done ? 0 : without_results + 1;
  }
}

std::vector<std::size_t> runs_of_slurm_task(const std::string& folder, const std::string& task,
                                            std::size_t total) {
  const std::string list = read_text_file(list_of(folder, task), kMostListBytes);
  std::vector<std::size_t> runs;
  for (const std::string_view line : split_lines(trim(list))) {
    if (runs.emplace_back(parse_integer(line).value_or(-1)) >= total) {
      throw InputError(fmt::format("{}: {} is not a run", list_of(folder, task), quote(line)));
    }
  }
  return runs;
}

}  // namespace hamlet
