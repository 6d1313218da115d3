#pragma once

#include <memory>

#include "engine/world/rule_module.h"

namespace hamlet {

/// Loads the script, with `section` as its settings. Faults go to the section's reader, and then
/// the result is null.
std::unique_ptr<RuleModule> read_script(const Script& script, const Section& section,
                                        const WorldSpec& world);

}  // namespace hamlet
