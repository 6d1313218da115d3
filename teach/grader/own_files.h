#pragma once

#include <vector>

#include "teach/grader/kit.h"
#include "teach/sandbox/request.h"

/// Which files go into a submission's copy of its folder. These throw std::runtime_error.
namespace hamlet::course {

using Files = std::vector<sandbox::CopiedFile>;

/// A hidden file, or what an archive, an editor or Python leaves.
bool is_junk(const fs::path& path);
bool is_lesson_folder(const fs::path& folder);
/// In order of name.
std::vector<fs::path> sorted_entries(const fs::path& folder);

/// All but litter, virtual environments, lessons, and Hamlet's recordings and results.
/// Throws InputError if that is too much.
Files all_files_in(const fs::path& folder);
/// The same, but only the sources at the top of a folder that is plainly not one bot's: one that is
/// too large, a home, a lesson, or one with results.
Files files_beside_bot(const fs::path& folder);
/// A file below the folder, or a folder with all in it, and the folders that lead to it.
Files named_files(const fs::path& folder, const fs::path& relative);
/// Those that are not there already.
void add_files(Files& files, const Files& more);

}  // namespace hamlet::course
