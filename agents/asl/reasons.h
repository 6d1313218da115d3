#pragma once

#include <string>

#include "hamlet/agents/bdi/agent.h"
#include "hamlet/client/turn.h"

namespace hamlet::asl {

/// Such as "+did(bob,slap,ann) > +!flee : afraid, at hero.asl:12".
std::string describe_step(const bdi::StepView& step);

/// The names by which an agent knows its news in a bdi::Origin.
bdi::Term news_name(const Heard& heard);
bdi::Term news_name(const Event& event);
/// What an origin stands for. It is empty if that is.
Attributes grounds_of(const bdi::Origin& origin);

}  // namespace hamlet::asl
