#pragma once

#include <memory>

#include "engine/world/rule_module.h"

namespace hamlet {

// Each reads its own table. Faults go to the section's reader, and then the module is never run.
std::unique_ptr<RuleModule> read_fire(const Section& section, const WorldSpec& world);
std::unique_ptr<RuleModule> read_quest(const Section& section, const WorldSpec& world);
std::unique_ptr<RuleModule> read_school(const Section& section, const WorldSpec& world);

std::unique_ptr<RuleModule> make_teams();
std::unique_ptr<RuleModule> make_doors(const WorldSpec& world);
/// Awards a world's `[[scores]]`, shows each agent its own, and watches for the `[ending]`.
std::unique_ptr<RuleModule> make_scoring(const WorldSpec& world);

}  // namespace hamlet
