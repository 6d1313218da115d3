#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/loader/reader.h"
#include "hamlet/agents/affect/alma_settings.h"
#include "hamlet/agents/affect/simplex_settings.h"

// From a world's tables to the settings of the affect library. Faults go to the sections' reader.
namespace hamlet::cast {

/// A setter of that library, which takes text and throws InputError.
using Setter = std::function<void(const std::string& key, const std::string& value)>;

/// Hands a value to `set`, or each value of a table under a dotted name.
void apply_setting(const Section& section, const std::string& key, const Setter& set,
                   const std::string& prefix = "");

affect::Personality read_personality(const Section& section);
affect::AlmaSettings read_alma_settings(const Section& affect_table);
/// `[affect.simplex]`, given `[affect]`.
affect::SimplexSettings read_simplex_settings(const Section& affect_table);
std::vector<affect::Goal> read_goals(const Section& section);
/// The world's goals, as a character's own table of them values them.
std::vector<affect::Goal> read_own_goals(const Section& section,
                                         const std::vector<affect::Goal>& usual);

}  // namespace hamlet::cast
