#pragma once

#include <string>

#include "engine/loader/world_spec.h"
#include "proto/interventions.h"

namespace hamlet {

/// Whom it is aimed at, or null.
const std::string* agent_of(const Intervention& intervention);
/// Why it cannot be done in that world, whoever is there; empty if it can.
std::string why_impossible(const Intervention& intervention, const WorldSpec& world);

}  // namespace hamlet
