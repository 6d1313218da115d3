#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hamlet/lab/output/shell.h"

/// Students' programs: finding, building and starting them.
namespace hamlet::course {

namespace fs = std::filesystem;
using lab::shell_word;
using Arguments = std::vector<std::string>;

/// Something in share/hamlet, beside this program's folder. Throws InputError if it is missing.
fs::path shared_path(const std::string& name);

/// Whether it is a .cpp, .py or .asl file by its name.
bool is_bot_source(const fs::path& file);

/// The command that runs a bot's source. C++ is built first, unless nothing has changed.
/// Throws InputError with the compiler's words.
Arguments build_bot(const fs::path& source);

/// The command as it is, unless it is a bot's source, which is built. Throws InputError.
Arguments prepare_command(Arguments command);

/// Replaces this process. Throws std::system_error.
[[noreturn]] void become(Arguments command);

/// For `sh -c`: runs the command, with its output appended to a file of bounded size.
std::string logged_command(const Arguments& command, const fs::path& log);

/// The last lines of a log, printable and indented.
std::string log_tail(const fs::path& log);

/// Finds and builds the bot that a file or a folder holds. Throws InputError.
Arguments command_of(const fs::path& submission);

/// Without hidden files and the litter of archives, in order of name. Throws InputError.
std::vector<fs::path> visible_entries(const fs::path& folder);

}  // namespace hamlet::course
