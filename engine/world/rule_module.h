#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/world/referee.h"

namespace hamlet {

/// Physics that only some worlds need, switched on by a `[rules.NAME]` table; see
/// docs/reference/rule-modules.md. A module's members hold its settings and nothing that changes:
/// all that does goes through the referee into the world's state, which is saved, restored and
/// hashed. In one tick the hooks run in the order below.
class RuleModule {
 public:
  virtual ~RuleModule() = default;

  /// Whether it gives points. If none does, no score is listed until somebody has one.
  virtual bool keeps_score() const { return false; }

  /// At the start of the first tick.
  virtual void start(Referee& /*referee*/) const {}
  /// Before others see the newcomer, whose location, speed and looks may still be set directly.
  virtual void admit(Referee& /*referee*/, Actor& /*actor*/) const {}
  /// Why the actor may not do that, or nothing. The actor is told.
  virtual std::string forbids(const Referee& /*referee*/, const Actor& /*actor*/,
                              const Command& /*command*/) const {
    return {};
  }
  /// Every module is offered every act, in the order of the tick's lots. The target is null or in
  /// the actor's sight. Returns why the act fails, or nothing; one that fails must change nothing,
  /// and is not seen by others.
  virtual std::string act(Referee& /*referee*/, Actor& /*actor*/, const Act& /*act*/,
                          Actor* /*target*/) const {
    return {};
  }
  /// After the bodies have moved. The referee's events() tell what else happened.
  virtual void step(Referee& /*referee*/) const {}
  /// After every module's step.
  virtual void finish(Referee& /*referee*/) const {}
  /// Adds to `batch.percepts`, or takes away what the actor should not perceive.
  virtual void perceive(const Referee& /*referee*/, const Actor& /*actor*/,
                        Batch& /*batch*/) const {}
};

using RuleModules = std::vector<std::unique_ptr<const RuleModule>>;

/// The modules that a `[rules]` table names, in its order. Faults go to the section's reader.
RuleModules read_rule_modules(const Section& rules, const WorldSpec& world);
/// All the modules of a world, those for its scores and its ending last. Throws InputError.
RuleModules rule_modules_of(const WorldSpec& world);

/// Whether that version of the rules plays the world as today's does, if no controller steps in.
bool plays_alike_under(std::int32_t rules_version, const WorldSpec& world);

}  // namespace hamlet
