#pragma once

#include <memory>

#include "server/viewer/branches.h"

namespace hamlet::lab {

/// A page chooses among the changes that it is offered, and only built-in minds play, in this
/// process. No file of a branch is left behind.
std::unique_ptr<web::Branches> make_page_branches();

}  // namespace hamlet::lab
