#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/jobs/slurm.h"
#include "cli/command_line.h"
#include "lab/run/run.h"
#include "teach/grader/trial.h"

/// Options that several commands share. Each target must outlive the parsing.
namespace hamlet::cli {

struct WorldArguments {
  std::string world;
  std::vector<std::string> settings;

  lab::LoadedWorld load() const { return lab::load_world(WorldSource::open(world, settings)); }
};

/// `--set`, which also reads `KEY=@FILE.toml`.
void add_set_option(Subcommand& command, std::vector<std::string>& settings);
/// `name` is "WORLD" or "--world". It brings `--set` and `--walls` along.
void add_world_options(Subcommand& command, const std::string& name, WorldArguments& arguments);
/// `--seed`, `--ticks`, `--loss` and `--without`.
void add_story_options(Subcommand& command, lab::RunPlan& plan);
/// `--transport`, `--cast` and the model's.
void add_cast_options(Subcommand& command, lab::RunPlan& plan);
/// `--model-url` and the rest. Each sets its environment variable, which programs then inherit.
void add_model_options(Subcommand& command);
/// `--speed`, `--deadline`, `--wait-for` and `--stall-timeout`.
void add_clock_options(Subcommand& command, lab::RunPlan& plan);
/// What `--stop-at-eof` does.
void stop_at_end_of_input();
/// `--port`, `--listen`, who may come in, and the log. `on_choice` runs if either of the first two
/// is given.
void add_port_options(
    Subcommand& command, ServerOptions& server, const std::function<void()>& on_choice = [] {});
/// Those, and `--grace`.
void add_network_options(Subcommand& command, lab::RunPlan& plan);
/// `--token`, `--token-file` and `--ca`, for an agent.
void add_credential_options(Subcommand& command, std::string& token, std::string& ca_file);
/// `--loss`, for an agent that applies rates of its own.
void add_own_loss_option(Subcommand& command, std::optional<LossRates>& loss);
/// `--seed`, which is taken wherever a world is loaded, though it may have nothing to decide.
void add_unused_seed_option(Subcommand& command, const std::string& why);
/// `--jobs`, one for each core by default. `what` is such as "runs to play".
void add_jobs_option(Subcommand& command, int& jobs, const std::string& what);
/// `--slurm`, `--sbatch`, `--runs-per-task` and `--task`. `what` is such as "runs".
void add_slurm_options(Subcommand& command, SlurmOptions& slurm, const std::string& what);
/// Once they have been parsed. Throws InputError.
void check_slurm_options(const Subcommand& command, const SlurmOptions& slurm);
/// `--stall-timeout` and `--time-limit`, for students' programs. `run` is such as "one match".
void add_time_limit_options(Subcommand& command, course::TimeLimits& time_limits,
                            const std::string& run);

}  // namespace hamlet::cli
