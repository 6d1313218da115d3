#pragma once

#include <optional>
#include <string>

#include "cli/command_line.h"
#include "lab/run/run.h"

/// What `--watch` does.
namespace hamlet::cli {

/// Adds `--page-timeout`.
void add_watch_options(Subcommand& command, lab::RunPlan& plan);
/// Gives a watched run the defaults that its options leave open: it plays at real time, and waits
/// for its first page, though not for ever unless a person is reading the terminal.
void apply_watch_defaults(const Subcommand& command, lab::RunPlan& plan, bool json);
/// Serves the viewer for a recording until a signal comes. Returns the exit status.
int watch_recording(const std::string& path, const ServerOptions& options, std::optional<Tick> tick,
                    const std::string& agent, bool json);

}  // namespace hamlet::cli
