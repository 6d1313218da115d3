#pragma once

#include "engine/loader/overrides.h"
#include "lab/batch/plan.h"

namespace hamlet::lab {

/// Adds what the sweep sets. Throws InputError if that is set otherwise already, or if two of its
/// values mean the same.
void claim_sweep(const Sweep& sweep, SettingClaims& claims);

/// Throws InputError if some runs would not be played as their labels say, or two settings would
/// be one. A stored batch that fails this check still opens.
void check_labels(const BatchPlan& plan);

}  // namespace hamlet::lab
