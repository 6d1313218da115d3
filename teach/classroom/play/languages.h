#pragma once

#include <array>
#include <string>
#include <string_view>

#include "teach/grader/program.h"

namespace hamlet::classroom {

/// Those of the editor, by their files' endings.
inline constexpr std::array<std::string_view, 4> kLanguages{"py", "js", "cpp", "asl"};

inline std::string file_of_bot(std::string_view language) { return "bot." + std::string(language); }

inline bool can_run(std::string_view language) {
  return course::is_installed(course::language_of(file_of_bot(language)));
}

}  // namespace hamlet::classroom
