#pragma once

// The internal actions and functions that need no agent.

#include <string>
#include <string_view>
#include <vector>

#include "agents/bdi/agent_random.h"
#include "agents/bdi/solver.h"

namespace hamlet::bdi {

void define_list_actions(Vocabulary& vocabulary, AgentRandom& random);
void define_string_actions(Registry<Action>& actions);
void define_term_actions(Vocabulary& vocabulary);
void define_collection_actions(Registry<Action>& actions);
void define_math_functions(Registry<Function>& functions, AgentRandom& random);

/// As strings. Lengths and places in a string count characters, not bytes.
std::vector<Term> characters_of(std::string_view text);
/// The elements of a list or of a collection.
std::vector<Term> elements_at(const Call& call, std::size_t index);
/// The first argument, for each answer to the second.
std::vector<Term> instances(const Call& call);
/// Java's `String.format`, for `%s %d %f %e %n %%`. The format is the first argument.
std::string formatted(const Call& call);

}  // namespace hamlet::bdi
