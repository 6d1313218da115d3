// What `[teams]` gives the agents: who is on their side, and how the teams stand.

#include <algorithm>

#include <fmt/core.h>

#include "engine/world/rules/modules.h"

namespace hamlet {
namespace {

class Teams : public RuleModule {
 public:
  bool keeps_score() const override { return true; }

  void start(Referee& referee) const override {
    for (const Team& team : referee.spec().teams) referee.add_team_score(team, 0);
  }

  void admit(Referee& /*referee*/, Actor& actor) const override {
    actor.body.shown = laid_over(actor.body.shown, {{std::string(kTeamAttribute), actor.team}});
  }

  std::string forbids(const Referee& /*referee*/, const Actor& /*actor*/,
                      const Command& command) const override {
    const auto* show = std::get_if<Show>(&command);
    const bool names_team =
        show != nullptr && std::ranges::count(show->attributes, kTeamAttribute, &Attribute::name);
    return names_team ? "only the world's rules set a body's team" : "";
  }

  void finish(Referee& referee) const override {
    const std::optional<std::int64_t> goal = referee.spec().ending.team_score;
    if (!goal) return;
    const auto points = [&](const Team& team) { return referee.team_score(team); };
    const std::vector<Team>& teams = referee.spec().teams;
    const Team& best = *std::ranges::max_element(teams, {}, points);
    if (points(best) < *goal) return;
    const bool is_draw = std::ranges::count(teams, points(best), points) > 1;
    referee.end(is_draw ? fmt::format("the teams drew at a score of {}", points(best))
                        : fmt::format("team {} reached a score of {}", best.name, points(best)));
  }

  void perceive(const Referee& referee, const Actor& actor, Batch& batch) const override {
    if (actor.team.empty()) return;
    batch.percepts.push_back({"team", actor.team});
    std::int64_t mates = 0;
    for (const Actor& other : referee.state().actors) {
      if (&other == &actor || other.team != actor.team) continue;
      if (mates == 0) batch.percepts.push_back({"mate", other.body.name});
      batch.percepts.push_back({"teammate." + other.body.name, true});
      if (++mates == Team::kMostSeats) break;
    }
    for (const Team& team : referee.spec().teams) {
      batch.percepts.push_back({"points." + team.name, referee.team_score(team)});
    }
  }
};

}  // namespace

std::unique_ptr<RuleModule> make_teams() { return std::make_unique<Teams>(); }

}  // namespace hamlet
