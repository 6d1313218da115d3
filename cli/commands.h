#pragma once

#include "hamlet/cli/command_line.h"

namespace hamlet::cli {}  // namespace hamlet::cli
