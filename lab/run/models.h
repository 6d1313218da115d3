#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "hamlet/agents/cast/language_model.h"
#include "hamlet/proto/text.h"
#include "lab/run/loaded_world.h"
#include "lab/run/plan.h"

/// What a run needs for the cast who ask a language model.
namespace hamlet::lab {

/// A clock that keeps a pace or a deadline must not wait for a model.
inline bool waits_for_models(const RunPlan& plan) {
  return plan.server.clock.speed == ClockOptions::kMaxSpeed && !plan.server.clock.deadline;
}

/// The environment's, not yet checked. Nothing if nobody in the run may ask a model.
inline std::optional<ModelOptions> model_options(const LoadedWorld& loaded, const RunPlan& plan) {
  const auto asks = [&](const CastMember& member) { return loaded.cast.asks_a_model(member.name); };
  // The user's own programs inherit the address, but students' do not.
  const bool programs_may_ask =
      !plan.castings.empty() && !plan.start_program && std::getenv("HAMLET_MODEL_URL") != nullptr;
  if (!programs_may_ask && std::ranges::none_of(loaded.spec.cast, asks)) return std::nullopt;
  ModelOptions options = ModelOptions::from_environment();
  options.waits = waits_for_models(plan);
  return options;
}

/// Whether the plan starts a built-in mind that asks one.
inline bool starts_a_model_mind(const LoadedWorld& loaded, const RunPlan& plan) {
  return plan.starts_cast && std::ranges::any_of(loaded.spec.cast, [&](const CastMember& member) {
           return loaded.cast.asks_a_model(member.name) && !is_listed(plan.without, member.name) &&
                  find_named(plan.castings, member.name) == nullptr;
         });
}

}  // namespace hamlet::lab
