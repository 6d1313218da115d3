// An observer in the schoolyard: counts friendships, and after each term clusters the children by
// what they were seen to do. It knows nothing of their minds. See docs/studies/school.md.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "engine/world/rules/clusters.h"
#include "engine/world/rules/modules.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

class School : public RuleModule {
 public:
  explicit School(const Section& section)
      : behaviours_(section.texts("behaviours")),
        term_(section.integer("term", 1, 86'400, 300) * kTicksPerSecond),
        apart_(section.number("apart", 0, 1, 0.4)) {
    if (behaviours_.empty() || behaviours_.size() > kMostBehaviours) {
      section.fault("behaviours", "name from 1 to 16 acts");
    }
  }

  void start(Referee& referee) const override {
    referee.figure("friendships", std::int64_t{0});
    referee.figure("clusters", std::int64_t{0});
  }

  std::string act(Referee& /*referee*/, Actor& actor, const Act& act,
                  Actor* target) const override {
    for (std::size_t i = 0; i < behaviours_.size(); ++i) {
      if (equals_any_case(act.name, behaviours_[i])) ++deeds_of(actor)[i];
    }
    const bool befriends = equals_any_case(act.name, "BEFRIEND");
    if (!befriends && !equals_any_case(act.name, "UNFRIEND")) return {};
    if (target == nullptr || target == &actor) return "name someone else";
    auto& friends = Referee::note<Field>(actor, kFriends);
    std::erase(friends, target->body.id);
    if (befriends) friends.push_back(target->body.id);
    return {};
  }

  void step(Referee& referee) const override {
    if (std::ranges::count(referee.events(), event_kind::kAct, &Event::kind) > 0) {
      count_friendships(referee);
    }
    if (referee.tick() % term_ == 0) end_term(referee);
  }

 private:
  static constexpr std::size_t kMostBehaviours = 16;
  static constexpr std::size_t kMostClustered = 200;
  static inline const std::string kFriends = "school.friends";
  /// One more than the label, so that 0 is none.
  static constexpr const char* kCluster = "school.cluster";

  Field& deeds_of(Actor& actor) const {
    auto& deeds = Referee::note<Field>(actor, "school.deeds");
    deeds.resize(behaviours_.size());
    return deeds;
  }

  static void count_friendships(Referee& referee) {
    const WorldState& state = referee.state();
    std::int64_t mutual = 0;
    for (const Actor& actor : state.actors) {
      for (const AgentId other : Referee::recall<Field>(actor, kFriends)) {
        if (!actor.present() || other > actor.body.id || !state.is_present(other)) continue;
        mutual +=
            std::ranges::count(Referee::recall<Field>(state.actor(other), kFriends), actor.body.id);
      }
    }
    referee.figure("friendships", mutual);
  }

  void end_term(Referee& referee) const {
    std::vector<Actor*> pupils;
    std::vector<clusters::Profile> profiles;
    for (Actor* actor : referee.actors()) {
      const Field& deeds = deeds_of(*actor);
      const double total = std::accumulate(deeds.begin(), deeds.end(), 0.0);
      if (total == 0 || pupils.size() == kMostClustered) continue;
      pupils.push_back(actor);
      profiles.emplace_back();
      for (const std::int32_t count : deeds) profiles.back().push_back(count / total);
    }
    if (pupils.empty()) return;
    const clusters::Labels labels = clusters::find(profiles, apart_);
    clusters::Labels earlier;
    clusters::Labels later;
    for (std::size_t i = 0; i < pupils.size(); ++i) {
      if (const auto last = Referee::recall<std::int64_t>(*pupils[i], kCluster); last > 0) {
        earlier.push_back(static_cast<std::size_t>(last));
        later.push_back(labels[i]);
      }
      report_on(referee, *pupils[i], labels[i]);
    }
    const auto figure = [&](std::string_view name, double value) {
      referee.figure(name, std::round(value * 1000) / 1000);
    };
    referee.figure("clusters", static_cast<std::int64_t>(std::ranges::max(labels) + 1));
    referee.figure("largest_cluster", std::int64_t{std::ranges::count(labels, std::size_t{0})});
    figure("silhouette", clusters::silhouette(profiles, labels));
    if (!earlier.empty()) figure("stability", clusters::agreement(earlier, later));
  }

  void report_on(Referee& referee, Actor& pupil, std::size_t label) const {
    // Okabe and Ito's colours. The smallest clusters share the grey.
    constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                  "#56b4e9", "#d55e00", "#f0e442", "#999999"};
    const auto cluster = static_cast<std::int64_t>(label + 1);
    Referee::note<std::int64_t>(pupil, kCluster) = cluster;
    referee.show(pupil, {{"colour", std::string(kColours[std::min(label, kColours.size() - 1)])}});
    Field& deeds = deeds_of(pupil);
    Attributes& told = referee.tell("term", pupil).attributes;
    told.push_back({"cluster", cluster});
    for (std::size_t i = 0; i < deeds.size(); ++i) {
      told.push_back({lower(behaviours_[i]), std::int64_t{deeds[i]}});
    }
    deeds.clear();
  }

  std::vector<std::string> behaviours_;
  Tick term_;
  double apart_;
};

}  // namespace

std::unique_ptr<RuleModule> read_school(const Section& section, const WorldSpec& /*world*/) {
  return std::make_unique<School>(section);
}

}  // namespace hamlet
