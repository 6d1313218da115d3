#pragma once

#include <string>
#include <string_view>

namespace hamlet::classroom {

/// With its accents composed, and single blanks. Throws InputError if it cannot be a name.
std::string clean_name(std::string_view typed);
/// The name in a world: `O'Neill, Mary` becomes `ONeill_Mary`.
std::string seat_of(std::string_view name);
/// The same for texts that differ only in letter case, or in the leading zeros that a spreadsheet
/// drops.
std::string folded(std::string_view text);

}  // namespace hamlet::classroom
