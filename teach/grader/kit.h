#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// The teaching kit, in share/hamlet beside this program's folder.
namespace hamlet::course {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

fs::path kit_folder();
/// Throws InputError if it is missing.
fs::path shared_path(const std::string& name);
/// What the Python SDK loads for its minds. It may not have been built.
fs::path native_library();
/// The entry for the environment by which Python finds the kit's SDK first.
std::string python_path_entry();
/// The command that builds a C++ bot, but for its `-o`. Throws InputError.
Arguments compiler_for(const Arguments& sources);

}  // namespace hamlet::course
