#pragma once

#include <string>
#include <vector>

#include "teach/classroom/store/class_list.h"
#include "teach/classroom/store/database.h"

namespace hamlet::classroom {

/// The same for `Lee, Ada` and `Ada Lee`, as two exports may have it.
std::string key_of_name(const std::string& name);

/// For each on the list, their row among the students, or null if they are new. An id of the
/// school's decides, and then the name. Throws InputError where a guess could give one student's
/// marks to another.
std::vector<const Json*> match_list(const std::vector<ListedStudent>& list, const Json& students);

}  // namespace hamlet::classroom
