#pragma once

#include "engine/loader/world_spec.h"

namespace hamlet {

/// Plays a few ticks in which the cast and a guest try each kind of command, and each act that a
/// script names, so that its errors show before a class meets them. Throws InputError with the
/// first.
void try_rules(const WorldSpec& spec);

}  // namespace hamlet
