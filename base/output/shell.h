#pragma once

#include <string>
#include <string_view>

namespace hamlet {

/// One word for `sh`, in quotes only if it needs them.
std::string shell_word(std::string_view text);
/// The same for a path, which no command will then take for an option.
std::string shell_path(const std::string& path);

}  // namespace hamlet
