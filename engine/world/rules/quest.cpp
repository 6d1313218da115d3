// The props of ActAffAct's stage (Rank and Petta): see docs/studies/quest.md. A body holds one at a
// time.

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "engine/world/rules/modules.h"
#include "hamlet/proto/text.h"

namespace hamlet {
namespace {

constexpr std::array<std::string_view, 3> kBlockKinds{"first_block", "second_block", "third_block"};
constexpr std::int64_t kBlocks = kBlockKinds.size();
constexpr Tick kThiefsGuard = 5 * kTicksPerSecond;

constexpr const char* kStacked = "quest.stacked";
constexpr const char* kUnlocked = "quest.unlocked";
constexpr const char* kLitBomb = "quest.lit_bomb";
constexpr const char* kBlastAt = "quest.blast_at";
constexpr const char* kPlot = "quest.plot";
// Of an actor.
constexpr const char* kRope = "quest.rope";
constexpr const char* kOnGuardUntil = "quest.on_guard_until";
constexpr const char* kFreeAt = "quest.free_at";

/// The thing that it took last, or null.
const Item* held_by(const Referee& referee, const Actor& actor) {
  return actor.carried.empty() ? nullptr : &referee.state().item(actor.carried.back()).item;
}

bool holds(const Referee& referee, const Actor& actor, std::string_view kind) {
  const Item* item = held_by(referee, actor);
  return item != nullptr && item->kind == kind;
}

ItemId lit_bomb(const Referee& referee) {
  return static_cast<ItemId>(referee.recall<std::int64_t>(kLitBomb));
}

void let_fall(Referee& referee, Actor& actor, std::size_t kept = 0) {
  while (actor.carried.size() > kept)
    referee.place_item(actor.carried.front(), actor.body.location);
}

void hold_for(Referee& referee, Actor& actor, Tick ticks) {
  let_fall(referee, actor);
  referee.set_condition(actor, Condition::kHeld);
  Tick& free_at = Referee::note<Tick>(actor, kFreeAt);
  free_at = std::max(free_at, referee.tick() + ticks);
}

void release(Referee& referee, Actor& actor) {
  Referee::note<Tick>(actor, kFreeAt) = 0;
  referee.set_condition(actor, Condition::kFree);
  if (const auto rope = std::exchange(Referee::note<std::int64_t>(actor, kRope), 0)) {
    referee.place_item(static_cast<ItemId>(rope), actor.body.location);
  }
}

class Quest : public RuleModule {
 public:
  Quest(const Section& section, const WorldSpec& world)
      : table_(spot_of(read_place_name(section, "table", world))),
        chest_(spot_of(read_place_name(section, "chest", world))),
        scatters_(section.flag("scatter", true)),
        dodge_(section.number("dodge", 0, 1, 0.6)),
        knots_(section.integer("knots", 1, 3600, 40) * kTicksPerSecond),
        fuse_(section.integer("fuse", 1, 3600, 6) * kTicksPerSecond),
        stun_(section.integer("stun", 1, 3600, 8) * kTicksPerSecond),
        blast_(section.integer("blast", 1, 100, 4) * kCellSize) {}

  void start(Referee& referee) const override {
    referee.figure("puzzle_solved", false);
    referee.figure("deeds", std::int64_t{0});
    referee.figure("plot", std::string("none"));
    show_table(referee);
    referee.mark({"chest", "chest", chest_, "locked"});
    if (scatters_) scatter(referee);
    referee.add_item("treasure", chest_);
  }

  std::string forbids(const Referee& referee, const Actor& actor,
                      const Command& command) const override {
    const auto* pick = std::get_if<PickUp>(&command);
    if (pick == nullptr || pick->item < 1 || pick->item > std::ssize(referee.state().items))
      return {};
    if (!actor.carried.empty()) return "your hands are full";
    if (pick->item == lit_bomb(referee)) return "the fuse is burning";
    const bool treasure = referee.state().item(pick->item).item.kind == "treasure";
    return treasure && !referee.recall<bool>(kUnlocked) ? "the chest is locked" : "";
  }

  std::string act(Referee& referee, Actor& actor, const Act& act, Actor* target) const override {
    for (const ActRule& rule : kActRules) {
      if (!equals_any_case(act.name, rule.name)) continue;
      if (actor.condition != Condition::kFree) return "you are held";
      if (!rule.tool.empty() && !holds(referee, actor, rule.tool)) {
        return fmt::format("you need the {}", rule.tool);
      }
      if (rule.touches && (target == nullptr || target == &actor ||
                           !referee.in_reach(actor, target->body.location))) {
        return "that needs someone else within reach";
      }
      std::string refusal = (this->*rule.effect)(referee, actor, target);
      if (refusal.empty()) add_to_plot(referee, rule.name, &actor, rule.touches ? target : nullptr);
      return refusal;
    }
    return {};
  }

