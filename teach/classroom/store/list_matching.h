#pragma once

#include <vector>

#include "teach/classroom/store/class_list.h"
#include "teach/classroom/store/database.h"

namespace hamlet::classroom {

/// For each on the list, their row among the students, or null if they are new. An id of the
/// school's decides, and then the name. Namesakes with no ids go by their order.
std::vector<const Json*> match_list(const std::vector<ListedStudent>& list, const Json& students);

}  // namespace hamlet::classroom
