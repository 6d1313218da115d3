#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hamlet/proto/space.h"

namespace hamlet {

inline constexpr std::int32_t kMostCellsASide = 4096;

/// Reads rows of `.` and `#`. Throws InputError, naming `path`, the line and the column.
Grid parse_text_map(std::string_view text, const std::string& path);

}  // namespace hamlet
