// Two teams bring berries home, lift melons two at a time, and need each other for pumpkins; see
// docs/tournament.md.
#include <algorithm>
#include <array>

#include "engine/world/rules/modules.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr const char* kLiftsUntil = "gather.lifts_until";
constexpr const char* kLifts = "gather.lifts";
constexpr std::array kPumpkinPatches{"red_patch", "blue_patch"};

class Gather : public RuleModule {
 public:
  Gather(const Section& section, const WorldSpec& world)
      : hands_(section.integer("hands", 1, 100, 3)),
        melon_points_(section.integer("melon_points", 0, 1000, 4)),
        pumpkin_points_(section.integer("pumpkin_points", 0, 1000, 10)),
        berry_ticks_(section.integer("berries_every", 1, 3600, 6) * kTicksPerSecond),
        melon_ticks_(section.integer("melons_every", 1, 3600, 30) * kTicksPerSecond),
        pumpkin_ticks_(section.integer("pumpkins_every", 0, 3600, 0) * kTicksPerSecond) {
    if (world.find_place("red") == nullptr || world.find_place("blue") == nullptr) {
      section.fault("", "the world needs the places 'red' and 'blue', the teams' homes");
    }
    for (const char* patch : kPumpkinPatches) {
      if (pumpkin_ticks_ > 0 && world.find_place(patch) == nullptr) {
        section.fault("pumpkins_every", "the world needs the place " + quote(patch));
      }
    }
  }

  bool keeps_score() const override { return true; }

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
      if (state.item.id == pick->item && (lies(state, "melon") || lies(state, "pumpkin"))) {
        return "a " + state.item.kind + " is too heavy; two must LIFT it";
      }
    }
    return std::ssize(actor.carried) >= hands_ ? "your hands are full" : "";
  }

  std::string act(Referee& referee, Actor& actor, const Act& act,
                  Actor* /*target*/) const override {
    if (!equals_any_case(act.name, "LIFT")) return {};
    const std::optional<Item> fruit = liftable(referee, actor);
    if (!fruit) {
      return pumpkin_ticks_ > 0 ? "no melon or pumpkin is within reach"
                                : "no melon is within reach";
    }
    const bool is_pumpkin = fruit->kind == "pumpkin";
    for (Actor* other : referee.actors()) {
      if (other == &actor || Referee::recall<std::int64_t>(*other, kLifts) != fruit->id ||
          Referee::recall<Tick>(*other, kLiftsUntil) < referee.tick() ||
          !referee.in_reach(*other, fruit->location) ||
          (is_pumpkin && team_of(*other) == team_of(actor))) {
        continue;
      }
      referee.remove_item(fruit->id);
      for (Actor* lifter : {&actor, other}) {
        if (!is_pumpkin) {
          pay(referee, *lifter, melon_points_, fruit->kind);
        } else if (lies_in(referee, *fruit, team_of(*lifter) + "_patch")) {
          pay(referee, *lifter, pumpkin_points_, fruit->kind);
        }
      }
      return {};
    }
    Referee::note<std::int64_t>(actor, kLifts) = fruit->id;
    Referee::note<Tick>(actor, kLiftsUntil) = referee.tick() + kTicksPerSecond;
    return {};
  }

  void step(Referee& referee) const override {
    for (Actor* actor : referee.actors()) {
      const Place* home = referee.spec().find_place(team_of(*actor));
      if (home == nullptr || !home->contains(actor->body.location)) continue;
      for (const ItemId item : std::vector(actor->carried)) {
        // Version 1 of the rules took anything for a berry.
        if (referee.spec().rules_version != 1 &&
            !equals_any_case(referee.state().item(item).item.kind, "berry")) {
          continue;
        }
        referee.remove_item(item);
        pay(referee, *actor, 1, "berry");
      }
    }
    if (referee.tick() % berry_ticks_ == 1) grow(referee, "berry");
    if (referee.tick() % melon_ticks_ == 1) grow(referee, "melon");
    if (pumpkin_ticks_ == 0 || referee.tick() % pumpkin_ticks_ != 1) return;
    for (const char* patch : kPumpkinPatches) {
      if (has_pumpkin(referee, patch)) continue;
      referee.add_item("pumpkin", centre_of(referee.spec().find_place(patch)->spot));
    }
  }

  void perceive(const Referee& referee, const Actor& actor, Batch& batch) const override {
    const std::string team = team_of(actor);
    if (team.empty()) return;
    set_attribute(batch.percepts, "team", team);
    for (const Actor& other : referee.state().actors) {
      if (other.present() && other.body.id != actor.body.id && team_of(other) == team) {
        set_attribute(batch.percepts, "mate", other.body.name);
      }
    }
    for (const std::string side : {"red", "blue"}) {
      set_attribute(batch.percepts, "points." + side,
                    referee.recall<std::int64_t>("gather." + side));
      if (has_pumpkin(referee, side + "_patch")) batch.percepts.push_back({"ripe." + side, true});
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

  static bool lies_in(const Referee& referee, const Item& item, const std::string& place) {
    const Place* found = referee.spec().find_place(place);
    return found != nullptr && found->contains(item.location);
  }

  static bool has_pumpkin(const Referee& referee, const std::string& patch) {
    return std::ranges::any_of(referee.state().items, [&](const ItemState& state) {
      return lies(state, "pumpkin") && lies_in(referee, state.item, patch);
    });
  }

  /// The oldest melon within reach, unless a pumpkin is nearer.
  static std::optional<Item> liftable(const Referee& referee, const Actor& actor) {
    const auto gap = [&](const Item& item) { return distance(actor.body.location, item.location); };
    std::optional<Item> chosen;
    for (const std::string_view kind : {"melon", "pumpkin"}) {
      const auto& items = referee.state().items;
      const auto found = std::ranges::find_if(items, [&](const ItemState& state) {
        return lies(state, kind) && referee.in_reach(actor, state.item.location);
      });
      if (found != items.end() && (!chosen || gap(found->item) < gap(*chosen)))
        chosen = found->item;
    }
    return chosen;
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
  std::int64_t pumpkin_points_;
  Tick berry_ticks_;
  Tick melon_ticks_;
  Tick pumpkin_ticks_;
};

}  // namespace

std::unique_ptr<RuleModule> read_gather(const Section& section, const WorldSpec& world) {
  return std::make_unique<Gather>(section, world);
}

}  // namespace hamlet
