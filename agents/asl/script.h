#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/loader/reader.h"
#include "engine/loader/source.h"
#include "hamlet/agents/appraisal/settings.h"
#include "hamlet/agents/bdi/program.h"
#include "hamlet/client/bot.h"

namespace hamlet::asl {

/// An AgentSpeak program and what one agent starts with besides. Threads may share it.
struct Script {
  bdi::Program program;
  std::vector<std::string> beliefs;
  std::vector<std::string> goals;
  appraisal::Settings appraisal;
};

/// Whether a cast member's `mind`, or a `--cast` command, is the path of a program.
bool names_a_script(std::string_view text);

/// A file, or else one of a built-in world's, such as `quest/villain.asl`. Throws InputError.
Script open_script(const std::string& path);
/// One of a world's files. Throws InputError.
bdi::Program read_program(const std::string& file, WorldSource& source);
/// The same, with the section's `beliefs` and `goals`. Throws InputError.
Script read_script(const std::string& file, const Section& section, WorldSource& source);

/// A world's `[actaffact]` table.
appraisal::Settings read_appraisal_settings(const Section& table);

/// Throws InputError for a fault in the program. What it prints goes to `out`.
std::unique_ptr<Bot> make_bot(const Script& script, std::FILE* out = stderr);

}  // namespace hamlet::asl
