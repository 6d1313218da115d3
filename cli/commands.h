#pragma once

#include "hamlet/cli/command_line.h"

namespace hamlet::cli {

void add_affect_command(CommandLine& line);

}  // namespace hamlet::cli
