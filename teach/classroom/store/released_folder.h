#pragma once

#include "teach/classroom/store/schema.h"

namespace hamlet::classroom {

/// Fills a new store from the `tokens.csv` and `students/` of release 0.1.0, which stay as they
/// are. Throws InputError.
void import_released_folder(Database& store, const fs::path& folder);

}  // namespace hamlet::classroom
