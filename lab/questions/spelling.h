#pragma once

#include <string>
#include <vector>

#include "engine/match/pattern.h"

namespace hamlet::lab {

/// Throws InputError, with a suggestion, if the pattern has a kind, a name, a place or a subject
/// that neither the recordings nor their worlds have. It reads only until all are accounted for,
/// and passes over a recording that cannot be read.
void check_spelling(const Pattern& pattern, const std::vector<std::string>& recordings);

/// For a pattern that has matched nothing. Throws InputError if it has `act` for what the first few
/// recordings have only as `action`, or the reverse.
void check_kind_of_deed(const Pattern& pattern, const std::vector<std::string>& recordings);

/// What to tell a user whose pattern, though well spelt, matches nothing. May be empty.
std::string hint_for_no_match(const Pattern& pattern);

}  // namespace hamlet::lab
