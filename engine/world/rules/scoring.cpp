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
  explicit Scoring(const WorldSpec& world) : rules_(world.scores), ending_(world.ending) {
    for (std::size_t index = 0; index < rules_.size(); ++index) {
      paid_notes_.push_back(fmt::format("scores.{}", index));
    }
  }

  bool keeps_score() const override { return !rules_.empty() || ending_.score; }

  void step(Referee& referee) const override {
    const auto is_concerned = [&](const Actor& actor) { return concerns(actor); };
    if (std::ranges::any_of(referee.state().actors, is_concerned)) {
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
  static bool applies(const ScoreRule& rule, const Actor& actor) {
    return (rule.item.empty() || !actor.carried.empty()) &&
           (!rule.place || rule.place->contains(actor.body.location)) &&
           (rule.team.empty() || rule.team == actor.team);
  }

  /// Whether the actor may score or win now. In most ticks nobody may, and no lots are drawn.
  bool concerns(const Actor& actor) const {
    return (ending_.score && actor.score >= *ending_.score) ||
           std::ranges::any_of(rules_, [&](const ScoreRule& rule) { return applies(rule, actor); });
  }

  void award(Referee& referee, Actor& actor) const {
    std::vector<ItemId> spent;
    for (std::int32_t index = 0; index < std::ssize(rules_); ++index) {
      const ScoreRule& rule = rules_[static_cast<std::size_t>(index)];
      if (!applies(rule, actor)) continue;
      if (rule.item.empty()) {
        Field& paid = rule.first_only ? referee.note<Field>("scores.reached")
                                      : Referee::note<Field>(actor, "scores.reached");
        if (claim(paid, index)) referee.add_score(actor, rule.points, rule.place->name);
        continue;
      }
      const std::string& paid_note = paid_notes_[static_cast<std::size_t>(index)];
      for (const ItemId item : actor.carried) {
        // An item pays once, or dropping it and picking it up would pay without end.
        if (equals_any_case(referee.state().item(item).item.kind, rule.item) &&
            (rule.consumes || claim(referee.note<Field>(paid_note), item))) {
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
  std::vector<std::string> paid_notes_;  ///< For each rule, the name of its list of paid items.
};

}  // namespace

std::unique_ptr<RuleModule> make_scoring(const WorldSpec& world) {
  return std::make_unique<Scoring>(world);
}

}  // namespace hamlet
