#pragma once

#include <string>
#include <vector>

#include "hamlet/cli/command_line.h"
#include "hamlet/lab/run/run.h"

/// Options that several commands share. Each target must outlive the parsing.
namespace hamlet::cli {

struct WorldArguments {
  std::string world;
  std::vector<std::string> settings;

  lab::Production load() const { return lab::load_production(WorldSource::open(world, settings)); }
};

/// `--walls`, as one more setting.
void add_walls_option(Subcommand& command, std::vector<std::string>& settings);
/// `--set`, which also reads `KEY=@FILE.toml`.
void add_set_option(Subcommand& command, std::vector<std::string>& settings);
/// `name` is "WORLD" or "--world". It brings `--set` and `--walls` along.
void add_world_options(Subcommand& command, const std::string& name, WorldArguments& arguments);
/// `--seed`, `--ticks`, `--loss` and `--without`.
void add_story_options(Subcommand& command, lab::RunPlan& plan);
/// `--transport` and `--cast`.
void add_cast_options(Subcommand& command, lab::RunPlan& plan);
/// `--speed`, `--deadline`, `--wait-for` and `--stall-timeout`.
void add_clock_options(Subcommand& command, lab::RunPlan& plan);
/// `--port`, `--listen`, and who may come in.
void add_network_options(Subcommand& command, lab::RunPlan& plan);

}  // namespace hamlet::cli
