#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hamlet/agents/bdi/agent.h"
#include "hamlet/client/turn.h"

// From what a bot perceives to terms.
namespace hamlet::asl {

/// Names are atoms in lower case, since the world takes them in any. No name is `nobody`.
bdi::Term name_term(std::string_view name);
/// `floor`, `wall`, `air`, `stairs` or `ladder`.
bdi::Term cell_kind_term(char kind);
/// Someone whom the bot has seen, by a name in any letter case; or null.
const Sighting* sighting_of(const Turn& turn, std::string_view name);
/// As its owner spells it, if that is the bot or someone whom it has seen; else nothing.
std::string person_named(const Turn& turn, std::string_view name);

/// What lasts: where the bot is, whom and what it sees, and what a world's rules add.
void add_percepts(const Turn& turn, std::vector<bdi::Term>& percepts);
/// What happens: events, speech and other agents' messages.
void pass_on_news(const Turn& turn, bdi::Agent& agent);

/// A message as a line of chat, such as `To:bob, KQML askOne#7 price(X)`.
std::string chat_line(const bdi::Message& message);

}  // namespace hamlet::asl
