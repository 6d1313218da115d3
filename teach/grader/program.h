#pragma once

#include <string>
#include <vector>

#include "teach/grader/submission.h"

/// Students' programs: building them, and what they run in.
namespace hamlet::course {

/// Whether this machine has what builds and runs a bot in it.
bool is_installed(Language language);

/// With the toolchains that these submissions need. `hidden` is what they must not read, even if it
/// lies in the system's folders; every installed course is added to it. Throws InputError if a
/// toolchain is missing, or nothing can confine them.
sandbox::Sandbox open_sandbox(const std::vector<Submission>& submissions,
                              std::vector<fs::path> hidden, bool confine);

/// C++ is compiled first, unless nothing has changed. Throws InputError for the student, such as
/// with the compiler's words; any other error is not their fault.
sandbox::Program build(const Submission& submission, const sandbox::Sandbox& sandbox);

/// The command that runs the user's own bot, from any folder and unconfined. Throws InputError.
Arguments build_bot(const fs::path& source);

/// Replaces this process. Throws std::system_error.
[[noreturn]] void exec_command(Arguments command);

}  // namespace hamlet::course
