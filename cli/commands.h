#pragma once

#include "cli/command_line.h"

namespace hamlet::cli {

void add_run_command(CommandLine& line);
void add_serve_command(CommandLine& line);
void add_host_command(CommandLine& line);
void add_agent_command(CommandLine& line);
void add_replay_command(CommandLine& line);
void add_export_command(CommandLine& line);
void add_find_command(CommandLine& line);
void add_why_command(CommandLine& line);
void add_whatif_command(CommandLine& line);
void add_diff_command(CommandLine& line);
void add_batch_command(CommandLine& line);
void add_asl_command(CommandLine& line);
void add_new_command(CommandLine& line);
void add_bot_command(CommandLine& line);
void add_lessons_command(CommandLine& line);
void add_grade_command(CommandLine& line);
void add_tournament_command(CommandLine& line);
void add_class_command(CommandLine& line);
void add_check_command(CommandLine& line);
void add_path_command(CommandLine& line);
void add_report_command(CommandLine& line);
void add_affect_command(CommandLine& line);
void add_manual_command(CommandLine& line);

}  // namespace hamlet::cli
