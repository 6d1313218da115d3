#include <cstdio>
#include <memory>

#include <fmt/core.h>

#include "base/output/ownership.h"
#include "base/output/shell.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "lab/batch/runs_table.h"
#include "lab/batch/workers.h"
#include "lab/run/json.h"
#include "lab/run/models.h"

namespace hamlet::cli {
namespace {

constexpr std::chrono::seconds kUsualStallTimeout{60};
/// Starting a task costs Slurm about a second.
constexpr std::size_t kUsualRunsPerTask = 50;

struct BatchArguments {
  WorldArguments world;
  lab::BatchPlan plan;
  bool no_recordings = false;
  std::string out;
  int jobs = 1;
  bool retry = false;
  SlurmOptions slurm{.runs_per_task = kUsualRunsPerTask};
  bool json = false;
};

/// WORLD names a batch: it goes on as it was planned, in its own folder or afresh in another.
lab::BatchFolder resume_batch(const Subcommand& command, const BatchArguments& arguments) {
  for (const char* option :
       {"--set", "--walls", "--vary", "--seed", "--ticks", "--loss", "--without", "--cast",
        "--transport", "--speed", "--deadline", "--wait-for", "--stall-timeout", "--no-recordings",
        "--one-at-a-time"}) {
    if (!command.was_given(option)) continue;
    throw InputError(fmt::format("{}: {} is a batch, which has its own options", option,
                                 quote(arguments.world.world)));
  }
  lab::BatchFolder present = lab::BatchFolder::open(arguments.world.world);
  const std::size_t seeds = arguments.plan.seeds != 0 ? arguments.plan.seeds : present.plan().seeds;
  if (arguments.out.empty() && seeds == present.plan().seeds) return present;
  return present.prepare_again(arguments.out.empty() ? present.path() : arguments.out, seeds);
}

lab::BatchFolder begin_batch(const Subcommand& command, const BatchArguments& arguments) {
  lab::BatchPlan plan = arguments.plan;
  if (plan.seeds == 0 || arguments.out.empty()) {
    throw InputError("a new batch needs --runs and --out (see 'hamlet batch --help')");
  }
  plan.settings = arguments.world.settings;
  plan.records = !arguments.no_recordings;
  if (!command.was_given("--transport") && plan.first.castings.empty()) {
    plan.first.transport = lab::Transport::kInproc;
  }
  return lab::BatchFolder::prepare(arguments.out, arguments.world.world, std::move(plan));
}

SlurmWork slurm_work_of(const lab::BatchFolder& folder, lab::Ledger& ledger) {
  const auto refresh = [&] {
    ledger.refresh();
    return RunCounts{ledger.complete() + ledger.failed(), ledger.failed(), folder.plan().runs()};
  };
  return {folder.path(), "batch", {}, "runs", refresh, [&] { return ledger.missing(); }};
}

void play_batch_task(const lab::BatchFolder& folder, const BatchArguments& arguments,
                     Interruption& interruption) {
  folder.check_unchanged();
  const std::string& task = arguments.slurm.task;
  std::vector<std::size_t> runs = runs_of_slurm_task(folder.path(), task, folder.plan().runs());
  const std::string prefix = "slurm-" + task + '-';
  const lab::Ledger earlier(folder, prefix);
  std::erase_if(runs, [&](std::size_t run) { return earlier.has(run); });
  Journal journal(folder.path(), prefix);
  lab::play_runs(folder, runs, arguments.jobs, journal, interruption);
}

/// So that a wrong address or key is one error, and not a failure of each run.
void check_model(const lab::BatchFolder& folder, std::size_t run) {
  const lab::BatchPlan& plan = folder.plan();
  const lab::LoadedWorld loaded =
      lab::load_world(WorldSource::open(folder.world(), plan.overrides(plan.combination_of(run))));
  if (lab::starts_a_model_mind(loaded, plan.first)) ModelOptions::from_environment().check();
}

void play_missing(const lab::BatchFolder& folder, const BatchArguments& arguments,
                  lab::Ledger& ledger, Interruption& interruption) {
  const std::vector<std::size_t> missing = ledger.missing();
  if (missing.empty() || interruption.came()) return;
  folder.check_unchanged();
  // Should this command be killed, the table tells which runs it lacks.
  lab::write_runs_table(folder, ledger);
  if (const std::size_t all = folder.plan().runs(); missing.size() < all) {
    std::fputs(fmt::format("{} of {} runs are done already\n", all - missing.size(), all).c_str(),
               stderr);
  }
  if (arguments.slurm.is_wanted) {
    play_on_slurm(slurm_work_of(folder, ledger), arguments.slurm, interruption);
    return;
  }
  check_model(folder, missing.front());
  Journal journal(folder.path(), "local-");
  lab::play_runs(folder, missing, arguments.jobs, journal, interruption);
  ledger.refresh();
}

int conclude_batch(const lab::BatchFolder& folder, const lab::Ledger& ledger, bool json) {
  const std::size_t all = folder.plan().runs();
  const std::size_t missing = ledger.missing().size();
  const std::string table = folder.table();
  const std::string word = shell_word(folder.path());
  if (json) {
    const auto count = [](std::size_t number) { return static_cast<std::int64_t>(number); };
    std::puts(lab::attributes_json({{"runs", count(all)},
                                    {"complete", count(ledger.complete())},
                                    {"failed", count(ledger.failed())},
                                    {"missing", count(missing)},
                                    {"table", table}})
                  .c_str());
  } else {
    std::puts(
        printable(fmt::format("{} of {} runs are complete: {}", ledger.complete(), all, table))
            .c_str());
  }
  if (missing != 0) {
    throw std::runtime_error(
        fmt::format("stopped with {} runs to go; 'hamlet batch {}' goes on", missing, word));
  }
  if (ledger.failed() != 0) {
    throw std::runtime_error(fmt::format(
        "{} runs failed, as the table tells; 'hamlet batch {} --retry' plays them again",
        ledger.failed(), word));
  }
  return kSuccess;
}

int run_batch(const Subcommand& command, const BatchArguments& arguments) {
  check_slurm_options(command, arguments.slurm);
  const lab::BatchFolder folder = lab::BatchFolder::is_at(arguments.world.world)
                                      ? resume_batch(command, arguments)
                                      : begin_batch(command, arguments);
  Interruption interruption;
  if (!arguments.slurm.task.empty()) {
    play_batch_task(folder, arguments, interruption);
    return interruption.came() ? kFailure : kSuccess;
  }
  const FolderLock lock(folder.path());
  lab::Ledger ledger(folder);
  await_slurm_job(slurm_work_of(folder, ledger), interruption);
  if (arguments.retry) ledger.forget_failures();
  play_missing(folder, arguments, ledger, interruption);
  lab::write_runs_table(folder, ledger);
  return conclude_batch(folder, ledger, arguments.json);
}

}  // namespace

void add_batch_command(CommandLine& line) {
  const auto arguments = std::make_shared<BatchArguments>();
  lab::BatchPlan& plan = arguments->plan;
  plan.first.server = lab::lockstep_server();
  plan.first.server.stall_timeout = kUsualStallTimeout;

  Subcommand command =
      line.add("batch", "Play many seeds and settings, here or on a Slurm cluster");
  add_world_options(command, "WORLD", arguments->world);
  command.integer("--runs", plan.seeds, 1, lab::BatchPlan::kMostRuns,
                  "How many seeds to play under each combination, from --seed on");
  command.option("--out", "DIR", arguments->out,
                 "The batch's folder. Give it as WORLD later, to go on with it or to repeat it");
  command.each(
      "--vary", "KEY=A,B",
      [&plan](const std::string& text) { plan.sweeps.push_back(lab::parse_sweep(text)); },
      "Sweep one of the world's settings, loss, or loss.KIND; several make a grid");
  command.flag("--one-at-a-time", plan.one_at_a_time,
               "In place of the grid, play each --vary's first value, and then change one key at "
               "a time");
  add_jobs_option(command, arguments->jobs, "runs to play");
  command.flag("--no-recordings", arguments->no_recordings, "Keep only each run's figures");
  command.flag("--retry", arguments->retry, "Play the failed runs again");
  add_story_options(command, plan.first);
  add_cast_options(command, plan.first);
  add_clock_options(command, plan.first);
  add_slurm_options(command, arguments->slurm, "runs");
  command.flag("--json", arguments->json, "Print the counts as JSON");
  command.examples({"hamlet batch town --runs 357 --out study",
                    "hamlet batch town --runs 100 --vary loss=0,0.25,0.5 --out loss",
                    "hamlet batch town --runs 5000 --out big --slurm --sbatch=--partition=short",
                    "hamlet batch study               # go on after Ctrl-C",
                    "hamlet batch study --out again   # repeat it"});
  command.runs([command, arguments] { return run_batch(command, *arguments); });
}

}  // namespace hamlet::cli
