#pragma once

#include <optional>

#include "teach/classroom/classroom.h"

/// What each user may know of a run or a match. These throw HttpError.
namespace hamlet::classroom {

/// With its code, and its result once it has one. Its replays keep their `file`, if `with_files`.
Json run_as_seen(Classroom& room, Id id, const User& user, bool with_files = false);
/// In the same form, but with only the user's own code, prints and errors.
Json match_as_seen(Classroom& room, Id id, const User& user, bool with_files = false);

}  // namespace hamlet::classroom