  void step(Referee& referee) const override {
    for (const Event& event : std::vector(referee.events())) {
      if (event.kind != event_kind::kGive) continue;
      add_to_plot(referee, "GIVE " + event.item->kind, referee.find(event.actor),
                  referee.find(event.target));
    }
    if (lit_bomb(referee) != 0 && referee.tick() >= referee.recall<Tick>(kBlastAt))
      explode(referee);
    for (Actor* actor : referee.actors()) {
      if (Referee::recall<Tick>(*actor, kFreeAt) == referee.tick()) {
        referee.happen("get_free", *actor);
        release(referee, *actor);
      }
      let_fall(referee, *actor, 1);
      const Item* item = held_by(referee, *actor);
      referee.show(*actor, {{"holds", item != nullptr ? item->kind : std::string()}});
    }
  }

  void perceive(const Referee& referee, const Actor& /*actor*/, Batch& batch) const override {
    batch.percepts.push_back({"stacked", referee.recall<std::int64_t>(kStacked)});
    if (!referee.recall<bool>(kUnlocked)) batch.percepts.push_back({"locked", true});
    if (lit_bomb(referee) != 0) batch.percepts.push_back({"lit", std::int64_t{lit_bomb(referee)}});
    for (const Actor& other : referee.state().actors) {
      if (other.present() && Referee::recall<std::int64_t>(other, kRope) != 0) {
        batch.percepts.push_back({"bound." + other.body.name, true});
      }
    }
  }

 private:
  struct ActRule {
    std::string_view name;
    std::string_view tool;
    bool touches;
    std::string (Quest::*effect)(Referee&, Actor&, Actor*) const;
  };

  static Vec3 spot_of(const Place* place) {
    return place != nullptr ? centre_of(place->spot) : Vec3();
  }

  /// Two runs have the same `plot` if the same people did the same things in the same order.
  static void add_to_plot(Referee& referee, std::string_view deed, const Actor* actor,
                          const Actor* target) {
    auto& plot = referee.note<std::int64_t>(kPlot);
    std::uint64_t hash = mix(static_cast<std::uint64_t>(plot), deed);
    for (const Actor* one : {actor, target}) hash = mix(hash, one != nullptr ? one->body.name : "");
    plot = static_cast<std::int64_t>(hash);
    referee.figure("plot", fmt::format("p{:012x}", hash >> 16U));
    referee.figure("deeds", ++referee.note<std::int64_t>("quest.deeds"));
  }

  void scatter(Referee& referee) const {
    Random random = referee.random("quest.scatter");
    const Grid& map = referee.map();
    const Regions& regions = referee.spec().regions(Travel::kWalking);
    std::vector<Cell> cells;
    for (std::size_t i = 0; i < map.cells.size(); ++i) {
      if (regions.connected(map.cell_at(i), cell_of(table_))) cells.push_back(map.cell_at(i));
    }
    if (cells.empty()) return;
    for (const Item& item : referee.spec().items) {
      referee.place_item(item.id, centre_of(random.pick(cells)));
    }
  }

  void show_table(Referee& referee) const {
    const auto stacked = referee.recall<std::int64_t>(kStacked);
    referee.mark({"table", "table", table_, fmt::format("{} of {} blocks", stacked, kBlocks)});
  }

  /// The sword wards off a grab, and whoever is on the move may slip it.
  std::string resistance(const Referee& referee, const Actor& target) const {
    if (holds(referee, target, "sword")) return target.body.name + " holds the sword";
    const bool slips = target.body.velocity != Vec3() &&
                       referee.random("quest.dodge." + target.body.name).chance(dodge_);
    return slips ? target.body.name + " slips away" : "";
  }

  std::string steal(Referee& referee, Actor& actor, Actor* target) const {
    if (target->carried.empty()) return target->body.name + " holds nothing";
    if (referee.tick() < Referee::recall<Tick>(*target, kOnGuardUntil))
      return target->body.name + " is on guard";
    if (std::string refusal = resistance(referee, *target); !refusal.empty()) return refusal;
    referee.hand_item(target->carried.back(), actor);
    Referee::note<Tick>(actor, kOnGuardUntil) = referee.tick() + kThiefsGuard;
    return {};
  }

