// Two teams bring berries home, and lift melons two at a time; see docs/teaching.md.
#include <algorithm>

#include "hamlet/proto/text.h"
#include "hamlet/server/world/rules/modules.h"

namespace hamlet {
namespace {

constexpr const char* kLiftsUntil = "gather.lifts_until";
constexpr const char* kLifts = "gather.lifts";

class Gather : public RuleModule {
 public:
  Gather(const Section& section, const WorldSpec& world)
      : hands_(section.integer("hands", 1, 100, 3)),
        melon_points_(section.integer("melon_points", 0, 1000, 4)),
        berry_ticks_(section.integer("berries_every", 1, 3600, 6) * kTicksPerSecond),
        melon_ticks_(section.integer("melons_every", 1, 3600, 30) * kTicksPerSecond) {
    if (world.find_place("red") == nullptr || world.find_place("blue") == nullptr) {
      section.fault("", "the world needs the places 'red' and 'blue', the teams' homes");
    }
  }

  void start(Referee& referee) const override {
    for (const char* team : {"red", "blue"}) referee.figure(team, std::int64_t{0});
  }

  std::string forbids(const Referee& referee, const Actor& actor,
                      const Command& command) const override {
    if (team_of(actor).empty() && std::holds_alternative<Act>(command)) return "you only watch";
    const auto* pick = std::get_if<PickUp>(&command);
    if (pick == nullptr) return {};
    if (team_of(actor).empty()) return "you only watch";
    for (const ItemState& state : referee.state().items) {
      if (state.item.id == pick->item && state.item.kind == "melon") {
        return "a melon is too heavy; two must LIFT it";
      }
    }
    return std::ssize(actor.carried) >= hands_ ? "your hands are full" : "";
  }

  std::string act(Referee& referee, Actor& actor, const Act& act,
                  Actor* /*target*/) const override {
    if (!equals_any_case(act.name, "LIFT")) return {};
    const auto& items = referee.state().items;
    const auto found = std::ranges::find_if(items, [&](const ItemState& state) {
      return lies(state, "melon") && referee.in_reach(actor, state.item.location);
    });
    if (found == items.end()) return "no melon is within reach";
    const Item melon = found->item;
    for (Actor* other : referee.actors()) {
      if (other == &actor || Referee::recall<std::int64_t>(*other, kLifts) != melon.id ||
          Referee::recall<Tick>(*other, kLiftsUntil) < referee.tick() ||
          !referee.in_reach(*other, melon.location)) {
        continue;
      }
      referee.remove_item(melon.id);
      for (Actor* lifter : {&actor, other}) pay(referee, *lifter, melon_points_, "melon");
      return {};
    }
    Referee::note<std::int64_t>(actor, kLifts) = melon.id;
    Referee::note<Tick>(actor, kLiftsUntil) = referee.tick() + kTicksPerSecond;
    return {};
  }

  void step(Referee& referee) const override {
    for (Actor* actor : referee.actors()) {
      const Place* home = referee.spec().find_place(team_of(*actor));
      if (home == nullptr || !home->contains(actor->body.location)) continue;
      for (const ItemId berry : std::vector(actor->carried)) {
        referee.remove_item(berry);
        pay(referee, *actor, 1, "berry");
      }
    }
    if (referee.tick() % berry_ticks_ == 1) grow(referee, "berry");
    if (referee.tick() % melon_ticks_ == 1) grow(referee, "melon");
  }

  void perceive(const Referee& referee, const Actor& actor, Batch& batch) const override {
    const std::string team = team_of(actor);
    if (team.empty()) return;
    batch.percepts.push_back({"team", team});
    for (const Actor& other : referee.state().actors) {
      if (other.present() && other.body.id != actor.body.id && team_of(other) == team) {
        set_attribute(batch.percepts, "mate", other.body.name);
      }
    }
    for (const std::string side : {"red", "blue"}) {
      batch.percepts.push_back({"points." + side, referee.recall<std::int64_t>("gather." + side)});
    }
  }

 private:
  static constexpr std::ptrdiff_t kMostOfAKind = 20;

  static std::string team_of(const Actor& actor) {
    const std::string name = lower(actor.body.name);
    if (name.starts_with("red")) return "red";
    return name.starts_with("blue") ? "blue" : "";
  }

  static bool lies(const ItemState& state, std::string_view kind) {
    return state.holder == 0 && state.item.kind == kind;
  }

  static void pay(Referee& referee, Actor& actor, std::int64_t points, std::string_view cause) {
    referee.add_score(actor, points, cause);
    referee.figure(team_of(actor),
                   referee.note<std::int64_t>("gather." + team_of(actor)) += points);
  }

  /// Fruit grows in mirrored pairs, so that luck favours neither side.
  static void grow(Referee& referee, const std::string& kind) {
    const auto lying = std::ranges::count_if(
        referee.state().items, [&](const ItemState& state) { return lies(state, kind); });
    const Grid& map = referee.map();
    Random random = referee.random("gather." + kind);
    for (int tries = 0; tries < 100 && lying < kMostOfAKind; ++tries) {
      const Cell cell{random.between(0, map.size.x - 1), random.between(0, map.size.y - 1), 0};
      const Cell twin{map.size.x - 1 - cell.x, cell.y, 0};
      if (!map.is_open(cell) || !map.is_open(twin) || cell == twin ||
          referee.spec().place_at(centre_of(cell)) != nullptr) {
        continue;
      }
      for (const Cell spot : {cell, twin}) referee.add_item(kind, centre_of(spot));
      return;
    }
  }

  std::int64_t hands_;
  std::int64_t melon_points_;
  Tick berry_ticks_;
  Tick melon_ticks_;
};

}  // namespace

std::unique_ptr<RuleModule> read_gather(const Section& section, const WorldSpec& world) {
  return std::make_unique<Gather>(section, world);
}

}  // namespace hamlet
