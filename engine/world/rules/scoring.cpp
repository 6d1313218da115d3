#include <algorithm>

#include <fmt/core.h>

#include "engine/world/rules/modules.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

/// Marks a rule as paid, and returns whether it was still to be paid.
bool claim(Field& paid, std::int32_t key) {
  const auto place = std::ranges::lower_bound(paid, key);
  if (place != paid.end() && *place == key) return false;
  paid.insert(place, key);
  return true;
}

class Scoring : public RuleModule {
 public:
  explicit Scoring(const WorldSpec& world) : rules_(world.scores), ending_(world.ending) {}

  bool keeps_score() const override { return !rules_.empty() || ending_.score; }

  void step(Referee& referee) const override {
    if (keeps_score()) {
      const std::vector<Actor*> actors = referee.actors();
      for (Actor* actor : actors) award(referee, *actor);
      end_on_score(referee, actors);
    }
    for (const Attribute& figure : ending_.figures) {
      if (std::ranges::count(referee.state().display.figures, figure) != 0) {
        referee.end(fmt::format("{} reached its final value", figure.name));
      }
    }
  }

  void perceive(const Referee& /*referee*/, const Actor& actor, Batch& batch) const override {
    set_attribute(batch.percepts, "score", actor.score);
  }

 private:
  void award(Referee& referee, Actor& actor) const {
    std::vector<ItemId> spent;
    for (std::int32_t index = 0; index < std::ssize(rules_); ++index) {
      const ScoreRule& rule = rules_[static_cast<std::size_t>(index)];
      if (rule.place && !rule.place->contains(actor.body.location)) continue;
      if (!rule.team.empty() && rule.team != actor.team) continue;
      if (rule.item.empty()) {
        Field& paid = rule.first_only ? referee.note<Field>("scores.reached")
                                      : Referee::note<Field>(actor, "scores.reached");
        if (claim(paid, index)) referee.add_score(actor, rule.points, rule.place->name);
        continue;
      }
      for (const ItemId item : actor.carried) {
        // An item pays once, or dropping it and picking it up would pay without end.
        if (equals_any_case(referee.state().item(item).item.kind, rule.item) &&
            (rule.consumes || claim(referee.note<Field>(fmt::format("scores.{}", index)), item))) {
          referee.add_score(actor, rule.points, rule.item);
          if (rule.consumes) spent.push_back(item);
        }
      }
    }
    for (const ItemId item : spent) referee.remove_item(item);
  }

  void end_on_score(Referee& referee, const std::vector<Actor*>& actors) const {
    if (!ending_.score || actors.empty()) return;
    const Actor& best = **std::ranges::max_element(actors, {}, &Actor::score);
    if (best.score >= *ending_.score) {
      referee.end(fmt::format("{} reached a score of {}", best.body.name, best.score));
    }
  }

  std::vector<ScoreRule> rules_;
  EndingRule ending_;
};

}  // namespace

std::unique_ptr<RuleModule> make_scoring(const WorldSpec& world) {
  return std::make_unique<Scoring>(world);
}

}  // namespace hamlet
