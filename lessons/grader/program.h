#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hamlet/lab/batch/output.h"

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

/// Makes the folders too. Throws InputError.
void write_file(const fs::path& path, std::string_view bytes);

struct Submission {
  std::string name;
  fs::path path;
};

/// A folder's files and folders, in order of name. Throws InputError.
std::vector<Submission> read_roster(const fs::path& folder);

/// Finds and builds a submission's bot. Throws InputError.
Arguments command_of(const Submission& submission);

/// While it lives, this process inherits whatever its children leave behind, even in a session of
/// its own. At the end it kills those.
class OrphanReaper {
 public:
  OrphanReaper();
  ~OrphanReaper();
  OrphanReaper(const OrphanReaper&) = delete;
  OrphanReaper& operator=(const OrphanReaper&) = delete;

 private:
  std::vector<int> spared_;
};

}  // namespace hamlet::course
