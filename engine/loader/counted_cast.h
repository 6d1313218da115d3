#pragma once

#include "engine/loader/settings.h"

namespace hamlet {

/// Replaces each `[cast.NAME]` that has a `count` by that many members, from NAME1 on. A table of
/// one of their names is laid over that member's. Throws InputError.
void expand_counted_cast(Setting& root);

}  // namespace hamlet