  std::string bind(Referee& referee, Actor& actor, Actor* target) const {
    if (Referee::recall<std::int64_t>(*target, kRope) != 0) return "once is enough";
    if (std::string refusal = resistance(referee, *target); !refusal.empty()) return refusal;
    Referee::note<std::int64_t>(*target, kRope) = actor.carried.back();
    referee.remove_item(actor.carried.back());
    hold_for(referee, *target, knots_);
    return {};
  }

  std::string cut_free(Referee& referee, Actor& /*actor*/, Actor* target) const {
    if (Referee::recall<std::int64_t>(*target, kRope) == 0)
      return target->body.name + " is not bound";
    release(referee, *target);
    return {};
  }

  std::string threaten(Referee& referee, Actor& /*actor*/, Actor* target) const {
    let_fall(referee, *target);
    return {};
  }

  std::string activate(Referee& referee, Actor& actor, Actor* /*target*/) const {
    if (lit_bomb(referee) != 0) return "a fuse is burning already";
    referee.note<std::int64_t>(kLitBomb) = actor.carried.back();
    referee.note<Tick>(kBlastAt) = referee.tick() + fuse_;
    let_fall(referee, actor);
    referee.mark({"fuse", "bomb", actor.body.location, "lit"});
    return {};
  }

  std::string defuse(Referee& referee, Actor& actor, Actor* /*target*/) const {
    const ItemId bomb = lit_bomb(referee);
    if (bomb == 0 || !referee.in_reach(actor, referee.state().item(bomb).item.location)) {
      return "no lit bomb is within reach";
    }
    put_out(referee);
    return {};
  }

  /// Defused or burnt out, a bomb is spent.
  static void put_out(Referee& referee) {
    referee.remove_item(lit_bomb(referee));
    referee.note<std::int64_t>(kLitBomb) = 0;
    referee.mark({.name = "fuse"});
  }

  void explode(Referee& referee) const {
    const Vec3 spot = referee.state().item(lit_bomb(referee)).item.location;
    put_out(referee);
    referee.happen_at("explosion", spot);
    add_to_plot(referee, "EXPLOSION", nullptr, nullptr);
    for (Actor* actor : referee.actors()) {
      if (!within(actor->body.location, spot, blast_)) continue;
      referee.happen("stunned", *actor);
      hold_for(referee, *actor, stun_);
    }
  }

  std::string stack(Referee& referee, Actor& actor, Actor* /*target*/) const {
    const auto next = referee.recall<std::int64_t>(kStacked) + 1;
    if (next > kBlocks) return "the puzzle is solved";
    if (!referee.in_reach(actor, table_)) return "the table is out of reach";
    const std::string_view block = kBlockKinds[static_cast<std::size_t>(next - 1)];
    if (!holds(referee, actor, block)) return fmt::format("the {} comes next", block);
    referee.remove_item(actor.carried.back());
    referee.note<std::int64_t>(kStacked) = next;
    show_table(referee);
    if (next < kBlocks) return {};
    referee.figure("puzzle_solved", true);
    referee.add_item("key", table_);
    return {};
  }

  std::string unlock(Referee& referee, Actor& actor, Actor* /*target*/) const {
    if (!referee.in_reach(actor, chest_)) return "the chest is out of reach";
    referee.remove_item(actor.carried.back());
    referee.note<bool>(kUnlocked) = true;
    referee.mark({"chest", "chest", chest_, "open"});
    return {};
  }

  static constexpr std::array kActRules{ActRule{"STEAL", "", true, &Quest::steal},
                                        ActRule{"BIND", "rope", true, &Quest::bind},
                                        ActRule{"FREE", "sword", true, &Quest::cut_free},
                                        ActRule{"THREATEN", "sword", true, &Quest::threaten},
                                        ActRule{"ACTIVATE", "bomb", false, &Quest::activate},
                                        ActRule{"DEFUSE", "", false, &Quest::defuse},
                                        ActRule{"STACK", "", false, &Quest::stack},
                                        ActRule{"UNLOCK", "key", false, &Quest::unlock}};

  Vec3 table_;
  Vec3 chest_;
  bool scatters_;
  double dodge_;
  Tick knots_;
  Tick fuse_;
  Tick stun_;
  std::int64_t blast_;
};

}  // namespace

std::unique_ptr<RuleModule> read_quest(const Section& section, const WorldSpec& world) {
  return std::make_unique<Quest>(section, world);
}

}  // namespace hamlet
