#pragma once

#include <string>
#include <vector>

#include "engine/loader/world_spec.h"

/// What a world's rules may call things, as far as that shows without playing them. It serves to
/// tell a misspelt name from one that a script makes.
namespace hamlet {

/// The names that its scripts hold in quotes, and those among the rules' settings.
std::vector<std::string> script_words(const WorldSpec& world);
/// The kinds of the items that lie about at the start, and then script_words().
std::vector<std::string> possible_item_kinds(const WorldSpec& world);

}  // namespace hamlet
