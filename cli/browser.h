#pragma once

#include <memory>

#include "cli/ways_in.h"

namespace hamlet::cli {

/// Opens the viewer in the program that BROWSER names, or else in the desktop's browser. It does
/// nothing if there is neither, or if BROWSER is "none". The browser outlives this process.
///
/// Other users can read a command line, so a link with a token goes by a private file that
/// redirects to it. The file is removed with the result.
[[nodiscard]] std::shared_ptr<void> open_browser(const WaysIn& ways);

}  // namespace hamlet::cli
