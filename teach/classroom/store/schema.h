#pragma once

#include <filesystem>

#include "teach/classroom/store/database.h"

namespace hamlet::classroom {

namespace fs = std::filesystem;

/// The folder's `class.db`. A new one takes in what release 0.1.0 left in the folder. Throws
/// InputError, or StoreError.
Database open_store(const fs::path& folder);

/// Makes an empty file for its owner alone, unless there is one. Whatever replaces it stays so.
void create_private_file(const fs::path& path);

}  // namespace hamlet::classroom
